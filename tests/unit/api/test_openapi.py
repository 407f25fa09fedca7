"""The OpenAPI document against the application, in this process and with no worker."""

from dataclasses import replace

import pytest
import schemathesis
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from schemathesis import GenerationMode, checks

from scorestyle_api.app import create_app
from scorestyle_api.openapi import document
from tests.support.api import BROKEN, NEW_INVENTION, form, train_model

CHECKS = [
    checks.not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_schema_conformance,
]
BEARER = {"Authorization": "Bearer opensesame"}


@pytest.fixture
def app(stocked_settings):
    train_model(stocked_settings)
    return create_app(replace(stocked_settings, api_token="opensesame"))


@pytest.fixture
def schema(app):
    return schemathesis.openapi.from_wsgi("/openapi.json", app, headers=BEARER)


def operations(schema):
    return [result.ok() for result in schema.get_all_operations()]


def test_the_document_is_valid_and_lists_every_route(app, schema):
    schema.validate()
    routes = {rule.endpoint for rule in app.url_map.iter_rules() if rule.rule.startswith("/api/")}
    assert len([op for op in operations(schema) if op.path.startswith("/api/")]) == len(routes)


@pytest.mark.parametrize("mode", [GenerationMode.POSITIVE, GenerationMode.NEGATIVE])
def test_generated_requests_get_documented_answers(schema, mode):
    @settings(
        max_examples=8,
        deadline=None,
        database=None,
        derandomize=True,
        suppress_health_check=list(HealthCheck),
    )
    @given(st.data())
    def check(cases, data):
        case = data.draw(cases)
        case.call_and_validate(headers=BEARER, checks=CHECKS)

    for operation in operations(schema):
        if mode == GenerationMode.POSITIVE or operation.query or operation.body:
            check(operation.as_strategy(generation_mode=mode))


def test_answers_about_real_scores_are_documented(app, schema):
    """Generated files are never scores, and generated ids seldom exist."""
    client = app.test_client()
    for operation in sorted(operations(schema), key=lambda op: op.method.upper() != "GET"):
        ids = {parameter.name: 1 for parameter in operation.path_parameters}
        files = [("a.krn", NEW_INVENTION), *[("b.krn", BROKEN)] * ("batch" in operation.path)]
        body = form(*files) if operation.body else None
        needs = {"find": "?melody=C+D", "verify": "?composer=Alpha"}
        address = operation.path.format(**ids) + needs.get(operation.path.rpartition("/")[2], "")
        response = client.open(address, method=operation.method, data=body, headers=BEARER)
        operation.Case(path_parameters=ids).validate_response(response, checks=CHECKS)
        only_reads = operation.method.upper() == "GET"
        if only_reads or "classify" in operation.path or "analysis" in operation.path:
            assert response.status_code == 200, operation.label


def test_the_reference_page_shows_every_route(app):
    page = app.test_client().get("/docs", headers=BEARER).text
    assert all(f"<code>{path}</code>" in page for path in document(app)["paths"])
    assert all(f'id="{name}"' in page for name in document(app)["components"]["schemas"])


def undescribed(node, place=""):
    """Yield the fields and parameters, at any depth of the document, that lack a description."""
    if isinstance(node, list):
        node = dict(enumerate(node))
    if isinstance(node, dict):
        fields = node.get("properties", {}) | {p["name"]: p for p in node.get("parameters", [])}
        yield from (f"{place} {name}" for name, f in fields.items() if not f.get("description"))
        for key, child in node.items():
            if key != "properties":
                yield from undescribed(child, f"{place}/{key}")


def test_every_field_has_a_description(empty):
    assert list(undescribed(empty.get("/openapi.json").json)) == []

"""The OpenAPI document, made from the routes' models and docstrings."""

import inspect
import re
from collections import defaultdict
from importlib.metadata import version
from typing import Any

import flask
from flask import Flask, current_app
from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from scorestyle_api.answers import Error
from scorestyle_api.guards import PROBES
from scorestyle_api.routing import Blueprint
from scorestyle_api.schemas import DescribedSchemas

Spec = dict[str, Any]

ERRORS = {
    400: "The body is missing, or is not well-formed.",
    401: "The token is missing or wrong.",
    403: "The request comes from another site's page, or from another machine without a token.",
    404: "There is no such job, score, model or corpus.",
    409: "The state of the job or model does not allow this.",
    413: "The request or the score is past a limit.",
    415: "The body is of another content type.",
    422: "A field is wrong, the file is not a readable score, or the source is not allowed.",
    429: "Too many requests; Retry-After gives the seconds to wait.",
    503: "The database or the broker cannot be reached, or the server is busy with large scores.",
}


_SCHEMAS: dict[str, Any] = {
    "ref_template": "#/components/schemas/{model}",
    "schema_generator": DescribedSchemas,
}
#: Flask writes a parameter of the path as ``<int:job_id>`` or ``<name>``.
_PATH_PARAMETER = re.compile(r"<(?:(\w+)[^:>]*:)?(\w+)>")

blueprint = flask.Blueprint("openapi", __name__)


@blueprint.get("/openapi.json")
def spec() -> Spec:
    """Serve the document."""
    return document(current_app)


def document(app: Flask) -> Spec:
    """Describe the routes of the application's tagged blueprints."""
    has_token = bool(app.extensions["scorestyle"].settings.api_token)
    routes: list[tuple[Any, str, Any]] = [
        (rule, owner.tag, app.view_functions[rule.endpoint])
        for rule in app.url_map.iter_rules()
        if isinstance(owner := app.blueprints.get(rule.endpoint.partition(".")[0]), Blueprint)
    ]
    answers = [view.openapi["answer"][1] for *_, view in routes if "answer" in view.openapi]
    references, found = models_json_schema(
        [(m, "serialization") for m in (*answers, Error)], **_SCHEMAS
    )
    schemas = found["$defs"]
    paths: dict[str, Spec] = defaultdict(dict)

    def as_json(model: type[BaseModel], description: str) -> Spec:
        content = {"application/json": {"schema": references[model, "serialization"]}}
        return {"description": description, "content": content}

    for rule, tag, view in routes:
        path = _PATH_PARAMETER.sub(r"{\2}", rule.rule)
        operation: Spec = {"tags": [tag], **_request(rule.rule, view, schemas)}
        responses = {
            str(status): each for status, each in view.openapi.get("responses", {}).items()
        }
        if "answer" in view.openapi:
            status, model = view.openapi["answer"]
            responses[str(status)] = as_json(model, "Success")
        if has_token and path not in PROBES:
            operation["security"] = [{"token": []}]
        responses |= {str(s): as_json(Error, ERRORS[s]) for s in _error_statuses(path, operation)}
        for method in sorted((rule.methods or set()) - {"HEAD", "OPTIONS"}):
            name = f"{method.lower()}_{rule.endpoint.replace('.', '_')}"
            paths[path][method.lower()] = {**operation, "operationId": name, "responses": responses}
    security = {"securitySchemes": {"token": {"type": "http", "scheme": "bearer"}}}
    return {
        "openapi": "3.1.0",
        "info": {
            "title": "scorestyle",
            "version": version("scorestyle"),
            "description": "The period and composer of a music score, and the corpus behind it.",
        },
        "tags": [{"name": tag} for tag in dict.fromkeys(tag for _, tag, _ in routes)],
        "paths": dict(paths),
        "components": {"schemas": schemas, **(security if has_token else {})},
    }


def _request(rule: str, view: Any, schemas: Spec) -> Spec:
    """Describe what a view does and takes. Schemas that its fields refer to join ``schemas``."""

    def schema_of(model: type[BaseModel]) -> Spec:
        schema = model.model_json_schema(**_SCHEMAS)
        schemas.update(schema.pop("$defs", {}))
        return schema

    summary, _, description = (inspect.getdoc(view) or "").partition("\n\n")
    parameters = [
        {
            "in": "path",
            "name": name,
            "required": True,
            "description": "The " + name.replace("_id", "'s id").replace("_", " ") + ".",
            "schema": {"type": "integer" if kind == "int" else "string"},
        }
        for kind, name in _PATH_PARAMETER.findall(rule)
    ]
    if query := view.openapi.get("query"):
        schema = schema_of(query)
        for name, field in schema["properties"].items():
            said = {"description": field.pop("description", ""), "schema": field}
            required = name in schema.get("required", ())
            parameters.append({"in": "query", "name": name, "required": required, **said})
    operation = {"summary": summary, "description": description, "parameters": parameters}
    if bodies := view.openapi.get("body"):
        content = {kind: {"schema": schema_of(model)} for kind, model in bodies.items()}
        return {**operation, "requestBody": {"required": True, "content": content}}
    return operation


def _error_statuses(path: str, operation: Spec) -> list[int]:
    statuses = {403, 503} if path in PROBES else {403, 429, 503}
    if "security" in operation:
        statuses.add(401)
    if operation["parameters"]:
        statuses |= {404, 409, 413, 422}
    if "requestBody" in operation:
        statuses |= {400, 404, 409, 413, 415, 422}
    return sorted(statuses)

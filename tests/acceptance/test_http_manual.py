"""The examples of docs/http.md, run with curl against a real server."""

import json
import re
import subprocess
from pathlib import Path

from scorestyle_api.app import create_app
from scorestyle_api.openapi import document
from tests.support.api import NEW_INVENTION, train_model
from tests.support.archives import zip_of
from tests.support.corpus import corpus_files
from tests.support.processes import Deployment

MANUAL = (Path(__file__).parents[2] / "docs" / "http.md").read_text(encoding="utf-8")


def assert_has_shape(answer, shown):
    """The manual's answers are shortened, and are about other scores."""
    assert type(answer) is type(shown), (answer, shown)
    if isinstance(shown, dict):
        assert shown.keys() <= answer.keys(), answer
        for key, value in shown.items():
            assert_has_shape(answer[key], value)
    elif isinstance(shown, list) and shown:
        assert_has_shape(answer[0], shown[0])


def test_every_example_gives_the_answer_shown(stocked_settings, corpus_folder, tmp_path):
    (tmp_path / "sonata.krn").write_bytes(NEW_INVENTION)
    (tmp_path / "quartets.zip").write_bytes(zip_of(corpus_files(1, first=50)))
    (tmp_path / "scan.pdf").write_bytes(b"%PDF-1.7")
    examples = re.findall(r"```sh\n(.*?)```\n```json\n(.*?)```", MANUAL, re.DOTALL)
    assert len(examples) == MANUAL.count("```sh") > 0
    with Deployment(tmp_path, allowed_folders=corpus_folder) as deployment:
        address = deployment.serve()
        for command, shown in examples:
            if "/publish" in command:
                train_model(stocked_settings)
            local = command.replace("http://127.0.0.1:8000", address)
            local = local.replace("/srv/scores", str(corpus_folder))
            environment = deployment.env | {"no_proxy": "*"}
            output = subprocess.check_output(local, shell=True, cwd=tmp_path, env=environment)
            assert_has_shape(json.loads(output), json.loads(shown))


def test_the_manual_lists_every_route_and_metric(home_settings):
    app = create_app(home_settings)
    routes = {
        f"{method.upper()} {re.sub(r'{[a-z_]+}', 'ID', path.removeprefix('/api/v1'))}"
        for path, operations in document(app)["paths"].items()
        for method in operations
        if path.startswith("/api/v1")
    }
    assert set(re.findall(r"`((?:GET|POST|PATCH|DELETE) /\S+)`", MANUAL)) == routes
    metrics = re.findall(r"# TYPE (\w+)", app.test_client().get("/metrics").text)
    assert set(re.findall(r"`(scorestyle_\w+)`", MANUAL)) == set(metrics)

"""No worker runs here, so jobs stay queued and no source is ever fetched."""

import io
from dataclasses import replace

import pytest

from tests.support.api import NEW_INVENTION, client_for, form
from tests.support.inline import work_off

PIECE = ("new.krn", NEW_INVENTION)


def test_an_upload_becomes_a_job_at_its_location(empty):
    response = empty.post("/api/v1/jobs", data=form(PIECE, corpus="mine"))
    job = response.json
    assert (response.status_code, job["state"], job["corpus"]) == (202, "queued", "mine")
    assert job["id"] == job["job"]
    assert empty.get(response.location).json == job
    assert empty.get("/api/v1/jobs").json["items"] == [job]
    assert 'scorestyle_jobs{state="queued"} 1.0' in empty.get("/metrics").text


def test_a_job_is_named_after_its_files_and_lists_those_it_skipped(empty):
    files = [PIECE, *((f"{name}.pdf", b"%PDF-1.4") for name in "abcd")]
    address = empty.post("/api/v1/jobs", data=form(*files)).location
    work_off(empty.application.extensions["scorestyle"].database)
    job = empty.get(address).json
    assert job["description"] == "new.krn, a.pdf, b.pdf and 2 more"
    assert job["summary"] == "1 stored of 5: 4 skipped"
    skipped = empty.get(f"{address}/skipped?limit=1&offset=3").json
    assert (skipped["total"], skipped["items"][0]["path"]) == (4, "d.pdf")


def test_a_job_is_cancelled_once_and_retried_once(empty):
    address = empty.post("/api/v1/jobs", data=form(PIECE)).location
    answers = [empty.post(f"{address}/{step}") for step in ("cancel", "cancel", "retry", "retry")]
    assert [(answer.status_code, answer.json.get("state")) for answer in answers] == [
        (200, "cancelled"),
        (409, None),
        (202, "queued"),
        (409, None),
    ]
    assert empty.get("/api/v1/jobs/9/failures").status_code == 404


def test_a_job_names_only_what_the_operator_allowed(home_settings, tmp_path):
    allowed, private = tmp_path / "allowed", tmp_path / "private"
    allowed.mkdir()
    private.mkdir()
    (allowed / "link").symlink_to(private)
    client = client_for(replace(home_settings, allowed_folders=(allowed,)))
    for source in (
        private,
        allowed / "link",
        allowed / "../private",
        "http://scores.invalid/a.zip",
    ):
        response = client.post("/api/v1/jobs", json={"source": str(source)})
        assert response.status_code == 422 and "SCORESTYLE_ALLOWED_" in response.json["error"]
    assert client.post("/api/v1/jobs", json={"source": str(allowed)}).status_code == 202
    assert client.get("/api/v1/jobs").json["total"] == 1


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("{", 400, "JSON"),
        ("[" * 5000, 400, "JSON"),
        ("[]", 422, "object"),
        ("{}", 422, "`source` is missing"),
        ('{"source": 3}', 422, "string"),
        ('{"source": "music21:bach", "corpus": "a\\u0000"}', 422, "printable"),
        ('{"source": "music21:bach", "instrumentation": "kazoo"}', 422, "solo-keyboard"),
        (" " * 100_000, 413, "64 KiB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_bad_json_starts_no_job(empty, text, status, cause):
    response = empty.post("/api/v1/jobs", data=text, content_type="application/json")
    assert response.status_code == status and cause in response.json["error"]
    assert empty.get("/api/v1/jobs").json["total"] == 0


def test_a_bad_label_file_is_refused_at_once(empty):
    response = empty.post("/api/v1/jobs", data=form(PIECE, labels=(io.BytesIO(b""), "mine.csv")))
    assert response.status_code == 422 and "mine.csv" in response.json["error"]

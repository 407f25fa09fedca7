import io
import zipfile

import pandas as pd
from sqlalchemy import select

from scorestyle.settings import Settings
from scorestyle.store.schema.jobs import job_records
from tests.support.api import client_for, form


def total(client, filters=""):
    return client.get(f"/api/v1/scores?{filters}").json["total"]


def test_scores_are_labelled_and_removed(stocked):
    revision = stocked.get("/api/v1/revision").json["revision"]
    score = stocked.patch("/api/v1/scores/1", json={"labels": {"year": 1550, "period": None}}).json
    assert (score["year"], score["period"]) == (1550, None)
    body = {"q": "prelude", "composer": "zeta", "labels": {"mood": "calm"}}
    assert stocked.post("/api/v1/scores/label", json=body).json["scores"] == 4
    answers = [
        stocked.get(f"/api/v1/{route}").json for route in ("scores", "labels", "map?by=mood")
    ]
    assert len({answer["revision"] for answer in answers} - {revision}) == 1
    assert answers[1]["names"] == ["mood", "style", "year"]
    assert [(group["label"], set(group["year"])) for group in answers[2]["groups"]] == [
        (None, {1550, None}),
        ("calm", {None}),
    ]

    def remove(**body):
        return stocked.post("/api/v1/scores/remove", json=body)

    assert remove(where="mood=calm", dry_run=True).json == {"scores": 4, "corpora": {"invented": 4}}
    assert remove(where="mood=calm", expected=5).status_code == 409
    assert [remove(**body).status_code for body in ({}, {"corpus": ""}, {"q": " "})] == [422] * 3
    assert remove(q=",").status_code == 404
    assert total(stocked) == 24
    assert remove(where="mood=calm", expected=4).json["scores"] == 4
    assert [stocked.delete("/api/v1/scores/1").status_code for _ in range(2)] == [200, 404]
    stocked.post("/api/v1/corpora/rename", json={"old": "invented", "new": "a/b"})
    (corpus,) = stocked.get("/api/v1/corpora").json["items"]
    assert (corpus["name"], corpus["scores"]) == ("a/b", 19)
    past_the_end = stocked.get("/api/v1/scores?offset=50&limit=10").json
    assert (past_the_end["items"], past_the_end["last_offset"]) == ([], 10)


def test_the_library_is_exported(stocked, corpus_folder):
    def get(route):
        with stocked.get(f"/api/v1/export/{route}") as response:
            return io.BytesIO(response.data)

    features = pd.read_parquet(get("features?format=parquet&family=pitch&where=style=chorale"))
    assert len(features) == 8 and "p_min" in features and "r_rests" not in features
    notes = pd.read_csv(get("notes?where=style=chorale"))
    assert list(notes.groupby("score_id").size()) == list(features["note_count"])
    with zipfile.ZipFile(get("scores")) as archive:
        path = "prelude/003.krn"
        assert archive.read(f"invented/{path}") == (corpus_folder / path).read_bytes()
    assert stocked.get("/api/v1/export/notes?corpus=nope").status_code == 404


def test_a_backup_is_restored_with_no_more_reach_than_a_request_has(stocked, tmp_path):
    with stocked.get("/api/v1/backup") as response:
        saved = ("library.backup", response.data)
    other = client_for(Settings(home=tmp_path / "other"))
    assert other.get("/api/v1/backup").status_code == 404
    assert other.post("/api/v1/restore", data=form(saved)).json["scores"] == total(other) == 24
    assert other.post("/api/v1/restore", data=form(saved)).status_code == 409
    assert other.post("/api/v1/restore", data=form(saved, replace="true")).status_code == 200
    with other.application.extensions["scorestyle"].database.read() as connection:
        assert connection.scalar(select(job_records.c.request))["restricted"] is True

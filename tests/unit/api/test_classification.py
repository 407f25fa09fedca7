from itertools import pairwise

import pytest

from scorestyle.reading import read_score
from scorestyle_api.routes import classification
from tests.support.api import BROKEN, NEW_INVENTION, form, train_model
from tests.support.archives import zip_of
from tests.support.corpus import kern_piece

PIECE = ("new.krn", NEW_INVENTION)
STORED = ("copy.krn", kern_piece("chorale", 0))


def test_the_starters_answer_before_anything_is_trained(empty):
    answer = empty.post("/api/v1/classify", data=form(PIECE)).json
    assert answer["file"] == "new.krn"
    assert list(answer["predictions"]) == ["period", "composer", "year"]
    year = answer["predictions"].pop("year")
    assert year["interval"][0] <= year["value"] <= year["interval"][1]
    for prediction in answer["predictions"].values():
        shares = list(prediction["probabilities"].values())
        assert shares == sorted(shares, reverse=True) and sum(shares) == pytest.approx(1, abs=0.01)
        assert prediction["label"] == next(iter(prediction["probabilities"]))
        assert prediction["model"] == "starter" and prediction["reasons"][0]["text"]


def test_the_answer_is_the_one_that_the_command_prints(empty, embedded, tmp_path):
    (tmp_path / "new.krn").write_bytes(NEW_INVENTION)
    printed = embedded.json("classify", tmp_path / "new.krn")
    answered = empty.post("/api/v1/classify", data=form(PIECE)).json
    assert answered["predictions"] == printed["predictions"]


def test_an_answer_that_is_sent_as_it_is_has_the_documented_shape(empty):
    answer = empty.post("/api/v1/classify/batch", data=form(PIECE, ("broken.krn", BROKEN))).text
    shaped = classification.Batch.model_validate_json(answer, strict=True)
    assert shaped.model_dump_json() == answer.strip()


def test_a_target_may_come_in_the_form_or_in_the_query(empty):
    for address, fields in (("classify", {"target": "Period"}), ("classify?target=period", {})):
        answer = empty.post(f"/api/v1/{address}", data=form(PIECE, **fields)).json
        assert list(answer["predictions"]) == ["period"]


@pytest.mark.parametrize("name", ["Dvořák <b>.KRN", "=1+1.krn"])
def test_a_name_comes_back_as_it_was_sent(empty, name):
    assert empty.post("/api/v1/classify", data=form((name, NEW_INVENTION))).json["file"] == name


@pytest.mark.parametrize("route", ["classify", "similar", "analysis"])
@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("broken.krn", BROKEN, "line 2"),
        ("blank.krn", b"", "empty"),
        ("scan.pdf", b"%PDF-1.7", "not a score file"),
        ("two.zip", zip_of(dict([PIECE, STORED])), "classify/batch"),
        ("none.zip", zip_of({"README": b"hello"}), "no score files"),
        ("cut.zip", zip_of(dict([PIECE]))[:60], "zip"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_named_with_the_cause(empty, route, name, data, cause):
    response = empty.post(f"/api/v1/{route}", data=form((name, data)))
    assert (response.status_code, response.json["file"]) == (422, name)
    assert cause in response.json["error"]


def test_a_score_without_pitches_is_not_confident_and_has_no_neighbours(empty):
    rests = ("rests.krn", b"**kern\n1r\n*-\n")
    period = empty.post("/api/v1/classify", data=form(rests)).json["predictions"]["period"]
    assert not period["confident"] and "no pitched notes" in period["doubts"][0]
    for route in ("similar", "analysis"):
        assert "no pitched notes" in empty.post(f"/api/v1/{route}", data=form(rests)).json["error"]


@pytest.mark.parametrize(
    ("body", "status", "cause"),
    [
        (lambda: {}, 400, "multipart/form-data"),
        (lambda: {"json": {"file": "a.krn"}}, 415, "multipart/form-data"),
        (lambda: {"data": {"score": form(PIECE)["file"]}}, 422, "`file` is missing"),
        (lambda: {"data": form(("", b""))}, 422, "`file` is missing"),
        (lambda: {"data": {"file": "a"}, "content_type": "multipart/form-data"}, 422, "file=@"),
        (lambda: {"data": form(PIECE, STORED)}, 422, "classify/batch"),
        (lambda: {"data": form(PIECE, traget="period")}, 422, "`traget` is not known"),
        (lambda: {"data": form(PIECE, target="genre")}, 404, "train --target genre"),
    ],
)
def test_a_wrong_request_is_told_what_to_send(empty, body, status, cause):
    response = empty.post("/api/v1/classify", **body())
    assert response.status_code == status and cause in response.json["error"]


def test_a_batch_goes_on_past_bad_files(empty):
    archive = zip_of({"a/x.krn": BROKEN, "a/y.krn": STORED[1], "labels.csv": b"\0", "a.txt": b""})
    body = form(("bad.zip", b"PK"), ("set.zip", archive), PIECE, target="period")
    answer = empty.post("/api/v1/classify/batch", data=body).json
    assert [(result["file"], "error" in result) for result in answer["results"]] == [
        ("bad.zip", True),
        ("set.zip/a/x.krn", True),
        ("set.zip/a/y.krn", False),
        ("new.krn", False),
    ]
    assert answer["failed"] == 2
    alone = empty.post("/api/v1/classify", data=form(PIECE, target="period")).json
    assert answer["results"][-1] == alone


@pytest.mark.parametrize(("scores", "status"), [(3, 200), (4, 413)])
def test_a_batch_has_a_limit(empty, monkeypatch, scores, status):
    monkeypatch.setattr(classification, "MAX_FILES", 3)
    archive = zip_of({f"{number}.krn": BROKEN for number in range(scores)})
    assert empty.post("/api/v1/classify/batch", data=form(("a.zip", archive))).status_code == status


def test_similar_puts_the_same_piece_first(stocked):
    first, *others = stocked.post("/api/v1/similar", data=form(STORED, count=4)).json["neighbours"]
    assert (first["path"], first["duplicate"], first["distance"]) == ("chorale/000.krn", True, 0)
    assert [(near["period"], near["duplicate"]) for near in others] == [("Renaissance", False)] * 3
    refused = stocked.post("/api/v1/similar", data=form(STORED, corpus="other"))
    assert refused.status_code == 404 and "invented" in refused.json["error"]


def test_an_analysis_covers_every_note(empty):
    long = kern_piece("invention", 99, chords=900)
    analysis = empty.post("/api/v1/analysis", data=form(("a.krn", long))).json
    assert (analysis["title"], analysis["neighbours"]) == ("Invention 99", [])
    assert analysis["roll"]["midi"] == read_score(long, "a.krn").notes["midi"].tolist()
    passages = analysis["timelines"]["period"]
    assert len(passages) > 1
    assert (passages[0]["start"], passages[-1]["end"]) == (0, analysis["roll"]["length"])
    assert all(earlier["end"] == later["start"] for earlier, later in pairwise(passages))


def test_an_analysis_tells_whether_the_model_learned_the_file(stocked, stocked_settings):
    train_model(stocked_settings)
    assert stocked.post("/api/v1/analysis", data=form(STORED)).json["learned_by"] == ["period"]
    assert stocked.post("/api/v1/analysis", data=form(PIECE)).json["learned_by"] == []

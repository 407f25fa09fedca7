"""Training and evaluating on a library, choosing among its models, and sharing them."""

import io
import json
import pickle
import random

import numpy as np
import pytest
from click.testing import CliRunner

from scorestyle.errors import ConflictError, LearningError, NotFoundError, UsageError
from scorestyle.extraction import registry
from scorestyle.extraction.custom import family
from scorestyle.learning.archive import pack, unpack
from scorestyle.learning.recipes import parse_recipe
from scorestyle.store import models
from scorestyle.store.database import Database
from scorestyle.store.scores import DEMO_CORPUS
from scorestyle.store.selection import Selection
from scorestyle.workflows import choose, model_files
from scorestyle.workflows.classify import ModelRegistry, wanted_features
from scorestyle.workflows.evaluate import Protocol, evaluate_plan
from scorestyle.workflows.plans import Plan, gather
from scorestyle.workflows.train import train
from scorestyle_cli.commands import evaluate as evaluate_command
from scorestyle_cli.commands import models as models_command
from scorestyle_cli.commands import train as train_command
from tests.support.api import client_for
from tests.support.inline import work_off
from tests.support.learning import add_pieces, label_by_style, stored_models

QUICK = Plan("style", recipe="thesis")


@pytest.fixture
def database(stocked_settings):
    database = Database(stocked_settings)
    yield database
    database.close()


@pytest.fixture
def empty(home_settings):
    database = Database(home_settings)
    yield database
    database.close()


def run(module, *arguments):
    result = CliRunner().invoke(module.COMMANDS[0], map(str, arguments), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_rolling_back_meets_each_model_once_and_ends_at_the_starter(either):
    database = either.database
    add_pieces(database, range(3), period=label_by_style)
    in_use = ModelRegistry(database)
    first, second, third = (train(database, Plan("period", recipe="thesis")).id for _ in range(3))
    for model_id in (first, third, second, second):
        choose.publish(database, model_id)
    with pytest.raises(ConflictError):
        choose.discard(database, second)
    choose.discard(database, third)
    for expected in (second, first):
        assert in_use.models()["period"].name == expected
        choose.withdraw(database, "period")
    assert in_use.models()["period"].name == "starter"
    with pytest.raises(NotFoundError):
        choose.withdraw(database, "period")
    choose.publish(database, first)
    assert either.rows("SELECT id FROM models WHERE pinned") == [(first,)]


def test_doubled_and_stale_requests_withdraw_nothing_else(database, stocked_settings):
    client = client_for(stocked_settings)
    first, second, third = (train(database, Plan("period", recipe="thesis")).id for _ in range(3))

    def post(action, **body):
        status = client.post(f"/api/v1/models/{action}", json=body or None).status_code
        return status, ModelRegistry(database).models()["period"].name

    assert post("rollback", target="period") == (200, second)
    assert post("rollback", target="period") == (409, second)
    assert post("rollback", target="period", model=third) == (409, second)
    assert post("starter", target="period", model=third) == (409, second)
    assert post(f"{first}/publish?replaces=starter") == (409, second)
    assert post("rollback", target="period", model=second) == (200, first)
    assert post("starter", target="Period") == post("starter", target="period") == (200, "starter")
    assert post(f"{third}/publish?replaces=starter") == (200, third)
    assert post("starter", target="style")[0] == post("release", target="mood")[0] == 404


def test_training_leaves_out_the_demo_and_counts_a_score_in_two_corpora_once(empty):
    add_pieces(empty, range(3), style=label_by_style)
    add_pieces(empty, range(4), corpus="again", style=label_by_style)
    add_pieces(empty, [9], corpus=DEMO_CORPUS, style=label_by_style)
    assert train(empty, QUICK).scores == 12
    assert train(empty, Plan("style", Selection.of(["pieces", DEMO_CORPUS]))).scores == 12


def test_spellings_of_a_label_are_one_class_and_a_lone_work_is_left_out_by_name(empty):
    def mood(style, seed):
        spellings = ["Élan", "elan", "ELAN", "Élan"] if style == "prelude" else ["calm"] * 3
        return [*spellings, "Lone" if style == "chorale" else "calm"][seed]

    add_pieces(empty, range(4), mood=mood)
    model = train(empty, Plan("mood", recipe="thesis"))
    assert model.classes == ["calm", "Élan"] and "Lone" in model.note


def test_the_smallest_of_too_many_classes_are_left_out_by_name(empty):
    add_pieces(empty, range(3), kind=lambda style, seed: style if seed or style < "p" else "")
    material = gather(empty, Plan("kind")).with_largest_classes(2)
    assert set(material.dataset.labels) == {"chorale", "invention"}
    assert material.note == "left out, beyond the 2 largest classes: prelude"


def test_a_study_recipe_refuses_too_many_scores_unless_it_learns_a_sample(database, monkeypatch):
    monkeypatch.setattr("scorestyle.learning.recipes._MAX_SCORES", 9)
    for workflow in (train, evaluate_plan):
        with pytest.raises(LearningError, match="recipe thesis learns from at most 9 scores"):
            workflow(database, QUICK)
    assert evaluate_plan(database, QUICK, Protocol(train_per_class=2)).evaluation.folds == 1
    assert len(gather(database, Plan("style")).scores) > 9


def test_a_fifth_is_held_out_whatever_the_target(empty):
    add_pieces(empty, range(10), work=lambda style, seed: seed, movement=label_by_style)
    assert train(empty, Plan("movement", recipe="thesis")).tested_scores == 6
    add_pieces(empty, range(10), corpus="b", pair=lambda style, seed: f"{style} {seed // 2}")
    many = train(empty, Plan("pair", Selection.of("b"), "thesis"))
    assert (len(many.classes), many.tested_scores) == (15, 6) and many.accuracy is not None


def test_an_unknown_target_names_the_known_ones(database):
    with pytest.raises(LearningError, match="composer, period, style"):
        train(database, Plan("mood"))


def test_numbers_are_estimated_if_they_are_years_or_many_or_the_user_says_so(empty):
    base = {"chorale": 100, "invention": 200, "prelude": 300}
    add_pieces(
        empty,
        range(8),
        year=lambda style, seed: 1400 + base[style] + seed if seed else "unknown",
        size=lambda style, seed: base[style] + seed,
        grade=lambda style, seed: base[style],
    )

    def classes(target, **options):
        return len(train(empty, Plan(target, recipe="named-svm", **options)).classes)

    assert [classes("size"), classes("grade"), classes("grade", numeric=True)] == [0, 3, 0]
    summary = evaluate_plan(
        empty, Plan("year", recipe="named-svm"), Protocol(by=("grade",))
    ).summary
    assert summary["scores"] == 21 and summary["mean_error"] < summary["baseline_error"] / 2
    assert set(summary["by"]["grade"]["200"]) == {"scores", "mean_error", "coverage"}
    text = run(evaluate_command, "--target", "year", "--family", "rhythm", "--folds", 3)
    assert "mean error" in text and "coverage" in text
    with pytest.raises(UsageError, match="thesis cannot estimate a number"):
        Plan("year", recipe="thesis")


def test_a_split_by_a_label_shows_what_a_split_by_work_hides(empty):
    def by_source(style, seed):
        return "Early" if (style == "prelude") == (seed < 4) else "Late"

    add_pieces(empty, range(8), source=lambda _, seed: seed // 4, mood=by_source)
    plan = Plan("mood", Selection.of(where="source=0"), "thesis")
    assert evaluate_plan(empty, plan).summary["accuracy"] == 1
    outcome = evaluate_plan(
        empty, Plan("mood", recipe="thesis"), Protocol("Source", by=("source",))
    )
    assert (outcome.summary["folds"], outcome.summary["accuracy"]) == (2, 0)
    assert outcome.summary["by"] == {"source": {v: {"scores": 12, "accuracy": 0} for v in "01"}}
    with pytest.raises(LearningError, match="has the label 'genre'"):
        evaluate_plan(empty, plan, Protocol(by=("genre",)))


def test_results_record_what_they_rest_on(database, tmp_path):
    options = ["--target", "style", "--family", "pitch", "--where", "period=baroque", "--json"]
    options += ["--where", "period=Modern", "--seed", 7]
    model = json.loads(run(train_command, *options, "--no-publish"))
    summary = json.loads(run(evaluate_command, *options, "--predictions", tmp_path / "p.csv"))
    for name in ("recipe", "seed", "versions", "reads", "data_fingerprint", "selection", "scores"):
        assert model[name] == summary[name]
    assert (model["state"], model["seed"], model["scores"]) == ("unpublished", 7, 16)
    learned = json.loads(run(models_command, "show", model["id"], "--scores", "--json"))
    assert {s["id"] for s in learned} == {s["id"] for s in summary["labelled_scores"]}
    assert len((tmp_path / "p.csv").read_text().splitlines()) == 17
    assert "style" not in ModelRegistry(database).models()


def test_only_a_change_in_what_a_model_reads_outdates_it(database):
    model = train(database, QUICK)
    assert "tokens" not in wanted_features(ModelRegistry(database).models("style"))
    with database.write() as connection:
        models.update_model(connection, model.id, reads=model.reads | {"lost": 3})
    assert model.is_usable and not stored_models(database)[0].is_usable
    with pytest.raises(ConflictError, match="'lost' is not defined here"):
        ModelRegistry(database).models("style")


def test_a_model_travels_as_a_file(database, stocked_settings, tmp_path):
    model, file = train(database, QUICK), tmp_path / "style.model"
    run(models_command, "export", model.id, file)
    copy = json.loads(run(models_command, "import", file, "--json"))
    assert (copy["state"], copy["selection"]) == ("unpublished", None)
    for name in ("classes", "scores", "accuracy", "reads", "versions", "data_fingerprint"):
        assert copy[name] == getattr(model, name)
    served = [ModelRegistry(database).models(model=name) for name in (model.id, copy["id"], file)]
    assert len({each["style"].classifier.to_bytes() for each in served}) == 1
    with pytest.raises(UsageError, match="predicts style, not period"):
        ModelRegistry(None).models("period", file)

    client = client_for(stocked_settings)
    data = client.get(f"/api/v1/models/{model.id}/export").data
    sent = client.post("/api/v1/models/import", data={"file": (io.BytesIO(data), "a.model")})
    assert (sent.status_code, sent.json["classes"]) == (201, model.classes)
    assert client.get(f"/api/v1/models/{sent.json['id']}/scores").json["total"] == 24
    assert client.delete(f"/api/v1/models/{sent.json['id']}").status_code == 200


class Trap:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return open, (str(self.path), "w")


def resealed(data, change):
    """Return a model file with a right checksum after ``change(card, weights)``."""
    parts = unpack(data)
    weights = unpack(parts["weights"].tobytes())
    change(parts["card"], weights)
    packed = pack(weights)
    checksum = model_files._checksum(parts["card"], packed)
    return pack(parts | {"weights": np.frombuffer(packed, np.uint8), "sha256": checksum})


def test_a_damaged_or_hostile_model_file_is_refused_and_stores_nothing(database, tmp_path):
    data = model_files.export_model(database, train(database, QUICK).id)
    assert model_files.parse_model_file(resealed(data, lambda *_: None), "x").card.target == "style"
    changes = [
        (lambda card, _: card.update(recipe="os"), "there is no recipe 'os'"),
        (lambda card, _: card.update(reads={"pitch": 9}), "changed from version 9"),
        (lambda card, _: card.update(reads={"pitch": 1}), "damaged"),
        (lambda card, _: card.update(seed=2**70), "damaged"),
        (lambda _, weights: weights["method"].update({"$type": "eval"}), "damaged"),
        (lambda _, weights: weights.update(temperature=float("nan")), "damaged"),
        (lambda _, weights: weights.update(classes=["a", "a", "b"]), "damaged"),
        (lambda _, weights: weights["classes"].pop(), "damaged"),
        # Broadcasting would turn a long column into a square.
        (lambda _, weights: weights["envelope"].update(low=np.zeros((500, 1))), "damaged"),
    ]
    files = [(resealed(data, change), cause) for change, cause in changes]
    files += [(b"", "no model file"), (pickle.dumps(Trap(tmp_path / "ran")), "no model file")]
    files += [(data[:-1], "damaged"), (pack(unpack(data) | {"layout": 2}), "newer scorestyle")]
    for at in random.Random(0).sample(range(300, len(data)), 20):
        files.append((data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :], ""))
    for content, cause in files:
        with pytest.raises(UsageError, match=f"^x.model: .*{cause}"):
            model_files.import_model(database, content, "x.model")
    assert len(stored_models(database)) == 1 and not (tmp_path / "ran").exists()


def test_a_family_of_ones_own_trains_and_outdates_only_its_own_model(database):
    def define(version):
        @family("spread", {"spread_top": ("Range of pitches.", "semitones")}, version=version)
        def spread(score):
            return {"spread_top": float(np.ptp(score.notes["midi"]))}

    try:
        define(1)
        other = train(database, Plan("period", recipe="thesis"))
        own = train(database, Plan("style", recipe=parse_recipe("default", "spread").spec))
        assert (own.reads["spread"], own.scores, own.accuracy) == (1, 24, 1)
        define(2)
        assert other.is_usable and not own.is_usable
        served = ModelRegistry(database).models("style", refit=True)["style"]
        assert (served.name, served.classifier.reads["spread"]) == (own.id + 1, 2)
    finally:
        registry.unregister("spread")


def test_training_and_evaluating_over_http_are_jobs(database, stocked_settings):
    client = client_for(stocked_settings)

    def job(action, **body):
        started = client.post(f"/api/v1/models/{action}", json=body)
        assert started.status_code == 202, started.json
        work_off(database)
        return client.get(started.location).json

    result = job("train", target="Style", family=["pitch"], corpus="invented", pin=True)["result"]
    own = client.get("/api/v1/targets").json["items"][-1]
    assert (own["target"], own["pinned"], own["starter"]) == ("style", True, None)
    assert result == {"model": own["published"]["id"], "state": "published"}
    summary = job("evaluate", target="style", recipe="thesis", folds=2, by=["period"])["result"]
    assert summary["by"]["period"]["Modern"] == {"scores": 8, "accuracy": 1}
    assert "no score has the label 'mood'" in job("train", target="mood")["error"]
    for wrong, status in (({"recipe": "forest"}, 422), ({"corpus": "none"}, 404)):
        refused = client.post("/api/v1/models/train", json={"target": "style", **wrong})
        assert refused.status_code == status
    assert "pitch" in client.get("/api/v1/recipes").json["families"]

"""The scheduler's trainings: what is due, what it publishes, and what it leaves alone."""

import random
from dataclasses import replace

import pytest

from scorestyle.extraction import extract_profile
from scorestyle.jobs.records import get_job
from scorestyle.jobs.schedule import queue_retraining
from scorestyle.reading import read_score
from scorestyle.store import models
from scorestyle.store.database import Database
from scorestyle.store.selection import Selection
from scorestyle.workflows import choose
from scorestyle.workflows.classify import (
    ModelRegistry,
    OutdatedModelError,
    predictions,
    wanted_features,
)
from scorestyle.workflows.plans import Plan
from scorestyle.workflows.retrain import due_retrainings, judge, store_decision
from scorestyle.workflows.train import train
from tests.support.corpus import kern_piece
from tests.support.inline import work_off
from tests.support.learning import add_pieces, label_by_style, stored_models

#: Unlike any invented style.
CLUSTERS = b"**kern\n*M3/2\n" + b"=\n1.CC 1.CC# 1.DD 1.ggg 1.ggg#\n" * 40 + b"*-\n"


@pytest.fixture
def database(home_settings):
    """Twelve works by three composers whom the starter model does not know."""
    database = Database(home_settings)
    add_pieces(database, range(4), composer=label_by_style)
    yield database
    database.close()


def due(database, target="composer", *, everything=True):
    with database.read() as connection:
        return [each for each in due_retrainings(connection, everything) if each.target == target]


def retrain(database, target="composer", **options):
    """Do what is due for the target, and return the models that this stores."""
    stored = []
    for each in due(database, target, **options):
        verdict = judge(database, each.request)
        with database.write() as connection:
            stored.append(store_decision(connection, verdict))
    return stored


def answer(database, data, target="composer", **options):
    served = ModelRegistry(database).models(target, **options)
    profile = extract_profile(read_score(data, "x.krn"), wanted_features(served))
    return predictions(served, profile)[target]


def outdate(database, model):
    with database.write() as connection:
        models.update_model(connection, model.id, reads=model.reads | {"pitch": 0})


def test_a_model_that_beats_the_starter_answers_only_within_its_repertoire(database):
    (model,) = retrain(database)
    assert (model.state, model.automatic, model.tested_scores) == ("published", True, 12)
    inside = answer(database, kern_piece("prelude", 99))
    assert (inside["model"], inside["label"]) == (model.id, "Prelude")
    assert answer(database, CLUSTERS) == answer(database, CLUSTERS, model="starter")
    assert answer(database, CLUSTERS, model=model.id)["model"] == model.id


def test_a_handful_of_scores_does_not_replace_the_starter(home_settings):
    database = Database(home_settings)
    add_pieces(database, range(2), composer=label_by_style)
    (model,) = retrain(database)
    assert model.state == "rejected" and "too few works" in model.note
    assert answer(database, kern_piece("prelude", 99))["model"] == "starter"
    assert due(database) == []


def test_the_starter_keeps_its_place_when_the_library_only_spells_its_classes_otherwise(
    home_settings,
):
    database = Database(home_settings)

    def as_the_starter_says(style, seed):
        return answer(None, kern_piece(style, seed))["label"].upper()

    add_pieces(database, range(5), composer=as_the_starter_says)
    (model,) = retrain(database)
    assert model.state == "rejected" and "than the starter model" in model.note
    assert "against 100.0%" in model.note


def test_retraining_follows_the_data_and_keeps_to_the_users_plan(database):
    first = train(database, Plan("composer", Selection.of("pieces"), "thesis"))
    assert due(database) == []
    add_pieces(database, range(4, 6), corpus="elsewhere", composer=label_by_style)
    assert due(database) == []
    add_pieces(database, range(6, 8), composer=label_by_style)
    (second,) = retrain(database)
    assert (second.state, second.recipe, second.scores) == ("published", "thesis", 18)
    assert (second.replaced_id, second.automatic) == (first.id, False)
    assert due(database) == []


def test_new_scores_with_wrong_labels_do_not_replace_the_model(database):
    train(database, Plan("composer", recipe="thesis"))
    chance = random.Random(0)
    add_pieces(
        database,
        range(4, 14),
        composer=lambda *_: chance.choice(["Chorale", "Prelude", "Invention"]),
    )
    (model,) = retrain(database)
    assert model.state == "rejected" and "held-out works" in model.note


@pytest.mark.parametrize("choice", ["pin", "publish", "rollback", "starter"])
def test_a_users_choice_holds_until_it_is_released(database, choice):
    plan = Plan("composer", recipe="thesis")
    first, _ = train(database, plan), train(database, plan, pin=choice == "pin")
    if choice == "publish":
        choose.publish(database, first.id)
    elif choice == "rollback":
        choose.withdraw(database, "composer")
    elif choice == "starter":
        choose.use_starter(database, "composer")
    add_pieces(database, [4], composer=label_by_style)
    assert due(database) == []
    choose.release(database, "composer")
    assert [model.state for model in retrain(database)] == ["published"]


def test_a_choice_made_while_a_model_is_fitted_prevails(database):
    verdict = judge(database, due(database)[0].request)
    choose.use_starter(database, "composer")
    with database.write() as connection:
        assert store_decision(connection, verdict).state == "rejected"
    assert verdict.objection is None


def test_a_numeric_target_passes_the_same_test(database):
    years = {"chorale": 1300, "invention": 1400, "prelude": 1500}
    add_pieces(database, range(4), year=lambda style, seed: f"c. {years[style] + seed}")
    (model,) = retrain(database, "year")
    assert model.state == "published" and model.mean_error < model.baseline_error / 2
    assert answer(database, kern_piece("invention", 2), "year")["value"] == pytest.approx(
        1400, 0.02
    )


def test_an_outdated_model_is_refitted_on_the_labels_that_it_learned(database):
    add_pieces(database, range(4), mood=label_by_style)
    model = train(database, Plan("mood", recipe="thesis"), pin=True)
    add_pieces(database, range(4, 8), mood=lambda *_: "Wrong")
    assert due(database, "mood", everything=False) == []
    outdate(database, model)
    with pytest.raises(OutdatedModelError, match="'pitch' have changed"):
        answer(database, CLUSTERS, "mood")
    assert answer(database, kern_piece("prelude", 99), "mood", refit=True)["label"] == "Prelude"
    refit = stored_models(database)[-1]
    assert (refit.classes, refit.scores, refit.pinned) == (model.classes, 12, True)


def test_the_refit_of_an_automatic_model_must_prove_itself_again(home_settings):
    database = Database(home_settings)
    add_pieces(database, range(2), composer=label_by_style)
    untested = train(database, Plan("composer"))
    with database.write() as connection:
        models.update_model(connection, untested.id, automatic=True)
    outdate(database, replace(untested, automatic=True))
    for _ in range(2):
        assert answer(database, CLUSTERS, refit=True)["model"] == "starter"
    assert [model.state for model in stored_models(database)] == ["published", "rejected"]


def test_the_schedule_runs_each_training_once_and_says_what_came_of_it(home_settings):
    database = Database(replace(home_settings, retrain_every=1e-6))

    def notices():
        jobs = queue_retraining(database)
        work_off(database)
        with database.read() as connection:
            ended = [get_job(connection, job) for job in jobs]
        assert all(job.state == "done" for job in ended)
        return [notice.partition(":")[0] for job in ended for notice in job.notices]

    add_pieces(database, [0], composer=label_by_style)
    assert (notices(), notices()) == (["no model was fitted"], [])
    add_pieces(database, range(1, 4), composer=label_by_style)
    assert (notices(), notices()) == (["model 1 published"], [])

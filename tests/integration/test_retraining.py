"""Stored models: training, publishing, scheduled retraining and new feature versions."""

import random
from dataclasses import replace

import pytest
from sqlalchemy import text

from scorestyle.errors import ConflictError, LearningError
from scorestyle.jobs.records import Attachment
from scorestyle.jobs.upkeep import queue_refresh, queue_retraining
from scorestyle.store import models
from scorestyle.store.database import Database
from scorestyle.store.scores import DEMO_CORPUS
from scorestyle.workflows.classify import ModelShelf, OutdatedModelError
from scorestyle.workflows.train import Plan, train
from tests.support.corpus import corpus_files, kern_piece, write_folder, zip_bytes
from tests.support.inline import ingest, work_off

PERIODS = ["Renaissance", "Baroque", "Modern"]


@pytest.fixture
def database(either, corpus_folder):
    database = Database(replace(either.database.settings, retrain_every=1e-6))
    ingest(database, corpus_folder)
    yield database
    database.close()


def stored(database, target="period"):
    with database.read() as connection:
        return [model for model in models.list_models(connection) if model.target == target][::-1]


def retrain(database):
    queued = queue_retraining(database)
    work_off(database)
    return queued


def add_scores(database, files, **options):
    ingest(database, upload=Attachment("more.zip", zip_bytes(files)), **options)


def outdate(database):
    with database.write() as connection:
        for table in ("profiles", "model_records"):
            connection.execute(text(f"UPDATE {table} SET feature_version = 0"))
        connection.execute(text("UPDATE feature_values SET p_max = NULL"))


def test_the_shelf_follows_publishing_and_rolling_back(database):
    shelf = ModelShelf(database)
    first, second = (train(database, Plan("period", recipe=name)) for name in ("default", "thesis"))
    assert (first.scores, first.accuracy, first.classes) == (24, 1.0, sorted(PERIODS))
    assert shelf.models("period")["period"].name == second.id
    for expected in (first.id, "starter"):
        with database.write() as connection:
            models.roll_back(connection, "period")
        assert shelf.models()["period"].name == expected
    with database.write() as connection:
        models.publish_model(connection, second.id)
        models.remove_model(connection, first.id)
        with pytest.raises(ConflictError):
            models.remove_model(connection, second.id)
    assert [model.id for model in stored(database)] == [shelf.models()["period"].name]


def test_training_leaves_out_the_demo_and_counts_a_score_in_two_corpora_once(
    database, corpus_folder
):
    ingest(database, corpus_folder, corpus="again")
    add_scores(database, corpus_files(4, first=50), corpus=DEMO_CORPUS)
    assert train(database, Plan("style")).scores == 24


def test_a_class_with_one_work_is_left_out_by_name(database):
    add_scores(
        database, {"x.krn": kern_piece("prelude", 99), "labels.csv": b"path,period\nx.krn,Lone"}
    )
    model = train(database, Plan("period"))
    assert "Lone" in model.note and "Lone" not in model.classes


def test_an_unknown_target_names_the_known_ones(database):
    with pytest.raises(LearningError, match="composer, period, style"):
        train(database, Plan("mood"))


def test_retraining_runs_only_when_the_data_changed(database):
    assert len(retrain(database)) == 2
    assert retrain(database) == []
    add_scores(database, corpus_files(4, first=50))
    retrain(database)
    assert [(m.state, m.scores) for m in stored(database)] == [("retired", 24), ("published", 36)]
    with database.write() as connection:
        models.roll_back(connection, "period")
    assert retrain(database) == []


def test_new_scores_with_wrong_labels_do_not_replace_the_model(database):
    train(database, Plan("period"))
    files, chance = corpus_files(20, first=50), random.Random(0)
    rows = [f"{path},{chance.choice(PERIODS)}" for path in files if path.endswith(".krn")]
    add_scores(database, files | {"labels.csv": "\n".join(["path,period", *rows]).encode()})
    retrain(database)
    present, candidate = stored(database)
    assert (present.state, candidate.state) == ("published", "rejected")
    assert "works that neither learned from" in candidate.note
    assert retrain(database) == []


def test_a_new_feature_version_is_extracted_and_learned_again(either, database):
    train(database, Plan("style"))
    train(database, Plan("period"))
    before, shelf = either.contents(), ModelShelf(database)
    outdate(database)
    assert shelf.models()["period"].name == "starter"
    with pytest.raises(OutdatedModelError):
        shelf.models("style")
    assert queue_refresh(database) == queue_refresh(database)
    assert queue_retraining(database) == []
    work_off(database)
    assert queue_refresh(database) is None
    assert either.contents() == before
    retrain(database)
    assert shelf.models()["style"].name == stored(database, "style")[1].id


def test_with_no_scheduler_classify_refits_an_outdated_model(either, database, tmp_path):
    train(database, Plan("style"))
    outdate(database)
    write_folder(tmp_path, {"new.krn": kern_piece("prelude", 99)})
    answer = either.json("classify", tmp_path / "new.krn", "--target", "style")["predictions"][
        "style"
    ]
    assert (answer["label"], answer["model"]) == ("prelude", 2)

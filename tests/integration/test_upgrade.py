"""What a release stored opens whole in every later one.

``tests/stored/`` has a database of each release, which must never be written again. Each holds
``corpus_files(4)`` and an empty file as the corpus ``invented``, a scheduled source, and a
published model for ``style`` (the default recipe) and for ``period`` (``thesis``).
"""

import hashlib
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from alembic import command
from sqlalchemy import MetaData, create_engine, insert, select, text

from scorestyle.extraction import extract_profile, registry
from scorestyle.jobs.following import refresh_features
from scorestyle.reading import read_score
from scorestyle.store.contents import load_contents
from scorestyle.store.migration import alembic_config
from scorestyle.store.profiles import load_family
from scorestyle.store.scores import count_scores
from scorestyle.store.selection import Selection
from scorestyle.workflows.classify import ModelRegistry, predictions, wanted_features
from tests.support.corpus import kern_piece, write_folder

RELEASES = sorted((Path(__file__).parents[1] / "stored").glob("*.db.xz"))
VIEWS = {
    "scores": "id, corpus, path, title, composer, period, work, instrumentation, feature_version",
    "features": "*",
    "labels": "*",
    "failures": "*",
    "jobs": "id, state, found, stored, failed",
    "models": "id, target, recipe, state, accuracy",
}


def seen(rows_of):
    return {view: sorted(rows_of(f"SELECT {names} FROM {view}")) for view, names in VIEWS.items()}


def copy_to_postgres(file, engine):
    """Give an empty database that release's schema and rows, and a view of an analyst's own."""
    source, tables = create_engine(f"sqlite:///{file}"), MetaData()
    with source.connect() as old, engine.begin() as new:
        revision = old.scalar(text("SELECT version_num FROM scorestyle_version"))
        command.upgrade(alembic_config(new), revision)
        tables.reflect(old)
        for table in tables.sorted_tables:
            rows = old.execute(select(table)).mappings().all()
            if rows and table.name != "scorestyle_version":
                new.execute(insert(table), rows)
                if "id" in table.c:
                    sequence = f"pg_get_serial_sequence('{table.name}', 'id')"
                    new.execute(text(f"SELECT setval({sequence}, max(id)) FROM {table.name}"))
        new.execute(text("CREATE VIEW own AS SELECT * FROM scores JOIN features ON score_id = id"))
    source.dispose()


def test_there_is_a_stored_database():
    assert RELEASES


@pytest.mark.parametrize("release", RELEASES, ids=lambda path: path.name)
def test_scores_labels_jobs_and_models_open(release, either, tmp_path):
    database, file = either.database, tmp_path / "home" / "scorestyle.db"
    write_folder(file.parent, {file.name: lzma.decompress(release.read_bytes())})
    with closing(sqlite3.connect(file)) as old:
        before = seen(old.execute)
    if database.settings.database_url:
        copy_to_postgres(file, database.engine)

    assert seen(either.rows) == before and len(before["features"]) == 12
    assert either.rows("SELECT source FROM source_records") == [("music21:bach",)]
    hashes = {sha256 for (sha256,) in either.rows("SELECT sha256 FROM scores")}
    with database.read() as connection:
        contents = load_contents(connection, hashes).values()
        ids, values = load_family(connection, registry.THESIS_FAMILIES, Selection())
        assert count_scores(connection, Selection(text="alpha CHORALE")) == 2
    assert {hashlib.sha256(data).hexdigest() for data in contents} == hashes
    packed = [
        (i, *(None if x != x else x for x in row)) for i, row in zip(ids, values, strict=True)
    ]
    assert packed == before["features"]

    assert refresh_features(database).stored == 12
    assert either.rows("SELECT count(k_tonic) FROM features_key") == [(12,)]
    assert seen(either.rows)["scores"] == before["scores"]
    models = ModelRegistry(database).models()
    profile = extract_profile(
        read_score(kern_piece("prelude", 99), "a.krn"), wanted_features(models)
    )
    answers = predictions(models, profile)
    assert (answers["style"]["label"], answers["period"]["label"]) == ("prelude", "Modern")
    assert answers["period"]["model"] != "starter"

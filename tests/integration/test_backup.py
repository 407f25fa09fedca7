"""A backup restores the whole library, into either kind of database."""

import io
from contextlib import closing
from datetime import datetime

import pytest
from sqlalchemy import select

from scorestyle.errors import ConflictError, NotFoundError, ScorestyleError
from scorestyle.extraction import registry
from scorestyle.extraction.custom import family
from scorestyle.settings import Settings
from scorestyle.store.analyst import view_names
from scorestyle.store.columns import iso_time
from scorestyle.store.database import open_database
from scorestyle.store.extracts import stored_layouts
from scorestyle.store.schema import metadata
from scorestyle.store.scores import count_scores
from scorestyle.store.selection import Selection
from scorestyle.workflows.backup import back_up, restore_backup
from scorestyle.workflows.curate import label_scores, remove_scores
from scorestyle.workflows.extract import extract_missing
from scorestyle.workflows.subscriptions import subscribe
from tests.support.api import train_model
from tests.support.corpus import kern_piece, write_folder
from tests.support.inline import ingest, submit, work_off
from tests.support.library import query


def everything(database):
    """Every row of every table, but for the time that tells servers of the restore."""
    with database.read() as connection:
        tables = [*metadata.sorted_tables, *(x.table for x in stored_layouts(connection).values())]
        rows = {
            table.name: sorted(
                repr([iso_time(cell) if isinstance(cell, datetime) else cell for cell in row])
                for row in connection.execute(
                    select(*(c for c in table.c if c.name != "changed_at"))
                )
            )
            for table in tables
        }
        return rows, view_names(connection)


def test_a_library_moves_to_postgres_and_back_whole(stocked_settings, postgres, tmp_path):
    train_model(stocked_settings)
    folder = write_folder(tmp_path / "new", {"a.krn": kern_piece("prelude", 50), "bad.krn": b"?"})
    on_postgres = Settings(home=tmp_path / "b", database_url=postgres.new_database())
    with (
        closing(open_database(stocked_settings)) as first,
        closing(open_database(on_postgres)) as second,
        closing(open_database(Settings(home=tmp_path / "c"))) as third,
    ):
        family("own", {"own_bars": "Bars.", "own_none": "Undefined."})(
            lambda s: [len(s.bars), None]
        )
        try:
            extract_missing(first)
            ingest(first, folder)
        finally:
            registry.unregister("own")
        label_scores(first, Selection(ids=(1,)), {"remarque é": "100% 'sûr'\n\\"})
        remove_scores(first, Selection(ids=(25,)))
        with first.write() as connection:
            subscribe(connection, "music21:bach", every_seconds=86400)
        submit(first, folder)  # still queued
        before = everything(first)
        assert all(before[0][name] for name in ("model_files", "job_items", "extracted_own"))

        for source, target in ((first, second), (second, third)):
            saved = back_up(source, tmp_path / "library.backup")
            assert restore_backup(target, tmp_path / "library.backup") == saved
            assert everything(target) == before
        for database in (second, third):
            work_off(database)
            assert query(database, "SELECT id FROM scores WHERE corpus = 'new'") == [(26,)]
            assert query(database, "SELECT count(own_bars), count(own_none) FROM features_own") == [
                (24, 0)
            ]


def test_a_restore_is_whole_or_nothing(stocked_settings, either, tmp_path):
    saved = io.BytesIO()
    with closing(open_database(stocked_settings)) as database:
        back_up(database, saved)
    data = saved.getvalue()
    ingest(either.database, write_folder(tmp_path / "s", {"a.krn": kern_piece("prelude", 50)}))
    before = everything(either.database)
    with pytest.raises(ConflictError, match="--replace"):
        restore_backup(either.database, saved)
    middle = len(data) // 2
    for damaged in (b"", data[:middle], data[:middle] + b"\0\1\2\3" + data[middle + 4 :]):
        with pytest.raises(ScorestyleError, match="damaged"):
            restore_backup(either.database, io.BytesIO(damaged), replace=True)
    assert everything(either.database) == before
    assert restore_backup(either.database, saved, replace=True).scores == 24
    assert either.rows("SELECT count(*) FROM features") == [(24,)]


def test_a_restore_leaves_a_reader_its_view_and_the_library_its_log(stocked_settings, tmp_path):
    saved, settings = io.BytesIO(), Settings(home=tmp_path / "new")
    with closing(open_database(stocked_settings)) as database:
        back_up(database, saved)
    with closing(open_database(settings)) as database, closing(open_database(settings)) as other:
        with other.snapshot() as connection:
            assert count_scores(connection, Selection()) == 0
            restore_backup(database, saved)
            assert count_scores(connection, Selection()) == 0
        other.close()
        restore_backup(database, saved, replace=True)
        assert database.fetch("PRAGMA journal_mode") == [("wal",)]
        assert other.fetch("SELECT count(*) FROM features") == [(24,)]


def test_a_missing_or_empty_library_gives_no_backup(home_settings, tmp_path):
    earlier = write_folder(tmp_path, {"library.backup": b"earlier"}) / "library.backup"
    with closing(open_database(home_settings)) as database:
        with pytest.raises(NotFoundError, match="no library at"):
            back_up(database, earlier)
        assert not home_settings.sqlite_file.exists()
        database.ensure_schema()
        with pytest.raises(NotFoundError, match="is empty"):
            back_up(database, earlier)
    assert earlier.read_bytes() == b"earlier"
    assert sorted(path.name for path in tmp_path.iterdir()) == ["home", "library.backup"]

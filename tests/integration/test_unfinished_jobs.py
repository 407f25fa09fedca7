"""Jobs that release 0.1.0 left unfinished go on after the upgrade.

In ``tests/stored/0.1.0-unfinished.xz``, job 1 has read two of its seven files, and a dead process
holds two more; one of the rest is no score. Job 2 was cancelled, job 3 is not yet listed, and
job 4 is a scheduled training.
"""

import lzma
from pathlib import Path

from alembic import command
from sqlalchemy import MetaData, create_engine, insert, select

from scorestyle.jobs.submitting import retry_job
from scorestyle.store.migration import alembic_config
from tests.support.inline import work_off

STORED = Path(__file__).parents[1] / "stored" / "0.1.0-unfinished.xz"


def load_release(engine, folder):
    """Give a database of either kind the release's schema and rows."""
    (folder / "old.db").write_bytes(lzma.decompress(STORED.read_bytes()))
    source, schema = create_engine(f"sqlite:///{folder / 'old.db'}"), MetaData()
    schema.reflect(source)
    with source.connect() as old, engine.begin() as new:
        command.upgrade(alembic_config(new), "0001")
        for table in schema.sorted_tables:
            rows = [row._asdict() for row in old.execute(select(table))]
            if rows and table.name != "scorestyle_version":
                new.execute(insert(table), rows)
                if new.dialect.name == "postgresql" and "id" in table.c:
                    new.exec_driver_sql(f"SELECT setval('{table.name}_id_seq', 100)")
    source.dispose()


def test_unfinished_jobs_are_finished(either, tmp_path):
    load_release(either.database.engine, tmp_path)
    jobs = "SELECT state, found, stored, failed FROM jobs ORDER BY id"
    assert either.rows(jobs)[:2] == [("running", 7, 2, 0), ("cancelled", 3, 0, 0)]
    with either.database.write() as connection:
        retry_job(connection, 2)
    work_off(either.database)
    assert either.rows(jobs) == [
        ("done", 7, 6, 1),
        ("done", 3, 3, 0),
        ("done", 1, 1, 0),
        ("done", 0, 0, 0),
    ]
    assert either.rows("SELECT value FROM labels WHERE name = 'mood'") == [("calm",)]
    assert either.rows("SELECT count(*) FROM features") == [(10,)]

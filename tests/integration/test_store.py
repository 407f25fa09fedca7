"""The schema, its views, and users' queries."""

import re
import subprocess

import pytest
from alembic import command
from alembic.script import ScriptDirectory
from sqlalchemy import inspect, text

from scorestyle.errors import ScorestyleError, UnavailableError, UsageError
from scorestyle.settings import Settings
from scorestyle.store.analyst import VIEWS, view_names
from scorestyle.store.database import Database
from scorestyle.store.migration import SCHEMA_REVISION, alembic_config
from scorestyle.store.query import run_query
from tests.support.inline import ingest
from tests.support.processes import COMMAND, free_port


def query(cluster, statement):
    with run_query(cluster.database, statement) as (header, rows):
        return header, list(rows)


def test_the_migrations_give_the_declared_schema(either):
    with either.database.write() as connection:
        config = alembic_config(connection)
        command.check(config)
        assert ScriptDirectory.from_config(config).get_current_head() == SCHEMA_REVISION
        assert set(inspect(connection).get_view_names()) == set(view_names(connection))


def test_processes_that_start_together_migrate_once(either):
    starts = [subprocess.Popen([COMMAND, "migrate"], env=either.env) for _ in range(3)]
    assert [start.wait() for start in starts] == [0, 0, 0]
    assert either.rows("SELECT * FROM scorestyle_version") == [(SCHEMA_REVISION,)]


def test_a_database_of_a_newer_release_is_refused(either):
    with either.database.write() as connection:
        connection.execute(text("UPDATE scorestyle_version SET version_num = '9999'"))
    with pytest.raises(UsageError, match="newer"):
        Database(either.database.settings).ensure_schema()


def test_queries_read_every_view_and_cannot_write(either, corpus_folder):
    ingest(either.database, corpus_folder)
    for view in VIEWS:
        assert all(
            re.fullmatch(r"[a-z0-9_]+", name) for name in query(either, f"SELECT * FROM {view}")[0]
        )
    example = "SELECT period, avg(p_accidentals) FROM scores JOIN features ON score_id = id"
    example += " GROUP BY period"
    assert {row[0] for row in query(either, example)[1]} == {"Renaissance", "Baroque", "Modern"}
    assert query(either, "SELECT ':a;%s' AS text; -- done") == (["text"], [(":a;%s",)])
    for statement in [
        "DELETE FROM entries",
        "SELECT 1; COMMIT; DELETE FROM entries",
        "WITH gone AS (DELETE FROM entries RETURNING 1) SELECT * FROM gone",
        "select $$it's$$ as t; commit; delete from entries; commit",
        "SELECT E'\\''; COMMIT; DELETE FROM entries; COMMIT; --'; DELETE FROM entries",
        "SELECT 1 /* /* */ ' */; COMMIT; DELETE FROM entries; COMMIT",
        "SELECT set_config('transaction_read_only', 'off', true)",
        "SELECT * INTO copy FROM entries",
        "COMMIT",
        "DROP VIEW scores",
        f"ATTACH '{either.folder}/other.db' AS other",
        "SELECT nonsense",
        "SELECT median(title) FROM scores",
        " ",
    ]:
        with pytest.raises(ScorestyleError):
            query(either, statement)
    assert ingest(either.database, corpus_folder).duplicates == 24


def test_statistics_have_one_name_and_value_on_both_databases(either):
    rows = "SELECT 1 AS x, 2.0 AS y UNION SELECT 2, 1 UNION SELECT 9, 6 UNION SELECT 4, NULL"
    statistics = "median(x), stddev(x), stddev_pop(y), var_samp(y), corr(x, y), corr(x, 1)"
    for condition, expected in {
        "x > 0": [3, (38 / 3) ** 0.5, (14 / 3) ** 0.5, 7, 22 / (38 * 14) ** 0.5, None],
        "x = 1": [1, None, 0, None, None, None],
        "x = 0": [None] * 6,
    }.items():
        _, [row] = query(either, f"SELECT {statistics} FROM ({rows}) AS t WHERE {condition}")
        assert [value and float(value) for value in row] == pytest.approx(expected)


def test_an_unreachable_database_is_named_without_its_password():
    database = Database(Settings(database_url=f"postgresql://me:hidden@127.0.0.1:{free_port()}/x"))
    with pytest.raises(UnavailableError, match=r"me:\*\*\*@127.0.0.1") as error:
        database.ensure_schema()
    assert "hidden" not in str(error.value)

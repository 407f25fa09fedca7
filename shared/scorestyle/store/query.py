"""Users' own SQL. The database itself sees to it that it is one statement, and only reads."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from scorestyle.errors import ScorestyleError
from scorestyle.store.aggregates import add_aggregates
from scorestyle.store.columns import storable
from scorestyle.store.database import Database

_SQLITE_READING = {
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
}
#: The query reaches Postgres as a value, and a cursor can be opened on one statement only.
_OPEN_CURSOR = """
    DO $$ DECLARE answer refcursor := 'user_query';
    BEGIN OPEN answer NO SCROLL FOR EXECUTE current_setting('scorestyle.query'); END $$"""
#: How each database says that it was given several statements, or one that writes.
_SEVERAL = ("multi-query", "one statement at a time")
_WRITING = ("as cursor", "read-only", "not authorized", "cannot modify", "authorization denied")


@contextmanager
def run_query(database: Database, query: str) -> Iterator[tuple[list[str], Iterator[tuple]]]:
    """Run one read-only statement; give its column names, and its rows as they arrive."""
    if not (query := storable(query).rstrip("; \t\r\n")):
        raise ScorestyleError("the query is empty")
    with database.read() as connection:
        # The driver's own cursor, for which % and : in the query are plain text.
        driver: Any = connection.connection.driver_connection
        open_cursor = _on_sqlite if connection.dialect.name == "sqlite" else _on_postgres
        try:
            cursor = open_cursor(driver, query)
            first_rows = cursor.fetchmany(1000)
            yield [column[0] for column in cursor.description or ()], _rows(first_rows, cursor)
        except connection.dialect.loaded_dbapi.Error as error:
            raise ScorestyleError(_worded(str(error).strip().partition("\n")[0])) from None
        finally:
            # Nothing is committed, and no setting or lock of the query's outlives it.
            connection.invalidate()
            connection.rollback()


def _on_sqlite(driver: sqlite3.Connection, query: str) -> sqlite3.Cursor:
    add_aggregates(driver)
    # Setting up json_each writes SQLite's own catalogue, which the authorizer would refuse.
    driver.execute("SELECT * FROM labels LIMIT 0")
    driver.set_authorizer(
        lambda action, *_: sqlite3.SQLITE_OK if action in _SQLITE_READING else sqlite3.SQLITE_DENY
    )
    return driver.execute(query)


def _on_postgres(driver: Any, query: str) -> Any:
    with driver.cursor() as setup:
        setup.execute("SET TRANSACTION READ ONLY")
        setup.execute("SELECT set_config('scorestyle.query', %s, true)", [query])
        setup.execute(_OPEN_CURSOR)
    return driver.cursor("user_query")


def _rows(first_rows: list[tuple], cursor: Any) -> Iterator[tuple]:
    yield from first_rows
    yield from cursor


def _worded(cause: str) -> str:
    if any(words in cause for words in _SEVERAL):
        return "give one statement at a time (queries are read-only)"
    if any(words in cause for words in _WRITING):
        return "the query failed: give a SELECT (queries are read-only)"
    if "user-defined aggregate" in cause:
        return "the query failed: median, stddev, variance and corr take only numbers"
    return f"the query failed: {cause}"

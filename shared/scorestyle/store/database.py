"""Connecting, transactions and locks."""

import os
import sqlite3
import time
from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from typing import Any, TypeVar

from sqlalchemy import URL, Connection, Select, Table, create_engine, event, func, make_url, select
from sqlalchemy.exc import (
    ArgumentError,
    DatabaseError,
    DBAPIError,
    OperationalError,
    ProgrammingError,
)

from scorestyle.errors import UnavailableError, UsageError
from scorestyle.settings import Settings, load_settings
from scorestyle.store.migration import migrate

T = TypeVar("T")

_SQLITE_WAIT_SECONDS = 300
_COPY_BYTES = 2**18
#: Postgres's errors that pass: a lost connection, a deadlock, too many clients, a restart.
_PASSING_SQLSTATES = ("08", "40", "53300", "57P")
_REFUSED_FOR_GOOD = ("does not exist", "authentication failed", "pg_hba.conf", "permission denied")


class OutageError(UnavailableError):
    """The database is away or busy, so trying again may help."""


class Database:
    """A pool of connections that is safe across threads and forks."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        url = _url(settings)
        if is_sqlite := url.get_backend_name() == "sqlite":
            arguments: dict[str, Any] = {"timeout": _SQLITE_WAIT_SECONDS, "isolation_level": None}
        else:
            # Without keepalives, a vanished server would hang a worker for hours.
            arguments = {"connect_timeout": 10, "keepalives_idle": 20, "keepalives_interval": 5}
        self.engine = create_engine(
            url,
            connect_args=arguments,
            pool_pre_ping=not is_sqlite,
            pool_use_lifo=True,  # the latest connection has the warmest caches
            max_overflow=-1,
            hide_parameters=True,
        )
        if is_sqlite:
            event.listen(self.engine, "connect", _prepare_sqlite)
        else:
            event.listen(self.engine, "do_execute", _copy_from_stream)
        self._process_id = os.getpid()
        self._migrated = False

    def read(self) -> AbstractContextManager[Connection]:
        """Open a transaction that only reads. It never waits for a writer."""
        return self._transaction("BEGIN")

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Open a reading transaction whose statements all see one state of the database."""
        with self.read() as connection:
            if self.engine.name == "postgresql":  # SQLite's transactions always do
                connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
            yield connection

    def write(self) -> AbstractContextManager[Connection]:
        """Open a transaction that commits on success."""
        # SQLite fails at once, without waiting, when a reading transaction turns to writing.
        return self._transaction("BEGIN IMMEDIATE")

    @contextmanager
    def rewrite(self) -> Iterator[Connection]:
        """Open a writing transaction that may fill the whole database.

        SQLite would write each page twice, first to its log. It does without the log if no other
        connection is open, and those that come meanwhile wait.
        """
        self.ensure_schema()
        if self.engine.name == "sqlite":
            with suppress(sqlite3.Error), closing(self.engine.raw_connection()) as driver:
                driver.execute("PRAGMA journal_mode = DELETE")
        with closing(self), self.write() as connection:  # a new connection takes up the log again
            yield connection

    def fetch(self, query: str) -> Sequence[Sequence[Any]]:
        """Return the rows of one reading statement; on SQLite, far quicker than a transaction."""
        if self.engine.name == "sqlite" and self._migrated and self._process_id == os.getpid():
            # After an error, the transaction below tries again and words the cause.
            with suppress(sqlite3.Error), closing(self.engine.raw_connection()) as connection:
                return connection.execute(query).fetchall()
        with self.read() as connection:
            return connection.exec_driver_sql(query).all()

    def ensure_schema(self) -> None:
        """Create or upgrade the schema. Every transaction does so first."""
        if not self._migrated:
            migrate(self._begin)
            self._migrated = True

    def close(self) -> None:
        """Close the idle connections, as a process must before it forks."""
        self.engine.dispose()

    def _transaction(self, sqlite_begin: str) -> AbstractContextManager[Connection]:
        self.ensure_schema()
        return self._begin(sqlite_begin)

    @contextmanager
    def _begin(self, sqlite_begin: str) -> Iterator[Connection]:
        if self._process_id != os.getpid():
            self.engine.dispose(close=False)
            self._process_id = os.getpid()
        try:
            with self.engine.begin() as connection:
                if self.engine.name == "sqlite":
                    connection.exec_driver_sql(sqlite_begin)
                yield connection
        except DBAPIError as error:
            # What remains, such as a broken constraint, is a bug of ours.
            is_ours = type(error) not in (OperationalError, ProgrammingError, DatabaseError)
            if is_ours and not error.connection_invalidated:
                raise
            place = self.engine.url.set(query={}).render_as_string(hide_password=True)
            cause = str(error.orig).strip().partition("\n")[0]
            kind = OutageError if _may_pass(error) else UnavailableError
            raise kind(f"cannot use the database {place}: {cause}") from error


def open_database(settings: Settings | None = None) -> Database:
    """Return the database that the settings name. It connects on first use."""
    return Database(settings or load_settings())


def serialize(connection: Connection, subject: str) -> None:
    """Wait until no other writing transaction works on this subject."""
    if connection.dialect.name == "postgresql":  # SQLite has one writer anyway
        connection.execute(select(func.pg_advisory_xact_lock(func.hashtext(subject))))


def prefer_indexes(connection: Connection) -> None:
    """Keep Postgres from scanning a whole table for each block of keys, until the commit."""
    if connection.dialect.name == "postgresql":
        # A scan that cannot be avoided then looks so costly that Postgres would compile it.
        connection.exec_driver_sql("SET LOCAL enable_seqscan = off; SET LOCAL jit = off")


def upsert(connection: Connection, table: Table, rows: Sequence[dict], *, replace: bool) -> None:
    """Insert rows; where the key exists, replace the row or leave it."""
    if not rows:
        return
    if connection.dialect.name == "postgresql":
        from sqlalchemy.dialects.postgresql import insert
    else:
        from sqlalchemy.dialects.sqlite import insert  # type: ignore[assignment]
    keys = [column.name for column in table.primary_key]
    statement = insert(table)
    if replace:
        values = {name: statement.excluded[name] for name in rows[0] if name not in keys}
        statement = statement.on_conflict_do_update(index_elements=keys, set_=values)
    else:
        statement = statement.on_conflict_do_nothing()
    if connection.dialect.name == "postgresql":  # or the driver would send each row by itself
        statement = statement.returning(*table.primary_key)  # type: ignore[assignment]
    # One order for all writers, or two could each wait for the other's row.
    connection.execute(statement, sorted(rows, key=lambda row: [row[key] for key in keys]))


def as_dict(connection: Connection, query: Select) -> dict[Any, Any]:
    """Return a query's second column by its first.

    No list of rows is kept, since a long one sets off the garbage collector again and again.
    """
    return dict(iter(connection.execute(query)))


def chunks(values: Sequence[T], size: int = 500) -> Iterator[Sequence[T]]:
    """Split values so that no statement has too many parameters."""
    return (values[start : start + size] for start in range(0, len(values), size))


def _may_pass(error: DBAPIError) -> bool:
    if isinstance(error.orig, sqlite3.Error):
        return getattr(error.orig, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    if sqlstate := getattr(error.orig, "pgcode", None):
        return sqlstate.startswith(_PASSING_SQLSTATES)
    # The driver gives no code for a refused connection, only the server's words.
    return not any(words in str(error.orig) for words in _REFUSED_FOR_GOOD)


def _url(settings: Settings) -> URL:
    if not settings.database_url:
        try:
            settings.home.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise UsageError(f"SCORESTYLE_HOME: {settings.home}: {error.strerror}") from None
        return URL.create("sqlite", database=str(settings.sqlite_file))
    try:
        url = make_url(settings.database_url)
    except (ArgumentError, ValueError):
        raise UsageError("SCORESTYLE_DATABASE_URL is not a URL") from None
    if url.get_backend_name() in ("postgres", "postgresql"):
        return url.set(drivername="postgresql+psycopg2")
    if url.get_backend_name() == "sqlite" and url.database not in (None, "", ":memory:"):
        return url
    raise UsageError("SCORESTYLE_DATABASE_URL must be postgresql://... or sqlite:///FILE")


def _copy_from_stream(cursor: Any, statement: str, _: object, context: Any) -> bool:
    """Run a ``COPY`` from the option ``copy_from``, so that it fails as other statements do."""
    if stream := context.execution_options.get("copy_from"):
        cursor.copy_expert(statement, stream, _COPY_BYTES)
    return bool(stream)


def _prepare_sqlite(connection: sqlite3.Connection, _: object) -> None:
    connection.execute("PRAGMA foreign_keys = ON")
    connection.execute("PRAGMA cache_size = -16000")  # KiB; each family has an index of its own
    deadline = time.monotonic() + _SQLITE_WAIT_SECONDS
    while True:
        try:
            connection.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            # Two processes that create the file together skip SQLite's own waiting.
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                raise
            time.sleep(0.01)

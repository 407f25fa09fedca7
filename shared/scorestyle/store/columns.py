"""Column types and expressions that mean the same on SQLite and Postgres."""

from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Dialect, Double, Text, TypeDecorator
from sqlalchemy.ext.compiler import compiles
from sqlalchemy.sql.functions import FunctionElement

#: The largest id that Postgres's integer holds.
MAX_ID = 2**31 - 1


def storable(text: str) -> str:
    """Replace what Postgres cannot hold: NUL, and the surrogates of an undecodable name."""
    return text.replace("\0", "\ufffd").encode("utf-8", "replace").decode()


class StorableText(TypeDecorator[str]):
    """Text that accepts any Python string."""

    impl = Text
    cache_ok = True

    def process_bind_param(self, value: str | None, dialect: Dialect) -> str | None:
        return value and storable(value)


class database_now(FunctionElement[float]):
    """Seconds since 1970 on the database's clock, the one clock that all workers share."""

    type = Double()
    inherit_cache = True


@compiles(database_now, "sqlite")
def _sqlite_now(*_: Any, **__: Any) -> str:
    return "((julianday('now') - 2440587.5) * 86400.0)"


@compiles(database_now, "postgresql")
def _postgres_now(*_: Any, **__: Any) -> str:
    return "date_part('epoch', statement_timestamp())"


class json_pairs(FunctionElement[Any]):
    """A JSON object as a table with the text columns ``key`` and ``value``."""

    name = "json_pairs"
    inherit_cache = True


@compiles(json_pairs)
def _json_pairs(element: json_pairs, compiler: Any, **options: Any) -> str:
    function = "json_each_text" if compiler.dialect.name == "postgresql" else "json_each"
    return f"{function}({compiler.process(element.clauses, **options)})"


def in_utc(moment: datetime) -> datetime:
    """Return a stored time in UTC. SQLite gives it without its zone, which is UTC."""
    return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)


def iso_time(moment: datetime | None) -> str | None:
    """Format a stored time in ISO 8601, to the second."""
    return None if moment is None else in_utc(moment).isoformat(timespec="seconds")

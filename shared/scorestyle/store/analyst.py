"""The Postgres role through which analysts read the views, and nothing else."""

from collections.abc import Sequence
from typing import Any

from sqlalchemy import Connection, select, text

from scorestyle.errors import UsageError
from scorestyle.store.schema.scores import extract_layouts

#: The views that migrations make. Each family of features adds one.
VIEWS = ("scores", "features", "labels", "duplicates", "failures", "jobs", "models")


def view_names(connection: Connection) -> list[str]:
    """Return all the views that users may query."""
    layouts = connection.execute(select(extract_layouts).order_by(extract_layouts.c.name))
    return [*VIEWS, *(f"features_{layout.name}" for layout in layouts if layout.features)]


def grant_analyst(connection: Connection, password: str) -> None:
    """Create or update the role ``analyst``."""
    if connection.dialect.name != "postgresql":
        raise UsageError("SCORESTYLE_ANALYST_PASSWORD needs Postgres; SQLite has no roles")
    from psycopg2.extensions import encrypt_password

    driver: Any = connection.connection.driver_connection
    exists = connection.scalar(text("SELECT true FROM pg_roles WHERE rolname = 'analyst'"))
    # Hashed here, so that the password cannot reach the server's log.
    hashed = encrypt_password(password, "analyst", driver, "scram-sha-256")
    verb = "ALTER" if exists else "CREATE"
    connection.exec_driver_sql(f"{verb} ROLE analyst LOGIN PASSWORD %s", (hashed,))
    _grant(connection, view_names(connection))


def share_views(connection: Connection, views: Sequence[str]) -> None:
    """Let the analyst read new views, if this library has granted that role its scores."""
    granted = "SELECT has_table_privilege(oid, 'scores', 'SELECT') FROM pg_roles WHERE rolname = :r"
    is_postgres = connection.dialect.name == "postgresql"
    if views and is_postgres and connection.scalar(text(granted), {"r": "analyst"}):
        _grant(connection, views)


def _grant(connection: Connection, views: Sequence[str]) -> None:
    connection.exec_driver_sql(f"GRANT SELECT ON {', '.join(views)} TO analyst")

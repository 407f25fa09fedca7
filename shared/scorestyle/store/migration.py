"""Bringing a database's schema up to date. Importing this does not load SQLAlchemy."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from typing import TYPE_CHECKING

from scorestyle.errors import UsageError

if TYPE_CHECKING:
    from alembic.config import Config
    from sqlalchemy import Connection

#: The newest migration. Knowing it here spares every command the import of Alembic.
SCHEMA_REVISION = "0004"


def alembic_config(connection: "Connection") -> "Config":
    """Return the configuration for Alembic's commands on this connection."""
    from alembic.config import Config

    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", "scorestyle_migrations:.")
    return config


def migrate(begin: Callable[[str], AbstractContextManager["Connection"]]) -> None:
    """Upgrade in one transaction, while any other process that would do so waits."""
    with begin("BEGIN") as connection:
        revision = _revision(connection)
    if revision == SCHEMA_REVISION:
        return
    if revision > SCHEMA_REVISION:
        raise UsageError("the database was written by a newer scorestyle; upgrade this one")
    from alembic import command

    with begin("BEGIN IMMEDIATE") as connection:
        command.upgrade(alembic_config(connection), "head")
        _complete_upgrade(connection)


def _complete_upgrade(connection: "Connection") -> None:
    """Do what follows from today's code, and so has no place in any one migration."""
    from scorestyle.extraction import registry
    from scorestyle.store.analyst import share_views, view_names
    from scorestyle.store.entries import fill_derived_columns
    from scorestyle.store.extracts import apply_layouts, layout_of

    fill_derived_columns(connection)
    names = (*registry.built_in_names(), *registry.group_names())
    apply_layouts(connection, map(layout_of, names))
    share_views(connection, view_names(connection))


def _revision(connection: "Connection") -> str:
    from sqlalchemy import inspect, text

    if not inspect(connection).has_table("scorestyle_version"):
        return ""
    return connection.scalar(text("SELECT version_num FROM scorestyle_version")) or ""

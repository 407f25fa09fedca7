"""Runs migrations in the transaction of the connection that the store hands over."""

from alembic import context

from scorestyle.store.database import serialize
from scorestyle.store.extracts import TABLE_PREFIX
from scorestyle.store.schema import metadata

connection = context.config.attributes["connection"]
serialize(connection, "migration")
context.configure(
    connection=connection,
    target_metadata=metadata,
    version_table="scorestyle_version",
    transactional_ddl=True,
    # The families' tables follow the registry, not the migrations.
    include_name=lambda name, kind, _: not (kind == "table" and str(name).startswith(TABLE_PREFIX)),
)
with context.begin_transaction():
    context.run_migrations()

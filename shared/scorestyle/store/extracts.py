"""The table of each feature family and array group, and each family's view.

They are made when first needed, from the registry, so a new family needs no migration. A row
holds a content's values twice: packed, for fast loading, and a column each, for SQL.
"""

import zlib
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cache, cached_property

import numpy as np
from sqlalchemy import (
    Column,
    Connection,
    Double,
    Integer,
    LargeBinary,
    MetaData,
    String,
    Table,
    func,
    select,
    update,
)

from scorestyle.extraction import registry
from scorestyle.extraction.feature import Family, Group
from scorestyle.store.analyst import share_views
from scorestyle.store.bulk import insert_columns
from scorestyle.store.database import serialize, upsert
from scorestyle.store.schema.scores import extract_layouts, extract_states

TABLE_PREFIX = "extracted_"
#: How a family's values are packed.
VALUE_DTYPE = np.dtype("<f8")


@dataclass(frozen=True)
class Layout:
    """A family or group as its table and view know it."""

    name: str
    version: int
    #: A family's features. A group has none.
    features: tuple[str, ...]

    @cached_property
    def tag(self) -> str:
        """Text that differs for any other version or features, and is part of no other tag."""
        return f"<{self.name} {self.version} {zlib.crc32(' '.join(self.features).encode()):x}>"

    @property
    def table(self) -> Table:
        """Its columns are ``sha256``, ``version``, ``data``, and ``v1`` onward for features."""
        return _table(self.name, len(self.features))


def layout_of(name: str) -> Layout:
    """Return a family or group as this process defines it."""
    return _layout(registry.lookup(name))


def stored_layouts(connection: Connection) -> dict[str, Layout]:
    """Return all that have a table, whether or not this process knows them."""
    rows = connection.execute(select(extract_layouts))
    return {name: Layout(name, version, tuple(features)) for name, version, features in rows}


def layouts_to_apply(connection: Connection, layouts: Iterable[Layout]) -> list[Layout]:
    """Return those whose table or view is missing, or was made for another definition."""
    stored = stored_layouts(connection)
    return [layout for layout in layouts if stored.get(layout.name) != layout]


def apply_layouts(connection: Connection, layouts: Iterable[Layout]) -> None:
    """Create or renew tables and views as needed. Call it before the transaction's other writes."""
    if not (layouts := layouts_to_apply(connection, layouts)):
        return
    serialize(connection, "layouts")
    stored = stored_layouts(connection)
    for layout in layouts:
        earlier = stored.get(layout.name)
        if earlier and earlier.features != layout.features:
            drop_storage(connection, earlier)
        layout.table.create(connection, checkfirst=True)
        if connection.dialect.name == "postgresql":
            _tune_storage(connection, layout.table)
        if layout.features:
            _create_view(connection, layout)
    upsert(connection, extract_layouts, [asdict(layout) for layout in layouts], replace=True)
    share_views(connection, [f"features_{layout.name}" for layout in layouts if layout.features])


def drop_storage(connection: Connection, layout: Layout) -> None:
    """Drop the table and the view, and note that no content has them."""
    connection.exec_driver_sql(f"DROP VIEW IF EXISTS features_{layout.name}")
    layout.table.drop(connection)
    opening = f"<{layout.name} "
    has_tag = extract_states.c.tags.contains(opening, autoescape=True)
    for tags in connection.scalars(select(extract_states.c.tags).where(has_tag).distinct()).all():
        without = func.replace(extract_states.c.tags, split_tags(tags)[layout.name], "")
        connection.execute(update(extract_states).filter_by(tags=tags).values(tags=without))


def split_tags(tags: str) -> dict[str, str]:
    """Return each of the joined tags by its name.

    Examples
    --------
    >>> split_tags("<pitch 1 a3><tokens 2 0>")
    {'pitch': '<pitch 1 a3>', 'tokens': '<tokens 2 0>'}
    """
    return {tag[1:].partition(" ")[0]: f"{tag}>" for tag in tags.split(">")[:-1]}


def insert_extracts(
    connection: Connection,
    layout: Layout,
    hashes: Sequence[str],
    packed: Sequence[bytes],
    versions: Sequence[int] = (),
) -> None:
    """Store the packed values or arrays of contents that have no row in the layout's table.

    Each is of the layout's version, unless ``versions`` gives them.
    """
    values = None
    if layout.features:
        values = np.frombuffer(b"".join(packed), VALUE_DTYPE)
        values = values.reshape(len(packed), len(layout.features))
    columns = [hashes, versions or [layout.version] * len(hashes), packed]
    insert_columns(connection, layout.table, columns, values)


def _tune_storage(connection: Connection, table: Table) -> None:
    """Spare Postgres work that gains nothing: compressing data, and statistics of each feature."""
    changes = ["SET (toast_tuple_target = 8160)", "ALTER data SET STORAGE EXTERNAL"]
    changes += [f"ALTER {name} SET STATISTICS 0" for name in table.c.keys()[2:]]
    connection.exec_driver_sql(f"ALTER TABLE {table.name} {', '.join(changes)}")


def _create_view(connection: Connection, layout: Layout) -> None:
    view = f"features_{layout.name}"
    columns = ", ".join(f'x.v{at} AS "{name}"' for at, name in enumerate(layout.features, 1))
    query = (
        f"SELECT e.id AS score_id, {columns} FROM entries e JOIN {layout.table.name} x"
        f" ON x.sha256 = e.sha256 WHERE x.version = {layout.version}"
    )
    if connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"DROP VIEW IF EXISTS {view}")
        connection.exec_driver_sql(f"CREATE VIEW {view} AS {query}")
    else:  # keeps the grants, and the views that users have laid over it
        connection.exec_driver_sql(f"CREATE OR REPLACE VIEW {view} AS {query}")


@cache
def _layout(entry: Family | Group) -> Layout:
    return Layout(entry.name, entry.version, getattr(entry, "names", ()))


@cache
def _table(name: str, width: int) -> Table:
    return Table(
        f"{TABLE_PREFIX}{name}",
        MetaData(),
        Column("sha256", String(64), primary_key=True),
        Column("version", Integer, nullable=False),
        Column("data", LargeBinary, nullable=False),
        *(Column(f"v{at + 1}", Double) for at in range(width)),
    )

"""Letting the database pick out the scores whose melodies may hold a motif."""

from collections.abc import Generator

from sqlalchemy import ColumnElement, Connection, LargeBinary, Row, func, literal, or_, select, true

from scorestyle.extraction.motifs import Motif
from scorestyle.store.conditions import selection_conditions
from scorestyle.store.extracts import layout_of
from scorestyle.store.schema.scores import entries
from scorestyle.store.selection import Selection

_ROWS_AT_ONCE = 100


def melodies_holding(connection: Connection, motif: Motif, selection: Selection) -> Generator[Row]:
    """Yield, by id, the scores that have the motif's bytes somewhere.

    A row has ``id``, ``path``, ``name`` and ``composer``, and then the stored bytes of the groups
    ``melody_codes`` and ``melody_places``.
    """
    layout = layout_of("melody_codes")
    codes, places = layout.table.c, layout_of("melody_places").table.c
    its_places = select(places.data).where(places.sha256 == entries.c.sha256).scalar_subquery()

    def holds(part: bytes) -> ColumnElement[bool]:
        sought = literal(part, LargeBinary)
        if connection.dialect.name == "sqlite":
            return func.instr(codes.data, sought) > 0
        return func.pg_catalog.position(codes.data, sought) > 0

    query = (
        select(*entries.c["id", "path", "name", "composer"], codes.data, its_places)
        .join_from(entries, layout.table, codes.sha256 == entries.c.sha256)
        .where(codes.version == layout.version, *selection_conditions(connection, selection))
        .where(holds(motif.steps), or_(*map(holds, motif.rhythms)) if motif.rhythms else true())
        .order_by(entries.c.id)
    )
    with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        yield from rows

"""Letting the database pick out the scores whose melodies may hold a motif."""

from collections.abc import Generator

import safetensors.numpy
from sqlalchemy import ColumnElement, Connection, LargeBinary, Row, func, literal, or_, select, true

from scorestyle.extraction.feature import Arrays
from scorestyle.extraction.motifs import Motif
from scorestyle.store.conditions import selection_conditions
from scorestyle.store.extracts import layout_of
from scorestyle.store.schema.scores import entries
from scorestyle.store.selection import Selection

_ROWS_AT_ONCE = 200


def melodies_holding(
    connection: Connection, motif: Motif, selection: Selection
) -> Generator[tuple[Row, Arrays]]:
    """Yield, by id, the scores that have the motif's bytes somewhere, with their melodies.

    A row has ``id``, ``sha256``, ``path``, ``name`` and ``composer``.
    """
    layout = layout_of("melody_codes")
    codes = layout.table.c

    def holds(part: bytes) -> ColumnElement[bool]:
        sought = literal(part, LargeBinary)
        if connection.dialect.name == "sqlite":
            return func.instr(codes.data, sought) > 0
        return func.pg_catalog.position(codes.data, sought) > 0

    query = (
        select(*entries.c["id", "sha256", "path", "name", "composer"], codes.data)
        .join_from(entries, layout.table, codes.sha256 == entries.c.sha256)
        .where(codes.version == layout.version, *selection_conditions(connection, selection))
        .where(holds(motif.steps), or_(*map(holds, motif.rhythms)) if motif.rhythms else true())
        .order_by(entries.c.id)
    )
    with connection.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)) as rows:
        for row in rows:
            yield row, safetensors.numpy.load(bytes(row.data))

"""The whole library as one file that either database can take.

The file is a zip archive. ``manifest.json`` gives the schema's revision, the families' layouts
and each table's last id. Each table is an Arrow stream, with JSON and times as text.
"""

import json
import re
import struct
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from datetime import datetime
from typing import IO, Any

import pyarrow as pa
from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Connection,
    DateTime,
    Double,
    Integer,
    LargeBinary,
    Table,
    Text,
    cast,
    delete,
    func,
    select,
    text,
)
from sqlalchemy.exc import DataError, IntegrityError

from scorestyle.errors import ScorestyleError
from scorestyle.score.limits import MIB
from scorestyle.store.bulk import insert_columns
from scorestyle.store.columns import in_utc
from scorestyle.store.database import upsert
from scorestyle.store.extracts import Layout, apply_layouts, insert_extracts, stored_layouts
from scorestyle.store.migration import SCHEMA_REVISION
from scorestyle.store.schema import metadata
from scorestyle.store.schema.jobs import revoked_sessions
from scorestyle.store.schema.scores import extract_layouts

_MANIFEST, _FORMAT = "manifest.json", "scorestyle backup"
_BATCH_BYTES, _BATCH_ROWS = 16 * MIB, 1000
_ARROW_TYPES = {
    Boolean: pa.bool_(),
    Integer: pa.int64(),
    Double: pa.float64(),
    LargeBinary: pa.large_binary(),
}
#: A family's columns follow from its packed values.
_EXTRACT_COLUMNS = ("sha256", "version", "data")
_SQL_NAME = re.compile(r"[a-z][a-z0-9_]*")
#: What a file that is cut short or altered can raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, pa.ArrowException, DataError, IntegrityError),
    *(KeyError, TypeError, ValueError, struct.error),
)


def write_backup(connection: Connection, stream: IO[bytes]) -> None:
    """Write every table, a batch of rows at a time. The connection must hold a snapshot."""
    layouts = stored_layouts(connection).values()
    manifest = {
        "format": _FORMAT,
        "schema": SCHEMA_REVISION,
        "layouts": [asdict(layout) for layout in layouts],
        "last_ids": {table.name: _last_id(connection, table) for table in _numbered_tables()},
    }
    with zipfile.ZipFile(stream, "w") as archive:
        archive.writestr(_MANIFEST, json.dumps(manifest))
        for table in _tables():
            _write_table(connection, archive, list(table.c))
        for layout in layouts:
            _write_table(connection, archive, list(layout.table.c[_EXTRACT_COLUMNS]))


def load_backup(connection: Connection, stream: IO[bytes], name: str) -> None:
    """Replace all that the database holds. After an error, the transaction must be rolled back."""
    try:
        with zipfile.ZipFile(stream) as archive:
            manifest = json.loads(archive.read(_MANIFEST))
            if manifest["format"] == _FORMAT and manifest["schema"] != SCHEMA_REVISION:
                raise ScorestyleError(f"{name}: a newer scorestyle wrote it; upgrade this one")
            if manifest["format"] != _FORMAT or archive.testzip():
                raise zipfile.BadZipFile
            _load(connection, archive, manifest)
    except _DAMAGE:
        raise ScorestyleError(
            f"{name}: this is not a file of `scorestyle backup`, or it is damaged or cut short; "
            "the library is unchanged"
        ) from None


def _load(connection: Connection, archive: zipfile.ZipFile, manifest: dict[str, Any]) -> None:
    layouts = [_checked_layout(**fields) for fields in manifest["layouts"]]
    for layout in stored_layouts(connection).values():
        connection.execute(delete(layout.table))
    for table in reversed(_tables()):
        if table is not revoked_sessions:  # whoever signed out stays so
            connection.execute(delete(table))
    apply_layouts(connection, layouts)
    for table in _tables():
        for columns in _read_table(archive, list(table.c)):
            if table is revoked_sessions:
                rows = [{"id": key, "expires_at": at} for key, at in zip(*columns, strict=True)]
                upsert(connection, table, rows, replace=False)
            else:
                insert_columns(connection, table, columns)
    for layout in layouts:
        for hashes, versions, data in _read_table(archive, list(layout.table.c[_EXTRACT_COLUMNS])):
            insert_extracts(connection, layout, hashes, data, versions)
    for table in _numbered_tables():
        _continue_ids(connection, table, int(manifest["last_ids"][table.name]))
    if connection.dialect.name == "postgresql":  # or it would plan for empty tables for a while
        names = [table.name for table in (*_tables(), *(layout.table for layout in layouts))]
        connection.exec_driver_sql(f"ANALYZE {', '.join(names)}")


def _checked_layout(name: str, version: int, features: list[str]) -> Layout:
    """These names become part of SQL statements."""
    if not all(map(_SQL_NAME.fullmatch, [name, *features])):
        raise ValueError(name)
    return Layout(name, int(version), tuple(features))


def _tables() -> list[Table]:
    """Each comes after those that it refers to. The layouts are in the manifest."""
    return [table for table in metadata.sorted_tables if table is not extract_layouts]


def _write_table(connection: Connection, archive: zipfile.ZipFile, columns: list[Column]) -> None:
    schema = _arrow_schema(columns)
    query = select(*(cast(c, Text) if isinstance(c.type, JSON) else c for c in columns))
    query = query.execution_options(yield_per=_batch_rows(connection, columns))
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with (
        archive.open(f"{columns[0].table.name}.arrows", "w", force_zip64=True) as member,
        pa.ipc.new_stream(member, schema, options=options) as writer,
    ):
        for rows in connection.execute(query).partitions():
            arrays = list(map(_as_saved, columns, zip(*rows, strict=True)))
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def _read_table(archive: zipfile.ZipFile, columns: list[Column]) -> Iterator[list[Sequence]]:
    """Yield each batch as a list of columns."""
    schema = _arrow_schema(columns)
    with archive.open(f"{columns[0].table.name}.arrows") as member:
        for batch in pa.ipc.open_stream(member):
            batch.validate(full=True)
            if batch.schema != schema:
                raise ValueError(batch.schema)
            yield [_as_loaded(column, batch[column.name].to_pylist()) for column in columns]


def _batch_rows(connection: Connection, columns: Sequence[Column]) -> int:
    """Take fewer rows at once from a table that holds large files."""
    blobs = [column for column in columns if isinstance(column.type, LargeBinary)]
    largest = sum(connection.scalar(select(func.max(func.length(blob)))) or 0 for blob in blobs)
    return max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(largest, 1)))


def _arrow_schema(columns: Sequence[Column]) -> pa.Schema:
    def arrow_type(column: Column) -> pa.DataType:
        kinds = (arrow for kind, arrow in _ARROW_TYPES.items() if isinstance(column.type, kind))
        return next(kinds, pa.large_string())

    return pa.schema([(column.name, arrow_type(column)) for column in columns])


def _as_saved(column: Column, values: Sequence) -> Sequence:
    if isinstance(column.type, DateTime):
        return [moment and in_utc(moment).isoformat() for moment in values]
    return values


def _as_loaded(column: Column, values: Sequence) -> Sequence:
    if isinstance(column.type, DateTime):
        return [cell and in_utc(datetime.fromisoformat(cell)) for cell in values]
    if isinstance(column.type, JSON):  # SQLite would store any text
        for cell in set(values) - {None}:
            json.loads(cell)
    return values


def _numbered_tables() -> list[Table]:
    return [table for table in _tables() if table.dialect_options["sqlite"]["autoincrement"]]


def _last_id(connection: Connection, table: Table) -> int:
    """Return the last id given out, whose row may since have been removed."""
    if connection.dialect.name == "sqlite":
        query = "SELECT seq FROM sqlite_sequence WHERE name = :table"
    else:
        query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(:table, 'id')::regclass)"
    return connection.scalar(text(query), {"table": table.name}) or 0


def _continue_ids(connection: Connection, table: Table, last_id: int) -> None:
    """Let no id come to mean another row."""
    values = {"table": table.name, "id": max(last_id, _last_id(connection, table))}
    if connection.dialect.name == "sqlite":
        connection.execute(text("DELETE FROM sqlite_sequence WHERE name = :table"), values)
        connection.execute(text("INSERT INTO sqlite_sequence VALUES (:table, :id)"), values)
    elif values["id"]:
        connection.execute(text("SELECT setval(pg_get_serial_sequence(:table, 'id'), :id)"), values)

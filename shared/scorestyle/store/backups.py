"""The whole library as one file that either database can take.

The file is a zip archive. ``manifest.json`` gives the schema's revision, the families' layouts
and each table's last id. Each table is an Arrow stream, with JSON and times as text.
"""

import json
import re
import zipfile
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, replace
from datetime import UTC, datetime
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
    delete,
    func,
    select,
    text,
)
from sqlalchemy.exc import DataError, IntegrityError

from scorestyle.errors import ScorestyleError
from scorestyle.score.limits import MIB
from scorestyle.store.database import upsert
from scorestyle.store.extracts import Layout, apply_layouts, stored_layouts, write_extracts
from scorestyle.store.migration import SCHEMA_REVISION
from scorestyle.store.schema import metadata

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
#: The manifest holds the layouts; and whoever signed out stays so.
_LAYOUTS, _NEVER_EMPTIED = "extract_layouts", "revoked_sessions"
#: What a file that is cut short or altered can raise.
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, pa.ArrowException, DataError, IntegrityError),
    *(KeyError, TypeError, ValueError),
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
        if table.name != _NEVER_EMPTIED:
            connection.execute(delete(table))
    apply_layouts(connection, layouts)
    for table in _tables():
        for rows in _read_table(archive, list(table.c)):
            upsert(connection, table, rows, replace=False)
    for layout in layouts:
        for rows in _read_table(archive, list(layout.table.c[_EXTRACT_COLUMNS])):
            by_version: defaultdict[int, dict[str, bytes]] = defaultdict(dict)
            for row in rows:
                by_version[int(row["version"])][row["sha256"]] = row["data"]
            for version, packed in by_version.items():
                write_extracts(connection, replace(layout, version=version), packed)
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
    """Each comes after those that it refers to."""
    return [table for table in metadata.sorted_tables if table.name != _LAYOUTS]


def _write_table(connection: Connection, archive: zipfile.ZipFile, columns: list[Column]) -> None:
    schema = pa.schema([(column.name, _arrow_type(column)) for column in columns])
    query = select(*columns).execution_options(yield_per=_batch_rows(connection, columns))
    options = pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    with (
        archive.open(f"{columns[0].table.name}.arrows", "w", force_zip64=True) as member,
        pa.ipc.new_stream(member, schema, options=options) as writer,
    ):
        for rows in connection.execute(query).partitions():
            cells = zip(columns, zip(*rows, strict=True), strict=True)
            arrays = [_converted(_conversions(column)[0], values) for column, values in cells]
            writer.write_batch(pa.record_batch(arrays, schema=schema))


def _read_table(archive: zipfile.ZipFile, columns: list[Column]) -> Iterator[list[dict]]:
    names = [column.name for column in columns]
    with archive.open(f"{columns[0].table.name}.arrows") as member:
        for batch in pa.ipc.open_stream(member):
            batch.validate(full=True)
            cells = [_converted(_conversions(c)[1], batch[c.name].to_pylist()) for c in columns]
            yield [dict(zip(names, row, strict=True)) for row in zip(*cells, strict=True)]


def _batch_rows(connection: Connection, columns: Sequence[Column]) -> int:
    """Take fewer rows at once from a table that holds large files."""
    blobs = [column for column in columns if isinstance(column.type, LargeBinary)]
    largest = sum(connection.scalar(select(func.max(func.length(blob)))) or 0 for blob in blobs)
    return max(1, min(_BATCH_ROWS, _BATCH_BYTES // max(largest, 1)))


def _arrow_type(column: Column) -> pa.DataType:
    kinds = (arrow for kind, arrow in _ARROW_TYPES.items() if isinstance(column.type, kind))
    return next(kinds, pa.large_string())


def _conversions(column: Column) -> tuple[Callable | None, Callable | None]:
    """Return how a column's values are written as text and read back, if they are."""
    if isinstance(column.type, JSON):
        return json.dumps, json.loads
    if isinstance(column.type, DateTime):
        return _utc_text, datetime.fromisoformat
    return None, None


def _converted(convert: Callable | None, values: Sequence) -> Sequence:
    return [None if value is None else convert(value) for value in values] if convert else values


def _utc_text(moment: datetime) -> str:
    """SQLite keeps no zone, and its times are UTC."""
    return (moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)).isoformat()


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

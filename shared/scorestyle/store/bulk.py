"""Inserting many rows at the driver's own speed: ``executemany`` on SQLite, ``COPY`` on Postgres.

SQLAlchemy would spend longer on a score's thousand values than the database does, and Postgres
would have to parse them, and each file's bytes, from text.
"""

import io
import struct
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Connection,
    DateTime,
    Double,
    Integer,
    LargeBinary,
    Table,
)

# Postgres's binary format: each row is its number of cells, and each cell its size and its bytes.
_HEADER, _TRAILER = b"PGCOPY\n\xff\r\n\0" + bytes(8), b"\xff\xff"
_SIZE = struct.Struct(">i").pack
_NULL = _SIZE(-1)
_FLOAT_CELL = np.dtype([("size", ">i4"), ("value", ">f8")])
_EPOCH = datetime(2000, 1, 1, tzinfo=UTC)
#: The first type that fits a column counts. All others are sent as text.
_ENCODERS: dict[type, Callable[[Any], bytes]] = {
    LargeBinary: bytes,
    Boolean: struct.Struct("?").pack,
    BigInteger: struct.Struct(">q").pack,
    Integer: _SIZE,
    Double: struct.Struct(">d").pack,
    DateTime: lambda moment: struct.pack(">q", (moment - _EPOCH) // timedelta(microseconds=1)),
}


def insert_columns(
    connection: Connection,
    table: Table,
    columns: Sequence[Sequence[Any]],
    floats: NDArray[np.float64] | None = None,
) -> None:
    """Insert rows whose keys are new.

    Parameters
    ----------
    connection, table
        Where they go.
    columns
        The values of the table's columns, in its order. JSON is given as text, and times in UTC.
    floats
        A matrix of the table's remaining columns, in which NaN stands for NULL.
    """
    if not (count := len(columns[0])):
        return
    floats = np.empty((count, 0)) if floats is None else floats
    names = table.c.keys()
    target = f"""{table.name} ("{'", "'.join(names)}")"""
    given = zip(table.c, columns, strict=False)
    if connection.dialect.name == "sqlite":  # which itself stores NaN as NULL
        values = [_for_sqlite(column, values) for column, values in given] + floats.T.tolist()
        statement = f"INSERT INTO {target} VALUES ({', '.join('?' * len(names))})"
        connection.exec_driver_sql(statement, list(zip(*values, strict=True)))
        return
    cells = [_cells(column, values) for column, values in given]
    rows = zip([struct.pack(">h", len(names))] * count, *cells, _float_cells(floats), strict=True)
    stream = io.BytesIO(b"".join([_HEADER, *chain.from_iterable(rows), _TRAILER]))
    statement = f"COPY {target} FROM STDIN (FORMAT binary)"
    connection.exec_driver_sql(statement, execution_options={"copy_from": stream})


def _for_sqlite(column: Column, values: Sequence[Any]) -> Sequence[Any]:
    if isinstance(column.type, DateTime):  # as SQLAlchemy writes them
        return [moment and f"{moment:%Y-%m-%d %H:%M:%S.%f}" for moment in values]
    return values


def _cells(column: Column, values: Sequence[Any]) -> list[bytes]:
    fitting = (encode for kind, encode in _ENCODERS.items() if isinstance(column.type, kind))
    encode = next(fitting, str.encode)
    return [_NULL if v is None else _SIZE(len(data := encode(v))) + data for v in values]


def _float_cells(floats: NDArray[np.float64]) -> list[bytes]:
    """Return each row's cells, end to end."""
    is_null = np.isnan(floats)
    cells = np.empty(floats.shape, _FLOAT_CELL)
    cells["size"], cells["value"] = np.where(is_null, -1, 8), floats
    is_sent = np.ones((*floats.shape, _FLOAT_CELL.itemsize), bool)
    is_sent[is_null, 4:] = False  # a NULL has only its size
    rows = cells.view(np.uint8).reshape(is_sent.shape)
    return [row[sent].tobytes() for row, sent in zip(rows, is_sent, strict=True)]

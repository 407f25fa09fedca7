"""Score bytes, compressed and kept once per hash."""

from collections.abc import Collection, Mapping

import zstandard
from sqlalchemy import Connection, select

from scorestyle.store.database import upsert
from scorestyle.store.schema.scores import contents


def known_contents(connection: Connection, hashes: Collection[str]) -> set[str]:
    """Return those of the hashes whose bytes are stored."""
    return set(connection.scalars(select(contents.c.sha256).where(contents.c.sha256.in_(hashes))))


def compress_contents(files: Mapping[str, bytes]) -> list[dict]:
    """Return the rows for :func:`save_contents`; slow, so do it outside a transaction."""
    compressor = zstandard.ZstdCompressor()
    return [{"sha256": sha256, "data": compressor.compress(data)} for sha256, data in files.items()]


def save_contents(connection: Connection, rows: list[dict]) -> None:
    """Store the contents that are new."""
    upsert(connection, contents, rows, replace=False)


def load_contents(connection: Connection, hashes: Collection[str]) -> dict[str, bytes]:
    """Return the original bytes by hash."""
    rows = connection.execute(select(contents).where(contents.c.sha256.in_(hashes)))
    return {row.sha256: zstandard.decompress(row.data) for row in rows}

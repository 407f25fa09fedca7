"""Score bytes, compressed and kept once per hash."""

from collections.abc import Collection, Mapping

from sqlalchemy import Connection, bindparam, func, select

from scorestyle.sources.found import ScoreFile
from scorestyle.store.bulk import insert_columns
from scorestyle.store.compression import compress, decompress
from scorestyle.store.database import Database, serialize
from scorestyle.store.schema.scores import contents, profiles

_IS_SOUGHT = contents.c.sha256.in_(bindparam("hashes"))
_SIZES = select(contents.c.sha256, func.length(contents.c.data)).where(_IS_SOUGHT)
_DATA = select(contents).where(_IS_SOUGHT)


def stored_sizes(connection: Connection, hashes: Collection[str]) -> dict[str, int]:
    """Return the compressed size in bytes of each of these contents that is stored."""
    return dict(connection.execute(_SIZES, {"hashes": list(hashes)}).all())


def save_contents(database: Database, files: Mapping[str, bytes]) -> dict[str, int]:
    """Store the new ones among files given by hash, and return the compressed sizes of all."""
    with database.read() as connection:
        sizes = stored_sizes(connection, files)
    if new := {sha256: compress(files[sha256]) for sha256 in files.keys() - sizes}:
        with database.write() as connection:
            serialize(connection, "contents")
            hashes = sorted(new.keys() - stored_sizes(connection, new))
            insert_columns(connection, contents, [hashes, [new[sha256] for sha256 in hashes]])
    return sizes | {sha256: len(data) for sha256, data in new.items()}


def load_compressed(connection: Connection, hashes: Collection[str]) -> dict[str, bytes]:
    """Return the stored bytes by hash, still compressed."""
    return dict(connection.execute(_DATA, {"hashes": list(hashes)}).all())


def load_contents(connection: Connection, hashes: Collection[str]) -> dict[str, bytes]:
    """Return the original bytes by hash."""
    return {key: decompress(data) for key, data in load_compressed(connection, hashes).items()}


def stored_file(connection: Connection, sha256: str) -> ScoreFile:
    """Return a stored score's bytes, under the name by which they were read."""
    name = connection.execute(select(profiles.c.file_name).filter_by(sha256=sha256)).scalar_one()
    return ScoreFile(name, load_contents(connection, [sha256])[sha256])

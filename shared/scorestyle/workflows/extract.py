"""Reading stored files, and storing the features that they lack."""

import gc
import logging
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from sqlalchemy import Connection, update

from scorestyle.errors import ScoreError, ScorestyleError
from scorestyle.extraction import extract_profile, registry
from scorestyle.extraction.texture import Texture
from scorestyle.labels.instrumentation import instrumentation_of
from scorestyle.reading import READER_VERSION, read_score
from scorestyle.score.tables import Score
from scorestyle.store.columns import database_now
from scorestyle.store.compression import decompress
from scorestyle.store.contents import load_compressed, stored_sizes
from scorestyle.store.database import Database, chunks
from scorestyle.store.entries import load_entries, lock_entries, save_entries
from scorestyle.store.extracts import apply_layouts, layout_of, layouts_to_apply
from scorestyle.store.linking import link_duplicates, unlink
from scorestyle.store.profiles import pack_extracts
from scorestyle.store.readings import (
    Reading,
    describe_contents,
    missing_extracts,
    outdated_files,
    save_readings,
)
from scorestyle.store.schema.scores import entries

logger = logging.getLogger(__name__)

_FILES_PER_TRANSACTION = 50
_NOTES_AT_ONCE = 30_000


class _Parsed(NamedTuple):
    """A content that was read under a name, and the families and groups that it lacks."""

    sha256: str
    name: str
    score: Score
    wanted: list[str]


def extract_contents(
    database: Database, files: Sequence[tuple[str, str]], also: Iterable[str] = ()
) -> list[str | None]:
    """Extract and store whatever these stored files lack. Doing so twice changes nothing.

    Parameters
    ----------
    database
        The library.
    files
        Each content's hash, and the name whose suffix chooses its reader. A content that fails
        under one name is tried under its others.
    also
        Groups to extract beside all that ingestion stores.

    Returns
    -------
    list
        For each file None, or why it failed.
    """
    with database.read() as connection:
        wanted = [*registry.ingested_names(), *also]
        missing = missing_extracts(connection, {sha256 for sha256, _ in files}, wanted)
        known = describe_contents(connection, missing)
        compressed = load_compressed(connection, missing)
    reasons: list[str | None] = [None] * len(files)

    def parsed() -> Iterator[_Parsed]:
        unread = dict(missing)
        for at, (sha256, name) in enumerate(files):
            if sha256 in unread:
                name = known[sha256].file_name if sha256 in known else name
                try:
                    score = _parse(compressed.get(sha256), name, unread[sha256])
                except Exception as error:
                    reasons[at] = _reason(error, name)
                else:
                    yield _Parsed(sha256, name, score, unread.pop(sha256))

    failures: dict[str, str] = {}
    readings = [each for some in _together(parsed()) for each in _try_extract(some, failures)]
    if readings:
        with database.write() as connection:
            _save(connection, readings, known)
    return [reason or failures.get(file[0]) for reason, file in zip(reasons, files, strict=True)]


def extract_missing(database: Database, also: Collection[str] = ()) -> None:
    """Bring every stored score up to date in this process, with its own families and ``also``.

    A score that fails stays as it is.
    """
    with database.read() as connection:
        files = outdated_files(connection, [*registry.ingested_names(), *also])
    for chunk in chunks(files, _FILES_PER_TRANSACTION):
        extract_contents(database, chunk, also)
    if files:
        link_duplicates(database)


def outdated_contents(connection: Connection) -> list[tuple[str, str]]:
    """Return the hash and name of each stored score that a newer reader or family has to see."""
    return outdated_files(connection, registry.ingested_names())


def load_extractors() -> None:
    """Import all families before the first score waits for them, and before any fork.

    The garbage collector is told to pass over all that is loaded, which stays until the end.
    """
    for name in registry.ingested_names():
        _ = layout_of(name).table
    gc.freeze()


def extraction_key() -> str:
    """Return a short text that changes with the readers, and with any family or group."""
    tags = "".join(layout_of(name).tag for name in registry.ingested_names())
    return f"{READER_VERSION}-{zlib.crc32(tags.encode()):08x}"


def create_views(database: Database) -> None:
    """Give every family that this process knows its view, even before any score has it."""
    layouts = [layout_of(name) for name in registry.ingested_names()]
    with database.read() as connection:
        layouts = layouts_to_apply(connection, layouts)
    if layouts:
        with database.write() as connection:
            apply_layouts(connection, layouts)


def _parse(compressed: bytes | None, name: str, wanted: Sequence[str]) -> Score:
    if compressed is None:
        raise ScoreError("it was removed from the library meanwhile; ingest it again")
    return read_score(decompress(compressed), name, marks=registry.needs_marks(wanted))


def _together(parsed: Iterable[_Parsed]) -> Iterator[list[_Parsed]]:
    """Gather scores that lack the same extracts, up to so many notes at a time."""
    some: list[_Parsed] = []
    notes = 0
    for one in parsed:
        notes += len(one.score.notes)
        if some and (notes > _NOTES_AT_ONCE or one.wanted != some[0].wanted):
            yield some
            some, notes = [], len(one.score.notes)
        some.append(one)
    if some:
        yield some


def _try_extract(some: Sequence[_Parsed], failures: dict[str, str]) -> list[Reading]:
    """Return the readings that succeed, and note by hash why the others failed."""
    try:
        return _extract(some)
    except Exception as error:
        if len(some) == 1:
            failures[some[0].sha256] = _reason(error, some[0].name)
            return []
    return [reading for one in some for reading in _try_extract([one], failures)]


def _extract(some: Sequence[_Parsed]) -> list[Reading]:
    """Take each family through all the scores, which keeps its code in the processor's caches."""
    textures, wanted = [Texture(one.score) for one in some], some[0].wanted
    # A lone score may be huge, and one call then orders the work to save memory.
    steps = [[name] for name in wanted] if len(some) > 1 else [wanted]
    packed: dict[str, list[bytes]] = {}
    for names in steps:
        profiles = [extract_profile(texture, names) for texture in textures]
        packed |= {name: pack_extracts(profiles, name) for name in names}
    return [
        Reading(
            sha256,
            file_name,
            score.format,
            len(textures[at]),
            instrumentation_of(score),
            score.header,
            {name: packed[name][at] for name in wanted},
        )
        for at, (sha256, file_name, score, _) in enumerate(some)
    ]


def _reason(error: Exception, path: str) -> str:
    if isinstance(error, ScorestyleError):
        return str(error)
    logger.exception("internal error", extra={"path": path})  # yet the other files go on
    return f"internal error: {type(error).__name__}: {error}"


def _save(connection: Connection, readings: list[Reading], known: Collection[str]) -> None:
    """Save the readings, and update the entries of contents that were read before."""
    if again := [reading for reading in readings if reading.sha256 in known]:
        lock_entries(connection)  # first, as a removal takes it before it deletes contents
    present = stored_sizes(connection, [reading.sha256 for reading in readings])
    save_readings(connection, [reading for reading in readings if reading.sha256 in present])
    if again:
        were_read = entries.c.sha256.in_([reading.sha256 for reading in again])
        save_entries(connection, load_entries(connection, were_read))
        connection.execute(update(entries).where(were_read).values(changed_at=database_now()))
        sketched = [reading.sha256 for reading in again if "fingerprint" in reading.extracts]
        unlink(connection, sketched)
        relink = update(entries).where(entries.c.sha256.in_(sketched))
        connection.execute(relink.values(is_linked=False))

"""Reading stored files, and storing the features that they lack."""

import logging
import zlib
from collections.abc import Collection, Iterable, Sequence

from sqlalchemy import Connection, update

from scorestyle.errors import ScoreError, ScorestyleError
from scorestyle.extraction import extract_profile, registry
from scorestyle.labels.instrumentation import instrumentation_of
from scorestyle.reading import READER_VERSION, read_score
from scorestyle.store.columns import database_now
from scorestyle.store.contents import known_contents, load_contents
from scorestyle.store.database import Database, chunks
from scorestyle.store.entries import load_entries, lock_entries, save_entries
from scorestyle.store.extracts import apply_layouts, layout_of, layouts_to_apply
from scorestyle.store.linking import link_duplicates, unlink
from scorestyle.store.profiles import pack_extract
from scorestyle.store.readings import (
    Reading,
    count_outdated_files,
    describe_contents,
    missing_extracts,
    outdated_files,
    save_readings,
)
from scorestyle.store.schema.scores import entries

logger = logging.getLogger(__name__)

_FILES_PER_TRANSACTION = 50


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
        data = load_contents(connection, list(missing))
    readings: dict[str, Reading] = {}
    reasons: list[str | None] = [None] * len(files)
    for at, (sha256, name) in enumerate(files):
        if sha256 in missing and sha256 not in readings:
            try:
                read_as = known[sha256].file_name if sha256 in known else name
                readings[sha256] = _read(sha256, read_as, data.get(sha256), missing[sha256])
            except ScorestyleError as error:
                reasons[at] = str(error)
            except Exception as error:  # our bug, yet no reason to fail the other files
                logger.exception("internal error", extra={"path": name})
                reasons[at] = f"internal error: {type(error).__name__}: {error}"
    if readings:
        with database.write() as connection:
            _save(connection, list(readings.values()), known)
    return reasons


def extract_missing(database: Database, also: Collection[str] = ()) -> None:
    """Bring every stored score up to date in this process, with its own families and ``also``.

    A score that fails stays as it is.
    """
    with database.read() as connection:
        files = outdated_files(connection, [*registry.ingested_names(), *also])
    for chunk in chunks(files, _FILES_PER_TRANSACTION):
        extract_contents(database, chunk, also)
    if files:
        conclude_extraction(database)


def outdated_contents(connection: Connection) -> list[tuple[str, str]]:
    """Return the hash and name of each stored score that a newer reader or family has to see."""
    return outdated_files(connection, registry.ingested_names())


def count_outdated(connection: Connection) -> int:
    """Return how many :func:`outdated_contents` there are."""
    return count_outdated_files(connection, registry.ingested_names())


def extraction_key() -> str:
    """Return a short text that changes with the readers, and with any family or group."""
    tags = "".join(layout_of(name).tag for name in registry.ingested_names())
    return f"{READER_VERSION}-{zlib.crc32(tags.encode()):08x}"


def conclude_extraction(database: Database) -> None:
    """Seek the duplicates of the scores that were read again."""
    link_duplicates(database)


def create_views(database: Database) -> None:
    """Give every family that this process knows its view, even before any score has it."""
    layouts = [layout_of(name) for name in registry.ingested_names()]
    with database.read() as connection:
        layouts = layouts_to_apply(connection, layouts)
    if layouts:
        with database.write() as connection:
            apply_layouts(connection, layouts)


def _read(sha256: str, name: str, data: bytes | None, wanted: Sequence[str]) -> Reading:
    if data is None:
        raise ScoreError("it was removed from the library meanwhile; ingest it again")
    score = read_score(data, name, marks=registry.needs_marks(wanted))
    profile = extract_profile(score, wanted)
    extracts = {part: pack_extract(profile, part) for part in wanted}
    instrumentation = instrumentation_of(score)
    return Reading(
        sha256, name, score.format, profile.note_count, instrumentation, score.header, extracts
    )


def _save(connection: Connection, readings: list[Reading], known: Collection[str]) -> None:
    """Save the readings, and update the entries of contents that were read before."""
    if again := [reading for reading in readings if reading.sha256 in known]:
        lock_entries(connection)  # first, as a removal takes it before it deletes contents
    present = known_contents(connection, [reading.sha256 for reading in readings])
    save_readings(connection, [reading for reading in readings if reading.sha256 in present])
    if again:
        were_read = entries.c.sha256.in_([reading.sha256 for reading in again])
        save_entries(connection, load_entries(connection, were_read))
        connection.execute(update(entries).where(were_read).values(changed_at=database_now()))
        sketched = [reading.sha256 for reading in again if "fingerprint" in reading.extracts]
        unlink(connection, sketched)
        relink = update(entries).where(entries.c.sha256.in_(sketched))
        connection.execute(relink.values(is_linked=False))

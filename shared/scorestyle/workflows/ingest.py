"""What a source's files mean for a corpus: new scores, new labels, moves and edits.

Jobs may overlap, or resume long after they were asked for. Everything here therefore goes by
the time of asking, so that older work never overwrites newer.
"""

import zlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import PurePosixPath
from typing import Literal, NamedTuple

from sqlalchemy import Connection, Row, select

from scorestyle.extraction import registry
from scorestyle.labels.instrumentation import stated_instrumentation
from scorestyle.labels.spellings import label_key
from scorestyle.store.columns import storable
from scorestyle.store.database import Database
from scorestyle.store.entries import Entry, load_by_hash, lock_entries, save_entries
from scorestyle.store.given_labels import GivenLabels
from scorestyle.store.linking import link_duplicates
from scorestyle.store.readings import describe_contents, missing_extracts
from scorestyle.store.removal import removed_since
from scorestyle.store.schema.scores import entries
from scorestyle.workflows.crawl import source_name_of
from scorestyle.workflows.edits import follow_edits
from scorestyle.workflows.versions import is_same_piece

_MAX_CONFLICTS_SHOWN = 20


@dataclass(frozen=True)
class Ingestion:
    """One request to add files to a corpus. Times are seconds on the database's clock."""

    corpus: str
    asked_at: float
    #: Keep only scores of this instrumentation.
    instrumentation: str | None = None
    #: The scheduler asked, not the user; so it undoes no removal and no correction.
    scheduled: bool = False


@dataclass(frozen=True)
class ListedFile:
    """A file that a source holds, and whose bytes are stored."""

    #: From :func:`scorestyle.workflows.crawl.origin_of`; None for an upload.
    origin: str | None
    path: str
    sha256: str
    #: The source's own labels.
    labels: Mapping[str, str] = field(default_factory=dict)
    #: From the label table that came with the request.
    corrections: Mapping[str, str] = field(default_factory=dict)
    #: When a retry listed it again; else 0.
    asked_at: float = 0.0


class Admission(NamedTuple):
    """What became of a file, under the name of the job's counter."""

    state: Literal["stored", "duplicates", "skipped"]
    reason: str | None = None


def admit_files(
    connection: Connection, ingestion: Ingestion, files: Sequence[ListedFile]
) -> list[Admission | None]:
    """Add the files to the corpus, or give their labels to the scores that it has.

    Returns each file's outcome, or None where its content has yet to be read.
    """
    hashes = {file.sha256 for file in files}
    hashes -= set(missing_extracts(connection, hashes, registry.ingested_names()))
    if not hashes:
        return [None] * len(files)
    lock_entries(connection)
    contents = describe_contents(connection, hashes)
    held = load_by_hash(connection, ingestion.corpus, contents)
    refusals = _refusals(connection, ingestion, [f for f in files if f.sha256 in contents], held)
    outcomes: list[Admission | None] = []
    for file in files:
        if not (content := contents.get(file.sha256)):
            outcomes.append(None)
            continue
        entry = held.get(file.sha256)
        given = {
            **file.labels,
            **(entry.given.values if entry else {}),
            **_filled(file.corrections),
        }
        scoring = stated_instrumentation(given) or content.instrumentation
        if ingestion.instrumentation not in (None, "", scoring):
            outcomes.append(Admission("skipped", f"{scoring}, not {ingestion.instrumentation}"))
        elif reason := refusals.get((file.path, file.sha256)):
            outcomes.append(Admission("skipped", reason))
        else:
            outcomes.append(Admission("duplicates" if entry else "stored"))
            entry = held[file.sha256] = entry or _new_entry(ingestion, file, content)
            _take_labels(entry, ingestion, file)
    save_entries(connection, held.values())
    return outcomes


def conclude_ingestion(
    database: Database, ingestion: Ingestion, files: Sequence[ListedFile]
) -> list[str]:
    """Settle what depends on all of a job's files, and return notices for the user.

    ``files`` are those that were stored or already there, in the order of their listing.
    """
    with database.write() as connection:
        lock_entries(connection)
        notices = _settle_places(connection, ingestion, files)
        listed = {file.sha256: (file.origin, storable(file.path)) for file in reversed(files)}
        notices += follow_edits(
            connection, ingestion.corpus, listed, may_undo=not ingestion.scheduled
        )
    link_duplicates(database)
    return notices


def _asked_at(ingestion: Ingestion, file: ListedFile) -> float:
    return max(ingestion.asked_at, file.asked_at)


def _new_entry(ingestion: Ingestion, file: ListedFile, content: Row) -> Entry:
    at = _asked_at(ingestion, file)
    return Entry(
        corpus=ingestion.corpus,
        sha256=file.sha256,
        origin=file.origin,
        source_name=source_name_of(file.origin),
        path=storable(file.path),
        added_at=at,
        listed_at=at,
        given=GivenLabels(),
        header=content.header,
        inferred_instrumentation=content.instrumentation,
    )


def _filled(cells: Mapping[str, str]) -> dict[str, str]:
    return {name: value for name, value in cells.items() if value}


def _take_labels(entry: Entry, ingestion: Ingestion, file: ListedFile) -> None:
    at = _asked_at(ingestion, file)
    if at >= entry.listed_at:
        entry.listed_at = at
        if file.origin and file.path == entry.path:  # its folder may have moved
            entry.origin = file.origin
    cell = zlib.crc32(storable(f"{file.origin} {file.path}").encode())
    outdated = entry.given.changed_since(file.labels, at)
    entry.given.state(file.labels, by="source", at=at, cell=cell, may_undo=not ingestion.scheduled)
    corrections = {name: value for name, value in file.corrections.items() if name not in outdated}
    entry.given.state(corrections, by="table", at=ingestion.asked_at)


def _refusals(
    connection: Connection,
    ingestion: Ingestion,
    files: Sequence[ListedFile],
    held: Mapping[str, Entry],
) -> dict[tuple[str, str], str]:
    """Say, by path and hash, why a file that the corpus lacks must stay out."""
    new = [file for file in files if file.sha256 not in held]
    removed = removed_since(
        connection,
        ingestion.corpus,
        {file.sha256 for file in new},
        since=ingestion.asked_at,
        ever=ingestion.scheduled,
    )
    refusals = {
        (file.path, file.sha256): "it was removed from the corpus"
        for file in new
        if file.sha256 in removed
    }
    query = select(*entries.c["origin", "path", "sha256", "listed_at"]).where(
        entries.c.corpus == ingestion.corpus,
        entries.c.path.in_([file.path for file in new]),
        entries.c.listed_at > ingestion.asked_at,
    )
    for later in connection.execute(query).all():
        for file in new:
            if file.path == later.path and later.listed_at > _asked_at(ingestion, file):
                is_same_file = file.origin and file.origin == later.origin
                if is_same_file or is_same_piece(connection, file.sha256, later.sha256):
                    refusals[file.path, file.sha256] = "a later job stored a newer version"
    return refusals


def _settle_places(
    connection: Connection, ingestion: Ingestion, files: Sequence[ListedFile]
) -> list[str]:
    """Follow files that moved within their source, and let the first of identical files prevail."""
    copies = defaultdict(list)
    for file in files:
        copies[file.sha256].append(file)
    query = select(*entries.c["sha256", "origin", "path"]).filter_by(corpus=ingestion.corpus)
    unsettled = [
        sha256
        for sha256, *place in connection.execute(query)
        if sha256 in copies and [[f.origin, storable(f.path)] for f in copies[sha256]] != [place]
    ]
    held = load_by_hash(connection, ingestion.corpus, unsettled)
    contents = describe_contents(connection, unsettled)
    conflicts = []
    for sha256, entry in held.items():
        # A copy under a wrong suffix gives way to one under which the content was read.
        suffix = _suffix(contents[sha256].file_name)
        same = sorted(copies[sha256], key=lambda file: _suffix(file.path) != suffix)
        if entry.listed_at <= max(_asked_at(ingestion, file) for file in same):
            _place(entry, same, is_new=entry.added_at >= ingestion.asked_at)
        if len(same) > 1:
            conflicts += _merge_copies(entry, ingestion, same)
    save_entries(connection, held.values())
    return sorted(conflicts)[:_MAX_CONFLICTS_SHOWN]


def _suffix(path: str) -> str:
    return PurePosixPath(path).suffix.lower()


def _place(entry: Entry, copies: Sequence[ListedFile], *, is_new: bool) -> None:
    if is_new:
        entry.origin, entry.source_name = copies[0].origin, source_name_of(copies[0].origin)
        entry.path = storable(copies[0].path)
        return
    paths = [storable(file.path) for file in copies if file.origin and file.origin == entry.origin]
    if paths and entry.path not in paths:
        entry.path = paths[0]


def _merge_copies(entry: Entry, ingestion: Ingestion, copies: Sequence[ListedFile]) -> list[str]:
    """Give the entry each label of the first copy that has it, and name the disagreements."""
    labels: dict[str, str] = {}
    corrections: dict[str, str] = {}
    for copy in reversed(copies):
        labels |= _filled(copy.labels)
        corrections |= _filled(copy.corrections)
    first = copies[0]
    merged = replace(first, labels=labels, corrections=corrections)
    _take_labels(entry, ingestion, merged)
    labels |= corrections
    return [
        f"{copy.path} is the same file as {first.path}, so its {name} is "
        f"{labels[name]!r}, not {value!r}"
        for copy in copies
        for name, value in {**copy.labels, **_filled(copy.corrections)}.items()
        if value and label_key(name, value) != label_key(name, labels[name])
    ]

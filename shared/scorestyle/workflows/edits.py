"""Recognising an edited file, so that it takes the place of its earlier version.

A score is replaced only by a version of the same piece that stands where it stood. Where there
is doubt, both are kept: a double can be removed, but a lost score cannot be had back.
"""

import hashlib
from collections import defaultdict
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

from sqlalchemy import Connection, Row, delete, select

from scorestyle.reading import is_score_name
from scorestyle.store.entries import load_by_hash, save_entries
from scorestyle.store.removal import purge_contents
from scorestyle.store.schema.jobs import job_records
from scorestyle.store.schema.scores import entries
from scorestyle.workflows.crawl import origin_of
from scorestyle.workflows.versions import (
    is_same_edition,
    is_same_piece,
    ranked_duplicates,
    shares_most_lines,
)

_MAX_NOTICES = 20

#: A source's origin, and a path within it.
Place = tuple[str | None, str]


def follow_edits(
    connection: Connection, corpus: str, listed: Mapping[str, Place], *, may_undo: bool
) -> list[str]:
    """Let each newly stored version take over the id and labels of its earlier one.

    Parameters
    ----------
    connection
        A transaction that holds the lock on entries.
    corpus
        Where the files went.
    listed
        The place of each content that the job found, by hash.
    may_undo
        Whether a changed cell of the source's label file ends a correction.

    Returns
    -------
    list
        Notices for the user.
    """
    columns = entries.c["id", "sha256", "origin", "source_name", "path", "added_at", "listed_at"]
    rows = connection.execute(select(*columns).filter_by(corpus=corpus)).all()
    unlisted = [row for row in rows if row.sha256 not in listed]
    # A file that was ever found together with another is no later version of it.
    earliest = min((row.listed_at for row in unlisted), default=float("inf"))
    new = [row for row in rows if row.sha256 in listed and row.added_at > earliest]
    pairs = _pair_in_sources(connection, unlisted, new, set(listed.values()))
    by_name = _pair_by_name(connection, *_unpaired(unlisted, new, pairs))
    pairs += _only_moved(connection, corpus, by_name)
    _replace(connection, corpus, pairs, may_undo=may_undo)
    notices = [
        f"{later.path} now holds another piece; the earlier one stays as score {old.id}"
        for old, later in _at_one_place(*_unpaired(unlisted, new, pairs))
        if later.added_at == later.listed_at
    ][:_MAX_NOTICES]
    if pairs:
        notices.append(f"edited files took the place of their earlier versions: {len(pairs)}")
    return notices


def _pair_in_sources(
    connection: Connection, unlisted: Sequence[Row], new: Sequence[Row], places: set[Place]
) -> list[tuple[Row, Row]]:
    """Pair within each source, whose files and tunes may have been renumbered or renamed."""
    files = {(origin, _file_of(path)) for origin, path in places}
    origins = {row.origin for row in new if row.origin}
    olds = [row for row in unlisted if row.origin in origins]
    pairs = _one_to_one(
        [
            (old, later)
            for old, later in _duplicates(connection, olds, new)
            if old.origin == later.origin
            and (
                (old.origin, _file_of(old.path)) in files
                or shares_most_lines(connection, old.sha256, later.sha256)
            )
        ]
    )
    left = _at_one_place(*_unpaired(olds, new, pairs))
    return pairs + _one_to_one(
        [(old, later) for old, later in left if is_same_piece(connection, old.sha256, later.sha256)]
    )


def _pair_by_name(
    connection: Connection, unlisted: Sequence[Row], new: Sequence[Row]
) -> list[tuple[Row, Row]]:
    """Pair files of one name, as after a folder has moved or a file was uploaded again."""
    named: defaultdict[str, tuple[list[Row], list[Row]]] = defaultdict(lambda: ([], []))
    for side, rows in enumerate((unlisted, new) if new else ()):
        for row in rows:
            named[_file_of(row.path).rpartition("/")[2]][side].append(row)
    pairs = []
    for olds, news in (sides for sides in named.values() if all(sides)):
        candidates = _duplicates(connection, olds, news)
        latest = {old.path: old for old in sorted(olds, key=lambda old: old.listed_at)}
        for later in news:
            old = latest.get(later.path) or (olds[0] if len(olds) == len(news) == 1 else None)
            if (
                old
                and later.added_at > old.listed_at
                and is_same_piece(connection, old.sha256, later.sha256)
            ):
                candidates.append((old, later))
        pairs += [
            (old, later)
            for old, later in dict.fromkeys(candidates)
            if (old.source_name, old.path) == (later.source_name, later.path)
            or is_same_edition(connection, old.sha256, later.sha256)
        ]
    return _one_to_one(pairs)


def _only_moved(
    connection: Connection, corpus: str, pairs: Sequence[tuple[Row, Row]]
) -> list[tuple[Row, Row]]:
    """Drop the pairs whose old file still lies unchanged in its folder, and so has not moved."""
    jobs = select(job_records.c.request).filter_by(corpus=corpus, kind="ingest")
    requests = connection.scalars(jobs) if pairs else ()
    sources = {origin_of(name): Path(name) for request in requests for name in request["sources"]}

    def is_in_place(old: Row) -> bool:
        with suppress(KeyError, OSError):
            source = sources[old.origin]
            file = source if source.name == old.path else source / old.path
            return hashlib.sha256(file.read_bytes()).hexdigest() == old.sha256
        return False

    return [(old, later) for old, later in pairs if not (later.origin and is_in_place(old))]


def _duplicates(
    connection: Connection, olds: Sequence[Row], news: Sequence[Row]
) -> list[tuple[Row, Row]]:
    """Return the pairs of an old and a later score that are one piece, the most alike first."""
    rows = [*olds, *news] if olds and news else []
    ranked = sorted(
        (-resemblance, rows[i].path != rows[j].path, i, j)
        for resemblance, i, j in ranked_duplicates(connection, [row.sha256 for row in rows])
        if i < len(olds) <= j and rows[j].added_at > rows[i].listed_at
    )
    return [(rows[i], rows[j]) for *_, i, j in ranked]


def _file_of(path: str) -> str:
    """Return the file's own path: that of a tune in a book lies below it."""
    parent = path.rpartition("/")[0]
    return parent if is_score_name(parent) else path


def _at_one_place(olds: Sequence[Row], news: Sequence[Row]) -> list[tuple[Row, Row]]:
    at = {(row.origin, row.path): row for row in news if row.origin}
    pairs = ((old, at.get((old.origin, old.path))) for old in olds)
    return [(old, later) for old, later in pairs if later and later.added_at > old.listed_at]


def _one_to_one(candidates: Sequence[tuple[Row, Row]]) -> list[tuple[Row, Row]]:
    """Keep the first pair of each score."""
    pairs, taken = [], set[int]()
    for old, later in candidates:
        if taken.isdisjoint((old.id, later.id)):
            taken |= {old.id, later.id}
            pairs.append((old, later))
    return pairs


def _unpaired(
    olds: Sequence[Row], news: Sequence[Row], pairs: Sequence[tuple[Row, Row]]
) -> tuple[list[Row], list[Row]]:
    taken = {row.id for pair in pairs for row in pair}
    return [r for r in olds if r.id not in taken], [r for r in news if r.id not in taken]


def _replace(
    connection: Connection, corpus: str, pairs: Sequence[tuple[Row, Row]], *, may_undo: bool
) -> None:
    held = load_by_hash(connection, corpus, [row.sha256 for pair in pairs for row in pair])
    for old, later in ((held[a.sha256], held[b.sha256]) for a, b in pairs):
        connection.execute(delete(entries).filter_by(id=later.id))
        old.given.merge(later.given, may_undo=may_undo)
        later.given, later.stored = old.given, old.stored
        # A lone file or an upload says less of the folders, which may name the composer.
        is_lone = not later.origin or later.source_name == later.path.rpartition(".")[0]
        if is_lone and f"/{old.path}".endswith(f"/{later.path}"):
            later.origin, later.path = old.origin, old.path
        if later.path == old.path:
            later.source_name = old.source_name or later.source_name
        save_entries(connection, [later])
    purge_contents(connection, {old.sha256 for old, _ in pairs})

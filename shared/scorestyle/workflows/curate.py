"""Putting a library right: removing scores, correcting labels and renaming corpora."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Row, delete, distinct, func, select, update

from scorestyle.errors import ConflictError, UsageError
from scorestyle.labels.dates import year_of
from scorestyle.store.columns import database_now
from scorestyle.store.conditions import (
    corpus_names,
    has_id,
    label_column,
    require_selection,
    selection_conditions,
)
from scorestyle.store.database import Database, chunks
from scorestyle.store.entries import load_entries, lock_entries, save_entries
from scorestyle.store.linking import connected_scores, share_works
from scorestyle.store.removal import delete_entries
from scorestyle.store.schema.jobs import job_records, source_records
from scorestyle.store.schema.scores import entries, removals
from scorestyle.store.selection import Selection
from scorestyle.workflows.checks import checked_corpus

MAX_NAME_LENGTH, MAX_VALUE_LENGTH = 200, 2000
#: Columns of ``scores`` that are facts of the file or of its place.
_NO_LABELS = ("path", "corpus", "sha256", "note_count")


@dataclass(frozen=True)
class Corpus:
    """A named set of scores."""

    name: str
    """As `--corpus` takes it."""
    scores: int
    """How many it holds."""
    composers: int
    """How many different ones its scores name."""
    works: int
    """Movements and editions of one composition count once."""
    unlabelled: int
    """Scores without a composer."""


@dataclass(frozen=True)
class Removal:
    """What a removal takes."""

    scores: int
    """How many in all."""
    corpora: dict[str, int]
    """How many from each corpus."""


def list_corpora(database: Database) -> list[Corpus]:
    """Return the corpora by name."""
    work = label_column("work")
    query = select(
        entries.c.corpus,
        func.count(),
        func.count(distinct(entries.c.composer)),
        func.count(distinct(work)) + func.count() - func.count(work),
        func.count() - func.count(entries.c.composer),
    ).group_by(entries.c.corpus)
    with database.read() as connection:
        return [Corpus(*row) for row in sorted(connection.execute(query))]


def rename_corpus(database: Database, old: str, new: str) -> int:
    """Rename a corpus in its scores, jobs, scheduled sources and models; return how many scores."""
    from scorestyle.store.models import follow_renamed_corpus

    new = checked_corpus(new)
    with database.write() as connection:
        # Jobs first, as a running one locks its own row before the entries.
        connection.execute(update(job_records).filter_by(corpus=old).values(corpus=new))
        lock_entries(connection)
        require_selection(connection, Selection((old,)), exact=True)
        if new in corpus_names(connection):
            raise ConflictError(f"there is already a corpus {new!r}; choose another name")
        connection.execute(delete(removals).filter_by(corpus=new))
        for table in (source_records, removals):
            connection.execute(update(table).filter_by(corpus=old).values(corpus=new))
        follow_renamed_corpus(connection, old, new)
        renaming = update(entries).filter_by(corpus=old)
        return connection.execute(renaming.values(corpus=new, changed_at=database_now())).rowcount


def preview_removal(database: Database, selection: Selection) -> Removal:
    """Return what :func:`remove_scores` would take now."""
    with database.snapshot() as connection:
        return _summary(_selected(connection, selection))


def remove_scores(database: Database, selection: Selection, expected: int | None = None) -> Removal:
    """Remove scores with their labels, and their bytes unless another corpus holds them.

    Parameters
    ----------
    database
        The library.
    selection
        Which scores; it must not be empty. Corpora alone also ends their scheduled sources.
    expected
        How many scores the user agreed to. If the selection now holds another number, nothing
        is removed.
    """
    with database.write() as connection:
        lock_entries(connection)
        chosen = _selected(connection, selection)
        if expected not in (None, len(chosen)):
            raise ConflictError(
                f"{len(chosen):,} scores match now, not {expected:,}; nothing was removed"
            )
        removal = _summary(chosen)
        whole = list(removal.corpora) if selection == Selection(selection.corpora) else []
        ids = {row.id for row in chosen}
        neighbours = connected_scores(connection, ids) - ids
        delete_entries(connection, chosen, whole)
        connection.execute(delete(source_records).where(source_records.c.corpus.in_(whole)))
        share_works(connection, neighbours)
    return removal


def label_scores(
    database: Database,
    selection: Selection,
    labels: Mapping[str, object],
    reset: Collection[str] = (),
) -> list[int]:
    """Correct labels until the user changes them again, and return the scores' ids.

    Parameters
    ----------
    database
        The library.
    selection
        Which scores; it must not be empty.
    labels
        Values by name. ``""`` or None takes a label away, even one that the file's header gives.
    reset
        Names whose corrections end, so that the source and the header count again.
    """
    values = dict(_checked_label(name, value) for name, value in labels.items())
    names = [name.strip().lower() for name in reset]
    if not (values or names):
        raise UsageError("give at least one label, as in composer=Josquin")
    with database.write() as connection:
        lock_entries(connection)
        ids = [row.id for row in _selected(connection, selection)]
        now = connection.execute(select(database_now())).scalar_one()
        shapes_works = {"work", "composer"} & {*values, *names}
        neighbours = connected_scores(connection, ids) if shapes_works else set()
        for chunk in chunks(ids):
            changed = load_entries(connection, has_id(chunk))
            for entry in changed:
                for name in names:
                    entry.given.reset(name, at=now)
                entry.given.state(values, by="command", at=now)
            save_entries(connection, changed)
        share_works(connection, neighbours)
    return ids


def _selected(connection: Connection, selection: Selection) -> Sequence[Row]:
    if not selection:
        raise UsageError("say which scores: give their ids, a corpus or a label's value")
    require_selection(connection, selection, exact=True)
    query = select(*entries.c["id", "corpus", "sha256"]).order_by(entries.c.id)
    return connection.execute(query.where(*selection_conditions(connection, selection))).all()


def _summary(rows: Sequence[Row]) -> Removal:
    return Removal(len(rows), dict(sorted(Counter(row.corpus for row in rows).items())))


def _checked_label(name: str, given: object) -> tuple[str, str]:
    name, value = name.strip().lower(), "" if given is None else str(given).strip()
    if not 0 < len(name) <= MAX_NAME_LENGTH or len(value) > MAX_VALUE_LENGTH:
        raise UsageError(
            f"a label's name must have 1 to {MAX_NAME_LENGTH} characters, and its value at most "
            f"{MAX_VALUE_LENGTH:,}"
        )
    if name in _NO_LABELS:
        advice = "; to rename a corpus, use `corpora rename`" * (name == "corpus")
        raise UsageError(f"{name!r} is not a label that can be set{advice}")
    if name == "year" and value and year_of(value) is None:
        raise UsageError(f"year={value}: give a year, as in 1787, c. 1787 or 1785-89")
    return name, value

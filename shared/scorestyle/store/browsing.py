"""Queries for browsing and watching the store."""

from dataclasses import replace
from typing import Literal

from sqlalchemy import Connection, func, select

from scorestyle.sources.found import ScoreFile
from scorestyle.store.contents import load_contents
from scorestyle.store.schema.jobs import is_active, job_records
from scorestyle.store.schema.scores import entries, profiles
from scorestyle.store.scores import SCORES, ScoreFilter, label_counts

Grouping = Literal["period", "composer", "corpus", "instrumentation", "format"]


def spelt_as_stored(connection: Connection, where: ScoreFilter) -> ScoreFilter:
    """Return the filter with each label in the letter case that the store has."""
    spellings = {}
    for column in ("corpus", "composer", "period"):
        typed = getattr(where, column)
        if typed and typed not in (stored := label_counts(connection, column)):
            alike = (name for name in stored if name.casefold() == typed.casefold())
            spellings[column] = next(alike, typed)
    return replace(where, **spellings)


def score_groups(connection: Connection, where: ScoreFilter, by: Grouping) -> dict[int, str | None]:
    """Return one column of the matching scores, by id."""
    query = SCORES.with_only_columns(entries.c.id, SCORES.selected_columns[by])
    return {row[0]: row[1] for row in connection.execute(query.where(*where.conditions())).all()}


def stored_file(connection: Connection, sha256: str) -> ScoreFile:
    """Return a stored score's bytes, under the name by which they were read."""
    name = connection.execute(select(profiles.c.file_name).filter_by(sha256=sha256)).scalar_one()
    return ScoreFile(name, load_contents(connection, [sha256])[sha256])


def count_pending(connection: Connection) -> int:
    """Return how many scores the unfinished jobs have yet to read."""
    return connection.scalar(select(func.sum(job_records.c.pending)).where(is_active)) or 0

"""Looking up stored scores."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, func, select

from scorestyle.errors import NotFoundError
from scorestyle.labels.names import fold
from scorestyle.store.conditions import (
    has_id,
    label_column,
    selection_conditions,
)
from scorestyle.store.schema.scores import entries, profiles
from scorestyle.store.selection import Selection

#: Where ``demo`` puts its scores. Nothing learns from them unless it names this corpus.
DEMO_CORPUS = "scorestyle-demo"


@dataclass(frozen=True)
class StoredScore:
    """A row of the ``scores`` view, with the user's further labels."""

    id: int
    """Stays the same when the file is edited or moved."""
    corpus: str
    """The named set of scores that it belongs to."""
    path: str
    """The file's place within its source."""
    title: str | None
    """As given, or else from the file's header."""
    composer: str | None
    """As given, or else from the header or the path."""
    period: str | None
    """As given, or else the composer's."""
    work: str | None
    """Shared by the movements and editions of one composition."""
    format: str
    """Such as kern, musicxml or midi."""
    note_count: int
    """Pitched notes, with ties merged."""
    instrumentation: str
    """Such as solo-keyboard, song or string-quartet."""
    sha256: str
    """The hash of the file's bytes."""
    label_note: str | None
    """Why it has no composer."""
    labels: dict[str, str]
    """All further labels, by name."""
    year: int | None = None
    """The year of composition."""
    name: str = ""
    """What to call it: its work, movement and title, or else its file's name."""


SCORES = select(
    *entries.c["id", "corpus", "path", "title", "composer", "period"],
    label_column("work").label("work"),
    *profiles.c["format", "note_count"],
    *entries.c["instrumentation", "sha256", "label_note"],
    entries.c.other_labels.label("labels"),
    *entries.c["year", "name"],
).join_from(entries, profiles)


def list_scores(
    connection: Connection, selection: Selection, *, limit: int | None = None, offset: int = 0
) -> list[StoredScore]:
    """Return the selected scores by id."""
    ids = select(entries.c.id).where(*selection_conditions(connection, selection))
    page = ids.order_by(entries.c.id).limit(limit).offset(offset).correlate(None)
    query = SCORES.where(entries.c.id.in_(page)).order_by(entries.c.id)
    return [StoredScore(**row._mapping) for row in connection.execute(query)]


def count_scores(connection: Connection, selection: Selection) -> int:
    """Return how many scores are selected."""
    query = select(func.count()).select_from(entries)
    return connection.execute(
        query.where(*selection_conditions(connection, selection))
    ).scalar_one()


def get_scores(connection: Connection, ids: Sequence[int]) -> list[StoredScore]:
    """Return the scores that exist, in the order of the ids."""
    found = {
        row.id: StoredScore(**row._mapping) for row in connection.execute(SCORES.where(has_id(ids)))
    }
    return [found[score_id] for score_id in ids if score_id in found]


def get_score(connection: Connection, score_id: int) -> StoredScore:
    """Return one score."""
    for score in get_scores(connection, [score_id]):
        return score
    raise NotFoundError(f"there is no score {score_id}")


def label_counts(
    connection: Connection, name: str, selection: Selection | None = None
) -> dict[str, int]:
    """Count the scores of each value of a label, with its spellings merged.

    Composers come by surname, periods in order of time, and other values alphabetically.
    """
    conditions = selection_conditions(connection, selection or Selection())
    values = (
        select(label_column(name).label("value")).select_from(entries).where(*conditions).subquery()
    )
    query = select(values.c.value, func.count()).group_by(values.c.value)
    counts = {value: count for value, count in connection.execute(query) if value}
    if name == "corpus":
        return dict(sorted(counts.items()))
    from scorestyle.labels import spellings
    from scorestyle.labels.composers import PERIODS

    merged: dict[str, int] = {}
    for value, shown in spellings.merge_spellings(name, counts).items():
        merged[shown] = merged.get(shown, 0) + counts[value]
    order = sorted(merged, key=spellings.composer_sort_key if name == "composer" else fold)
    if name == "period":
        order.sort(key=lambda period: [*PERIODS, period].index(period))
    return {value: merged[value] for value in order}


def scores_revision(connection: Connection) -> str:
    """Return text that changes whenever scores, labels or features do."""
    count = select(func.count()).select_from(entries).scalar_subquery()
    changed_at = select(func.max(entries.c.changed_at)).scalar_subquery()
    return "{}-{}".format(*connection.execute(select(count, func.coalesce(changed_at, 0))).one())

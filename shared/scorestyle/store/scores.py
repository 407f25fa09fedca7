"""Looking up stored scores."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import ColumnElement, Connection, func, or_, select

from scorestyle.errors import NotFoundError
from scorestyle.store.columns import MAX_ID
from scorestyle.store.schema.scores import entries, profiles

#: Where ``demo`` puts its scores. Nothing learns from them unless it names this corpus.
DEMO_CORPUS = "scorestyle-demo"

work_column = func.coalesce(entries.c.linked_work, entries.c.work)


@dataclass(frozen=True)
class StoredScore:
    """A row of the ``scores`` view, with the user's further labels."""

    id: int
    corpus: str
    path: str
    title: str | None
    composer: str | None
    period: str | None
    work: str | None
    format: str
    note_count: int
    instrumentation: str
    sha256: str
    label_note: str | None
    labels: dict[str, str]


SCORES = select(
    *entries.c["id", "corpus", "path", "title", "composer", "period"],
    work_column.label("work"),
    *profiles.c["format", "note_count", "instrumentation"],
    *entries.c["sha256", "label_note"],
    entries.c.other_labels.label("labels"),
).join_from(entries, profiles)


@dataclass(frozen=True)
class ScoreFilter:
    """Conditions that a score must all meet. ``text`` is sought in title, composer and path."""

    corpus: str | None = None
    composer: str | None = None
    period: str | None = None
    text: str | None = None

    def conditions(self) -> list[ColumnElement[bool]]:
        """Return them as SQL."""
        exact = {"corpus": self.corpus, "composer": self.composer, "period": self.period}
        conditions = [entries.c[name] == value for name, value in exact.items() if value]
        if self.text:
            columns = entries.c["title", "composer", "path"]
            conditions.append(or_(*(c.icontains(self.text, autoescape=True) for c in columns)))
        return conditions


def list_scores(
    connection: Connection, where: ScoreFilter, *, limit: int | None = None, offset: int = 0
) -> list[StoredScore]:
    """Return scores by id."""
    query = SCORES.where(*where.conditions()).order_by(entries.c.id).limit(limit).offset(offset)
    return [StoredScore(**row._mapping) for row in connection.execute(query)]


def count_scores(connection: Connection, where: ScoreFilter) -> int:
    """Return how many scores match."""
    query = select(func.count()).select_from(entries).where(*where.conditions())
    return connection.execute(query).scalar_one()


def get_scores(connection: Connection, ids: Sequence[int]) -> list[StoredScore]:
    """Return the scores that exist, in the order of the ids."""
    rows = connection.execute(SCORES.where(entries.c.id.in_([i for i in ids if 0 < i <= MAX_ID])))
    found = {row.id: StoredScore(**row._mapping) for row in rows}
    return [found[score_id] for score_id in ids if score_id in found]


def get_score(connection: Connection, score_id: int) -> StoredScore:
    """Return one score."""
    for score in get_scores(connection, [score_id]):
        return score
    raise NotFoundError(f"there is no score {score_id}")


def label_counts(connection: Connection, column: str) -> dict[str, int]:
    """Count the scores of each ``corpus``, ``composer`` or ``period``."""
    label = entries.c[column]
    query = select(label, func.count()).where(label.is_not(None)).group_by(label)
    return dict(sorted((name, count) for name, count in connection.execute(query)))


def require_corpus(connection: Connection, corpus: str | None) -> None:
    """Refuse the name of a corpus that holds no score."""
    if corpus and corpus not in (known := label_counts(connection, "corpus")):
        raise NotFoundError(f"there is no corpus {corpus!r}; stored: {', '.join(known) or 'none'}")


def scores_revision(connection: Connection) -> tuple[int, float]:
    """Return a value that changes whenever scores, labels or features do."""
    query = select(func.count(), func.coalesce(func.max(entries.c.changed_at), 0.0))
    count, changed_at = connection.execute(query).one()
    return count, changed_at

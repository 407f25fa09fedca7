"""The labelled scores of a target, and the dataset that they make."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass

import numpy as np
from sqlalchemy import Connection, select

from scorestyle.errors import LearningError
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.duplicates import find_duplicates, join_works
from scorestyle.store.profiles import is_current, load_profiles
from scorestyle.store.schema.scores import entries, profiles
from scorestyle.store.scores import DEMO_CORPUS, require_corpus, work_column

STANDARD_TARGETS = ("period", "composer")


@dataclass(frozen=True)
class LabelledScore:
    """A content with its label. One that stands in several corpora counts once."""

    id: int
    sha256: str
    path: str
    label: str
    composer: str
    works: tuple[str, ...]  # its work's name in each corpus


def labelled_scores(connection: Connection, target: str, corpus: str | None) -> list[LabelledScore]:
    """Return a corpus's scores that have the label and notes; for None, all but the demo's.

    The order depends on paths and contents alone, so equal data gives equal folds.
    """
    require_corpus(connection, corpus)
    label = entries.c[target] if target in STANDARD_TARGETS else entries.c.other_labels
    query = (
        select(*entries.c["id", "sha256", "path", "composer", "given_labels"])
        .add_columns(label.label("label"), work_column.label("work"))
        .join_from(entries, profiles)
        .where(is_current, profiles.c.note_count > 0)
        .where(entries.c.corpus == corpus if corpus else entries.c.corpus != DEMO_CORPUS)
    )
    # Later rows win: a given label over a derived one, then the newer.
    rows = sorted(connection.execute(query), key=lambda row: (target in row.given_labels, row.id))
    scores: dict[str, LabelledScore] = {}
    for row in rows:
        value = row.label if target in STANDARD_TARGETS else row.label.get(target)
        if value:
            works = {row.work, *(scores[row.sha256].works if row.sha256 in scores else ())}
            names = tuple(sorted(works - {None}))
            score = LabelledScore(row.id, row.sha256, row.path, value, row.composer or "", names)
            scores[row.sha256] = score
    if not scores:
        raise LearningError(_why_none(target, corpus, rows))
    return sorted(scores.values(), key=lambda score: (score.path, score.sha256))


def load_dataset(
    connection: Connection, scores: Sequence[LabelledScore], groups: Collection[str]
) -> Dataset:
    """Return the scores' features, in works that hold all duplicates together."""
    loaded = load_profiles(connection, [s.sha256 for s in scores], [*groups, "fingerprint"])
    pairs = find_duplicates([profile.fingerprint for profile in loaded])
    first_of_work: dict[str, int] = {}
    for index, score in enumerate(scores):
        firsts = {first_of_work.setdefault(work, index) for work in score.works}
        pairs += [(first, index) for first in firsts - {index}]
    return Dataset(
        profiles=loaded,
        labels=np.array([score.label for score in scores]),
        works=join_works([""] * len(scores), pairs),
        composers=np.array([score.composer for score in scores]),
    )


def _why_none(target: str, corpus: str | None, rows: Sequence) -> str:
    if not rows:
        return "there are no scores to learn from; add some with `scorestyle ingest`"
    columns = {name for row in rows for name in row.given_labels} - {"title", "work"}
    where = f" in {corpus!r}" if corpus else ""
    targets = ", ".join(sorted({*STANDARD_TARGETS, *columns}))
    return (
        f"no score{where} has the label {target!r}; give it as a column with "
        f"`ingest --labels` (targets: {targets})"
    )

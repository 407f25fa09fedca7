"""The labelled scores of a target, and the dataset that they make."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np
from sqlalchemy import Connection, Row, select

from scorestyle.errors import LearningError
from scorestyle.labels.spellings import merge_spellings
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.duplicates import find_duplicates, join_works
from scorestyle.store.conditions import label_column, require_selection, selection_conditions
from scorestyle.store.profiles import has_current, load_profiles
from scorestyle.store.schema.scores import entries, profiles
from scorestyle.store.scores import DEMO_CORPUS
from scorestyle.store.selection import Selection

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
    #: The further labels that were asked for; empty text where it has none.
    others: Mapping[str, str] = field(default_factory=dict)


def labelled_scores(
    connection: Connection,
    target: str,
    selection: Selection,
    *,
    others: Sequence[str] = (),
) -> list[LabelledScore]:
    """Return the selected scores that have notes and the label ``target``.

    The demo's corpus is left out unless it is named. Spellings of a label's value that differ
    only in case or accents become one. The order depends on paths and contents alone, so equal
    data gives equal folds.
    """
    require_selection(connection, selection)
    names = list(dict.fromkeys([target, "composer", "work", *others]))
    query = (
        select(*(label_column(name).label(f"label_{at}") for at, name in enumerate(names)))
        .add_columns(*entries.c["id", "sha256", "path", "given_labels"])
        .join_from(entries, profiles)
        .where(profiles.c.note_count > 0)
        .where(*selection_conditions(connection, selection))
    )
    if not selection.corpora:
        query = query.where(entries.c.corpus != DEMO_CORPUS)
    # Later rows win: a given label over a derived one, then the newer.
    rows = sorted(connection.execute(query), key=lambda row: (target in row.given_labels, row.id))
    labelled = [row for row in rows if row[0]]
    if not labelled:
        raise LearningError(_why_none(target, selection, rows))
    spellings = [
        merge_spellings(name, (row[at] for row in labelled if row[at]))
        for at, name in enumerate(names)
    ]
    scores: dict[str, LabelledScore] = {}
    for row in labelled:
        labels = {name: spellings[at].get(row[at], "") for at, name in enumerate(names)}
        works = {labels["work"], *(scores[row.sha256].works if row.sha256 in scores else ())}
        scores[row.sha256] = LabelledScore(
            id=row.id,
            sha256=row.sha256,
            path=row.path,
            label=labels[target],
            composer=labels["composer"],
            works=tuple(sorted(works - {""})),
            others={name: labels[name] for name in others},
        )
    return sorted(scores.values(), key=lambda score: (score.path, score.sha256))


def with_features(
    connection: Connection, scores: Sequence[LabelledScore], wanted: Collection[str]
) -> list[LabelledScore]:
    """Return the scores that have these families and groups, at today's versions."""
    query = select(entries.c.id).where(~has_current({*wanted, "fingerprint"}))
    lacking = set(connection.scalars(query))
    return [score for score in scores if score.id not in lacking]


def load_dataset(
    connection: Connection, scores: Sequence[LabelledScore], wanted: Collection[str]
) -> Dataset:
    """Return these families and groups of the scores, in works that hold duplicates together.

    Every score must have them: see :func:`with_features`.
    """
    hashes = [score.sha256 for score in scores]
    loaded = load_profiles(connection, hashes, frozenset((*wanted, "fingerprint")))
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


def _why_none(target: str, selection: Selection, rows: Sequence[Row]) -> str:
    if not rows:
        return "there are no scores to learn from; add some with `scorestyle ingest`"
    columns = {name for row in rows for name in row.given_labels} - {"title", "work"}
    where = f" among {selection}" if selection else ""
    targets = ", ".join(sorted({*STANDARD_TARGETS, *columns}))
    return (
        f"no score{where} has the label {target!r}; give it as a column with "
        f"`ingest --labels` (targets: {targets})"
    )

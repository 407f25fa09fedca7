"""The stored scores that a report is about."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from scorestyle.errors import LearningError, NotFoundError
from scorestyle.extraction.feature import Feature
from scorestyle.extraction.registry import THESIS_FAMILIES, features_of
from scorestyle.labels.spellings import merge_spellings
from scorestyle.learning.duplicates import join_works
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.report.ordering import in_order, spans
from scorestyle.store.conditions import label_column, require_selection, selection_conditions
from scorestyle.store.labelled import STANDARD_TARGETS, labelled_scores
from scorestyle.store.models import ModelRecord, learned_labels, published_models
from scorestyle.store.profiles import has_current, load_family
from scorestyle.store.schema.scores import duplicate_pairs, entries, profiles
from scorestyle.store.scores import DEMO_CORPUS, SCORES, StoredScore, label_counts
from scorestyle.store.selection import Selection
from scorestyle.workflows.plans import Plan, number_of

#: The copies of one piece, each with its label.
Copies = list[tuple[StoredScore, str]]


@dataclass(frozen=True)
class PublishedModel:
    """The model that serves the target, and how the report's labels stand to it."""

    record: ModelRecord
    learned: int  # scores that it learned with today's label
    relabelled: int
    unseen: int


@dataclass(frozen=True, eq=False)
class Subject:
    """Scores, labels and features in parallel. A content that is in two corpora counts once."""

    plan: Plan
    is_numeric: bool
    corpora: list[str]
    scores: list[StoredScore]
    #: Empty where a score has none.
    labels: list[str]
    #: Each score's label or, for a numeric target, the span in which it lies; or empty.
    class_of: NDArray[np.str_]
    #: In the order in which they are shown.
    classes: list[str]
    #: The families that are described.
    families: Sequence[str]
    #: By family, a row per score: those families, the thesis's, and those that the model reads.
    values: Mapping[str, NDArray[np.float64]]
    #: Contents with no notes, or whose features cannot be extracted.
    left_out: int
    #: The pieces that are stored under two labels.
    conflicts: list[Copies]
    model: PublishedModel | None

    @cached_property
    def class_sizes(self) -> Counter[str]:
        """The number of scores in each class, in the order of ``classes``."""
        sizes = Counter(self.class_of.tolist())
        return Counter({name: sizes[name] for name in self.classes})

    @cached_property
    def features(self) -> list[Feature]:
        """The features that are described."""
        return list(features_of(self.families))

    def matrix(self, families: Iterable[str]) -> NDArray[np.float64]:
        """Return a row per score and a column per feature of these families."""
        return np.hstack([self.values[name] for name in families])


def complete_choice(
    connection: Connection, target: str | None, selection: Selection
) -> tuple[str, Selection]:
    """Fill in the default target, and name the demo's corpus if nothing else is stored."""
    require_selection(connection, selection)
    if not selection.corpora and list(label_counts(connection, "corpus")) == [DEMO_CORPUS]:
        selection = replace(selection, corpora=(DEMO_CORPUS,))
    if not target:
        query = select(entries.c.period).where(*_chosen(connection, selection)).distinct()
        periods = merge_spellings("period", filter(None, connection.scalars(query))).values()
        target = "period" if len(set(periods)) > 1 else "composer"
    return target, selection


def load_subject(connection: Connection, plan: Plan, *, is_numeric: bool) -> Subject:
    """Load a plan's scores, labelled or not, with the labels that training would use."""
    is_usable = has_current(THESIS_FAMILIES) & (profiles.c.note_count > 0)
    query = SCORES.add_columns(label_column(plan.target).label("target"), is_usable)
    query = query.where(*_chosen(connection, plan.selection)).order_by(entries.c.id)
    rows = connection.execute(query).all()
    copies = [(StoredScore(*columns), label or "") for *columns, label, usable in rows if usable]
    if not copies:
        raise NotFoundError("there are no scores to report on; add some with `scorestyle ingest`")
    try:
        labelled = labelled_scores(connection, plan.target, plan.selection)
    except LearningError:
        if plan.target not in (*STANDARD_TARGETS, "year"):  # more likely a slip than a wish
            raise
        labelled = []
    label_of = {score.sha256: score.label for score in labelled}
    # Of a content's copies, show the one whose label is used.
    used = {score.id for score in labelled}
    by_hash = {score.sha256: score for score, _ in sorted(copies, key=lambda c: c[0].id in used)}
    scores = sorted(by_hash.values(), key=lambda score: (score.path, score.sha256))
    labels = [label_of.get(score.sha256, "") for score in scores]
    if is_numeric:
        class_of, classes = spans(np.array([number_of(plan.target, x) for x in labels], float))
    else:
        class_of, classes = np.array(labels), in_order(set(labels) - {""})
    recipe = parse_recipe(plan.recipe)
    read = ("traits",) if recipe.name == DEFAULT_RECIPE else recipe.families
    ids = np.array([score.id for score in scores])
    return Subject(
        plan=plan,
        is_numeric=is_numeric,
        corpora=sorted({row.corpus for row in rows}),
        scores=scores,
        labels=labels,
        class_of=class_of,
        classes=classes,
        families=recipe.families or THESIS_FAMILIES,
        values={
            family: _family_values(connection, family, plan.selection, ids)
            for family in dict.fromkeys((*THESIS_FAMILIES, *read))
        },
        left_out=len({row.sha256 for row in rows}) - len(scores),
        conflicts=_conflicts(copies, connection.execute(select(duplicate_pairs)), plan, is_numeric),
        model=_published_model(connection, plan.target, label_of),
    )


def _chosen(connection: Connection, selection: Selection) -> list:
    conditions = list(selection_conditions(connection, selection))
    return conditions if selection.corpora else [*conditions, entries.c.corpus != DEMO_CORPUS]


def _family_values(
    connection: Connection, family: str, selection: Selection, ids: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Return a row for each id; NaN for a score that lacks the family."""
    stored, values = load_family(connection, family, selection)
    rows, has = np.full((len(ids), values.shape[1]), np.nan), np.isin(ids, stored)
    rows[has] = values[stored.searchsorted(ids[has])]
    return np.where(np.isfinite(rows), rows, np.nan)


def _conflicts(
    copies: Copies, duplicates: Iterable[Sequence[str]], plan: Plan, is_numeric: bool
) -> list[Copies]:
    """Group the scores that are one piece, by content or as duplicates, and differ in label."""
    hashes = [score.sha256 for score, _ in copies]
    place = {sha256: at for at, sha256 in enumerate(hashes)}
    pairs = [(place[a], place[b]) for a, b in duplicates if a in place and b in place]
    labels = [label for _, label in copies if label]
    meaning: Mapping[str, object] = merge_spellings(plan.target, labels)
    if is_numeric:
        meaning = {label: number_of(plan.target, label) for label in meaning}
    pieces: dict[int, Copies] = {}
    for (score, label), piece in zip(copies, join_works(hashes, pairs).tolist(), strict=True):
        if meaning.get(label) is not None:
            pieces.setdefault(piece, []).append((score, label))
    return [some for some in pieces.values() if len({meaning[label] for _, label in some}) > 1]


def _published_model(
    connection: Connection, target: str, label_of: Mapping[str, str]
) -> PublishedModel | None:
    record = published_models(connection).get(target)
    if record is None:
        return None
    learned = learned_labels(connection, record.id)
    agrees = [learned[sha256] == label for sha256, label in label_of.items() if sha256 in learned]
    return PublishedModel(record, sum(agrees), agrees.count(False), len(label_of) - len(agrees))

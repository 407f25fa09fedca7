"""The stored scores that a report is about."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from scorestyle.errors import LearningError, NotFoundError
from scorestyle.learning.duplicates import join_works
from scorestyle.store.labelled import STANDARD_TARGETS, labelled_scores
from scorestyle.store.models import ModelRecord, learned_labels, published_models
from scorestyle.store.profiles import is_current, load_profiles
from scorestyle.store.schema.scores import duplicate_pairs, entries, profiles
from scorestyle.store.scores import DEMO_CORPUS, SCORES, StoredScore, label_counts, require_corpus


@dataclass(frozen=True)
class PublishedModel:
    """The model that serves the target, and how the collection's labels stand to it."""

    record: ModelRecord
    learned: int  # scores that it learned with today's label
    relabelled: int
    unseen: int


@dataclass(frozen=True, eq=False)
class Collection:
    """Scores, labels and features in parallel. A content that is in two corpora counts once."""

    target: str
    corpus: str | None
    corpora: list[str]
    scores: list[StoredScore]
    #: Empty where a score has none.
    labels: NDArray[np.str_]
    named: NDArray[np.float64]
    #: Contents with no notes, or whose features await a new extraction.
    left_out: int
    #: The copies of each piece that is stored under two labels, each with its label.
    conflicts: list[list[tuple[StoredScore, str]]]
    model: PublishedModel | None

    @property
    def class_sizes(self) -> Counter[str]:
        return Counter(filter(None, self.labels.tolist()))


def load_collection(connection: Connection, target: str | None, corpus: str | None) -> Collection:
    """Load a corpus with the labels that training would use."""
    require_corpus(connection, corpus)
    stored = list(label_counts(connection, "corpus"))
    if not corpus and stored == [DEMO_CORPUS]:
        corpus = DEMO_CORPUS
    corpora = [corpus] if corpus else [name for name in stored if name != DEMO_CORPUS]
    query = SCORES.add_columns(is_current & (profiles.c.note_count > 0))
    rows = connection.execute(query.where(entries.c.corpus.in_(corpora)).order_by("id")).all()
    copies = [StoredScore(*columns) for *columns, is_usable in rows if is_usable]
    if not copies:
        raise NotFoundError("there are no scores to report on; add some with `scorestyle ingest`")

    if not target:
        target = "period" if len({s.period for s in copies} - {None}) > 1 else "composer"
    try:
        labelled = labelled_scores(connection, target, corpus)
    except LearningError:
        if target not in STANDARD_TARGETS:  # more likely a slip than a wish
            raise
        labelled = []
    label_of = {score.sha256: score.label for score in labelled}
    # Of a content's copies, show the one whose label is used.
    chosen = {score.id for score in labelled}
    by_hash = {score.sha256: score for score in sorted(copies, key=lambda s: s.id in chosen)}
    hashes = sorted(by_hash, key=lambda sha256: (by_hash[sha256].path, sha256))
    return Collection(
        target=target,
        corpus=corpus,
        corpora=corpora,
        scores=[by_hash[sha256] for sha256 in hashes],
        labels=np.array([label_of.get(sha256, "") for sha256 in hashes]),
        named=np.array([profile.named for profile in load_profiles(connection, hashes)]),
        left_out=len({row.sha256 for row in rows}) - len(hashes),
        conflicts=conflicting_copies(copies, connection.execute(select(duplicate_pairs)), target),
        model=_published_model(connection, target, label_of),
    )


def conflicting_copies(
    scores: Sequence[StoredScore], duplicates: Iterable[Sequence[str]], target: str
) -> list[list[tuple[StoredScore, str]]]:
    """Group the scores that are one piece, by content or as duplicates, and differ in label."""
    hashes = [score.sha256 for score in scores]
    place = {sha256: at for at, sha256 in enumerate(hashes)}
    pairs = [(place[a], place[b]) for a, b in duplicates if a in place and b in place]
    pieces: dict[int, list[tuple[StoredScore, str]]] = {}
    for score, piece in zip(scores, join_works(hashes, pairs).tolist(), strict=True):
        label = getattr(score, target) if target in STANDARD_TARGETS else score.labels.get(target)
        if label:
            pieces.setdefault(piece, []).append((score, label))
    return [copies for copies in pieces.values() if len({label for _, label in copies}) > 1]


def _published_model(
    connection: Connection, target: str, label_of: Mapping[str, str]
) -> PublishedModel | None:
    record = published_models(connection).get(target)
    if record is None:
        return None
    learned = learned_labels(connection, record.id)
    agrees = [learned[sha256] == label for sha256, label in label_of.items() if sha256 in learned]
    return PublishedModel(record, sum(agrees), agrees.count(False), len(label_of) - len(agrees))

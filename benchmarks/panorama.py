"""The starter models' training data, and their recipe's answers for held-out parts of it."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from benchmarks.datasets import Labels, column, dataset_of, load_corpus
from scorestyle.extraction.profile import Profile
from scorestyle.learning.classifier import Classifier, Prediction
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.splits import deal_folds
from scorestyle.learning.linear.first_stage import MAX_EXACT
from scorestyle.learning.linear.training import fit_classes, fit_numbers

#: A composer with less than this is no class, but one of the strangers.
MIN_SCORES = 10
MIN_WORKS = 5
#: The Josquin Research Project does not count this one among the secure works.
_DOUBTFUL = "jos1309-sanctus_de_passione.krn"

Corpus = tuple[list[Labels], list[Profile]]


@dataclass(frozen=True)
class Task:
    """One target's scores, with all their labels."""

    dataset: Dataset
    rows: list[Labels]

    def fit(self, rows: np.ndarray | None = None, max_exact: int = MAX_EXACT) -> Classifier:
        """Fit as a starter model is fitted: to all scores, or to those at these positions."""
        dataset = self.dataset if rows is None else self.dataset.take(rows)
        fit = fit_numbers if dataset.numeric else fit_classes
        return fit(dataset, standalone=True, max_exact=max_exact)

    def held_out(self, folds: np.ndarray, max_exact: int = MAX_EXACT) -> list[Prediction]:
        """Return each score's answer from a model of the other folds."""
        answers: dict[int, Prediction] = {}
        for fold in np.unique(folds):
            model = self.fit(np.flatnonzero(folds != fold), max_exact)
            tested = np.flatnonzero(folds == fold)
            found = model.answers(self.dataset.take(tested).profiles)
            answers.update(zip(tested.tolist(), found, strict=True))
        return [answers[at] for at in range(len(folds))]

    def folds(self, target: str, count: int) -> np.ndarray:
        """Keep each composer whole, unless the composer is a class; then keep each work whole."""
        dataset = self.dataset
        groups = dataset.authors
        if target == "composer":
            groups = np.where(dataset.labels == "", -1 - groups, dataset.works)
        strata = dataset.labels // 100 if dataset.numeric else dataset.labels
        return deal_folds(groups, strata, count)


def task_of(corpus: Corpus, target: str) -> Task:
    """Return the scores that a starter model learns from."""
    kept = [
        (row, profile)
        for row, profile in zip(*corpus, strict=True)
        if (row[target] or target == "composer") and not row["path"].endswith(_DOUBTFUL)
    ]
    rows, profiles = (list(each) for each in zip(*kept, strict=True))
    dataset = dataset_of(rows, profiles, target)
    if target == "composer":
        is_class = np.isin(dataset.labels, list(_large_composers(rows)))
        dataset = replace(dataset, labels=np.where(is_class, dataset.labels, ""))
    elif target == "year":
        dataset = replace(dataset, labels=dataset.labels.astype(float))
    return Task(dataset, rows)


def _large_composers(rows: list[Labels]) -> Iterator[str]:
    composers, works = column(rows, "composer"), column(rows, "work")
    for composer in set(composers) - {""}:
        own = works[composers == composer]
        if len(own) >= MIN_SCORES and len(set(own)) >= MIN_WORKS:
            yield composer


def load_panorama(*, from_library: bool) -> Corpus:
    """Return the corpus, from its archive or as ``scorestyle ingest panorama`` stored it."""
    if not from_library:
        return load_corpus("panorama")
    from scorestyle.store.database import open_database
    from scorestyle.store.labelled import labelled_scores, load_dataset
    from scorestyle.store.selection import Selection
    from scorestyle.workflows.extract import extract_missing

    database = open_database()
    extract_missing(database)
    others = ("period", "composer", "work", "collection", "instrumentation")
    with database.read() as connection:
        scores = labelled_scores(connection, "year", Selection.of("panorama"), others=others)
        profiles = list(load_dataset(connection, scores, ["style"]).profiles)
    return [
        {**one.others, "path": one.path, "year": one.label, "scoring": one.others[others[-1]]}
        for one in scores
    ], profiles

"""Cross-validation of a recipe: all fitting and tuning happens inside each training fold."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LearningError, UsageError
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.metrics import accuracy_interval, calibration_error
from scorestyle.learning.evaluation.splits import Fold, Rows, draw_per_class, grouped_folds
from scorestyle.learning.recipes import Recipe

SPLITS = ("score", "work", "composer")
#: Up to this many composers are left out one at a time; more share this many folds.
MAX_COMPOSER_FOLDS = 50
_NAMES_IN_A_MESSAGE = 8


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The held-out answers for a dataset. The arrays have an entry per tested score."""

    recipe: str
    split: str
    folds: int
    classes: tuple[str, ...]
    #: Positions in the dataset, ascending. All of them, but for ``train_per_class`` and for
    #: scores of no known composer in a split by composer.
    rows: Rows
    labels: NDArray[np.str_]
    composers: NDArray[np.str_]
    #: Equal for the scores that were held out together by design.
    groups: np.ndarray
    #: A column per class.
    probabilities: NDArray[np.float64]

    @property
    def predicted(self) -> NDArray[np.str_]:
        return np.array(self.classes)[self.probabilities.argmax(axis=1)]

    @property
    def correct(self) -> NDArray[np.bool_]:
        return self.predicted == self.labels

    @property
    def confusion(self) -> NDArray[np.int64]:
        """Counts, with a row per true class and a column per predicted class."""
        counts = np.zeros((len(self.classes), len(self.classes)), np.int64)
        truth = np.searchsorted(self.classes, self.labels)
        np.add.at(counts, (truth, self.probabilities.argmax(axis=1)), 1)
        return counts

    def summary(self) -> dict[str, Any]:
        """Return the measures, ready for JSON. ``confusion`` is true class, then predicted."""
        correct, confusion = self.correct, self.confusion
        hits, sizes, calls = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
        return {
            "recipe": self.recipe,
            "split": self.split,
            "folds": self.folds,
            "scores": len(self.rows),
            "accuracy": float(correct.mean()),
            "accuracy_interval": list(accuracy_interval(correct, self.groups)),
            "balanced_accuracy": float((hits / sizes).mean()),
            "majority_baseline": float(sizes.max() / sizes.sum()),
            "calibration_error": calibration_error(self.probabilities.max(axis=1), correct),
            "per_class": {
                label: {
                    "scores": int(size),
                    "precision": float(hit / called) if called else None,
                    "recall": float(hit / size),
                }
                for label, hit, size, called in zip(self.classes, hits, sizes, calls, strict=True)
            },
            "confusion": {
                label: dict(zip(self.classes, row, strict=True))
                for label, row in zip(self.classes, confusion.tolist(), strict=True)
            },
            "per_composer": {
                composer: {"scores": len(answers), "accuracy": float(answers.mean())}
                for composer in sorted(set(self.composers.tolist()) - {""})
                for answers in [correct[self.composers == composer]]
            },
        }


def evaluate(
    dataset: Dataset,
    recipe: Recipe,
    *,
    split: str = "work",
    folds: int = 10,
    train_per_class: int | None = None,
    on_fold: Callable[[int, int], None] | None = None,
) -> Evaluation:
    """Classify each score with a model that did not learn from it.

    Parameters
    ----------
    split
        What is never on both sides of a fold: a score, a work or a composer.
    folds
        For a split by score or work. Composers are left out one at a time.
    train_per_class
        In place of folds, train once on this many scores of each class and test on the rest.
    on_fold
        Called after each fold with the number done and the number in all.
    """
    if split not in SPLITS:
        raise UsageError(f"there is no split {split!r}: choose from {', '.join(SPLITS)}")
    if folds < 2:
        raise UsageError(f"cross-validation needs at least 2 folds, not {folds}")
    if train_per_class is not None and train_per_class < 1:
        raise UsageError(f"training needs at least 1 score per class, not {train_per_class}")
    groups = {"score": np.arange(len(dataset)), "work": dataset.works}.get(split, dataset.composers)
    plan = _plan(dataset, split, groups, folds, train_per_class)

    classes = np.unique(dataset.labels)
    probabilities = np.zeros((len(dataset), len(classes)))
    for done, (training, test) in enumerate(plan, start=1):
        classifier = recipe.fit(dataset.take(training))
        columns = classes.searchsorted(list(classifier.classes))
        probabilities[np.ix_(test, columns)] = classifier.probabilities(dataset.take(test).profiles)
        if on_fold:
            on_fold(done, len(plan))

    rows = np.sort(np.concatenate([test for _, test in plan]))
    return Evaluation(
        recipe=recipe.spec,
        split=split,
        folds=len(plan),
        classes=tuple(classes.tolist()),
        rows=rows,
        labels=dataset.labels[rows],
        composers=dataset.composers[rows],
        groups=groups[rows],
        probabilities=probabilities[rows],
    )


def check_learnable(dataset: Dataset) -> None:
    """Refuse a dataset without two classes, or with a class of only one work."""
    _check_classes(dataset.labels, dataset.works, "work")


def thin_classes(labels: NDArray[np.str_], groups: np.ndarray) -> list[str]:
    """Return the classes with only one group, such as one work: none can be held out."""
    classes = np.unique(labels).tolist()
    return [label for label in classes if len(np.unique(groups[labels == label])) < 2]


def _check_classes(labels: NDArray[np.str_], groups: np.ndarray, unit: str) -> None:
    classes = np.unique(labels).tolist()
    need = f"at least two classes are needed, each with scores of two {unit}s or more"
    if not classes:
        raise LearningError(f"there are no labelled scores: {need}")
    if len(classes) == 1:
        raise LearningError(f"every labelled score is of one class, {classes[0]}: {need}")
    if thin := thin_classes(labels, groups):
        raise LearningError(f"too few scores: only one {unit} for {_listed(thin)}; {need}")


def _plan(
    dataset: Dataset, split: str, groups: np.ndarray, folds: int, train_per_class: int | None
) -> list[Fold]:
    usable = np.arange(len(dataset))
    if split == "composer" and len(dataset):
        # A score of no known composer may be by the one who is left out.
        usable = np.flatnonzero(dataset.composers != "")
        if unknown := np.setdiff1d(dataset.labels, dataset.labels[usable]).tolist():
            raise LearningError(f"cannot split by composer: none is known for {_listed(unknown)}")
        if (dataset.labels == dataset.composers).all():
            raise LearningError(
                "cannot split by composer when the composer is the target: "
                "a model cannot name one that it never saw; split by work"
            )
        folds = MAX_COMPOSER_FOLDS
    labels, groups = dataset.labels[usable], groups[usable]
    _check_classes(labels, groups, split)

    if train_per_class is None:
        plan = list(grouped_folds(groups, labels, folds))
    else:
        plan = [draw_per_class(groups, labels, train_per_class)]
        if untested := np.setdiff1d(labels, labels[plan[0][1]]).tolist():
            raise LearningError(
                f"too few scores: training on {train_per_class} per class leaves no {split} "
                f"to test for {_listed(untested)}"
            )
    plan = [(usable[training], usable[test]) for training, test in plan]
    if split == "composer":
        # One piece may be stored under two composers' names.
        works = dataset.works
        plan = [(train[~np.isin(works[train], works[test])], test) for train, test in plan]
    if any(len(np.unique(dataset.labels[training])) < 2 for training, _ in plan):
        raise LearningError(f"too few scores: a split by {split} leaves one class to learn from")
    return plan


def _listed(names: Sequence[str]) -> str:
    more = len(names) - _NAMES_IN_A_MESSAGE
    return ", ".join(names[:_NAMES_IN_A_MESSAGE]) + (f" and {more} more" if more > 0 else "")

"""Testing a model on works that were kept out of its training."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LearningError
from scorestyle.learning.classifier import Classifier, Prediction
from scorestyle.learning.dataset import Dataset, Rows, batches
from scorestyle.learning.evaluation.splits import Fold, grouped_folds
from scorestyle.learning.recipes import Recipe

_FIFTHS = 5
_ANSWERS_AT_ONCE = 1000


@dataclass(frozen=True, eq=False)
class Trial:
    """A model's answers for held-out scores. The arrays have an entry per score."""

    rows: Rows  # positions in the dataset
    labels: np.ndarray
    works: NDArray[np.int64]
    #: The absolute error of an estimate; for classes, 1 if the answer is wrong and 0 if right.
    errors: NDArray[np.float64]
    #: Whether an estimate's interval holds the truth.
    covered: NDArray[np.bool_]
    #: Whether the model had learned from the piece after all, as a starter model may have.
    seen: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def numeric(self) -> bool:
        """Whether the target is a number."""
        return self.labels.dtype.kind == "f"

    def among(self, rows: Rows) -> "Trial":
        """Return the part of the trial that concerns these positions of the dataset."""
        kept = np.isin(self.rows, rows)
        return Trial(**{name: array[kept] for name, array in vars(self).items()})

    def measures(self) -> dict[str, float]:
        """Return the accuracies; or the mean error, that of the median, and the coverage."""
        if self.numeric:
            return {
                "mean_error": float(self.errors.mean()),
                "baseline_error": float(np.abs(self.labels - np.median(self.labels)).mean()),
                "coverage": float(self.covered.mean()),
            }
        label = np.unique(self.labels, return_inverse=True)[1]
        recalls = np.bincount(label, 1 - self.errors) / np.bincount(label)
        return {
            "accuracy": float(np.mean(1 - self.errors)),
            "balanced_accuracy": float(recalls.mean()),
        }


def holdout_folds(dataset: Dataset, *, seed: int = 0) -> list[Fold]:
    """Return up to five folds by work, first the one that is nearest a fifth of the scores."""
    folds = grouped_folds(dataset.works, dataset.labels, _FIFTHS, seed=seed)
    return sorted(folds, key=lambda fold: abs(len(fold[1]) - len(dataset) / _FIFTHS))


def refit_trial(
    recipe: Recipe,
    dataset: Dataset,
    folds: Sequence[Fold],
    *,
    learned: Sequence[str | float | None] | None = None,
) -> Trial | None:
    """Fit the recipe in each fold and test it there; None if no fold leaves enough to learn from.

    ``learned`` gives other labels to fit on: those that an earlier model had for each score, and
    None for the scores that it did not have.
    """
    source, available = dataset, np.ones(len(dataset), bool)
    if learned is not None:
        available = np.array([label is not None for label in learned])
        labels = np.array(learned, float if dataset.numeric else str)
        source = replace(dataset, labels=labels)
    rows: list[int] = []
    answers: list[Prediction] = []
    for training, test in folds:
        training_set = source.take(training[available[training]])
        if len(np.unique(training_set.labels)) > 1:
            with suppress(LearningError):
                answers += _answers(recipe.fit(training_set), dataset, test)
                rows += test.tolist()
    return _judge(dataset, np.array(rows), answers, str) if rows else None


def model_trial(
    model: Classifier, dataset: Dataset, rows: Rows, key: Callable[[str], str] = str
) -> Trial:
    """Test a fitted model on these scores. Two class names are the same if their ``key`` is."""
    return _judge(dataset, rows, _answers(model, dataset, rows), key)


def _answers(model: Classifier, dataset: Dataset, rows: Rows) -> list[Prediction]:
    """The probabilities are dropped: those of many scores and classes would take gigabytes."""
    return [
        replace(answer, probabilities={})
        for batch in batches(rows, _ANSWERS_AT_ONCE)
        for answer in model.answers(dataset.take(batch).profiles)
    ]


def _judge(
    dataset: Dataset, rows: Rows, answers: Sequence[Prediction], key: Callable[[str], str]
) -> Trial:
    labels, covered = dataset.labels[rows], np.zeros(len(rows), bool)
    if dataset.numeric:
        errors = np.abs(np.array([answer.value for answer in answers]) - labels)
        low, high = np.array([answer.interval for answer in answers]).T
        covered = (low <= labels) & (labels <= high)
    else:
        pairs = zip(answers, labels.tolist(), strict=True)
        errors = np.array([key(answer.label) != key(label) for answer, label in pairs], float)
    seen = np.array([answer.in_training for answer in answers])
    return Trial(rows, labels, dataset.works[rows], errors, covered, seen)

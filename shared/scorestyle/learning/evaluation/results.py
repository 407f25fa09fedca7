"""The held-out answers of a cross-validation, and the measures taken from them."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.dataset import Rows
from scorestyle.learning.evaluation.metrics import (
    accuracy_interval,
    calibration_error,
    mean_interval,
)

#: A row per score: the estimate, its interval, and the median of the training scores.
ESTIMATE = np.dtype([(name, np.float64) for name in ("value", "low", "high", "baseline")])


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The held-out answers for a dataset. The arrays have an entry per tested score."""

    recipe: str
    split: str
    folds: int
    #: Empty for a numeric target.
    classes: tuple[str, ...]
    #: Positions in the dataset, ascending. All of them, but for ``train_per_class`` and for
    #: scores that lack the label of the split.
    rows: Rows
    labels: np.ndarray
    composers: NDArray[np.str_]
    #: Equal for the scores that were held out together by design.
    groups: np.ndarray
    #: A column per class.
    probabilities: NDArray[np.float64]
    #: Rows of ``ESTIMATE``, for a numeric target.
    estimates: np.ndarray | None = None

    @cached_property
    def predicted(self) -> np.ndarray:
        """Each score's likeliest class, or its estimate."""
        if self.estimates is not None:
            return self.estimates["value"]
        return np.array(self.classes)[self.probabilities.argmax(axis=1)]

    @cached_property
    def correct(self) -> NDArray[np.bool_]:
        """Whether each score got its own class, or has its value inside the interval."""
        if self.estimates is not None:
            return (self.estimates["low"] <= self.labels) & (self.labels <= self.estimates["high"])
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
        numeric = self.estimates is not None
        return {
            "recipe": self.recipe,
            "split": self.split,
            "folds": self.folds,
            "scores": len(self.rows),
            **(self._numeric_measures() if numeric else self._class_measures()),
            "per_composer": self.breakdown(self.composers),
        }

    def breakdown(self, values: NDArray[np.str_]) -> dict[str, dict[str, float]]:
        """Return the main measures for each value of a label, given for each tested score.

        Scores with the empty value are left out.
        """
        measures = {}
        for value in sorted(set(values.tolist()) - {""}):
            among = values == value
            share = float(self.correct[among].mean())
            if self.estimates is None:
                of_value = {"accuracy": share}
            else:
                errors = np.abs(self.predicted[among] - self.labels[among])
                of_value = {"mean_error": float(errors.mean()), "coverage": share}
            measures[value] = {"scores": int(among.sum()), **of_value}
        return measures

    def _numeric_measures(self) -> dict[str, Any]:
        assert self.estimates is not None
        errors = np.abs(self.predicted - self.labels)
        return {
            "mean_error": float(errors.mean()),
            "mean_error_interval": list(mean_interval(errors, self.groups)),
            "median_error": float(np.median(errors)),
            "baseline_error": float(np.abs(self.estimates["baseline"] - self.labels).mean()),
            "coverage": float(self.correct.mean()),
            "interval_width": float((self.estimates["high"] - self.estimates["low"]).mean()),
        }

    def _class_measures(self) -> dict[str, Any]:
        correct, confusion = self.correct, self.confusion
        hits, sizes, calls = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
        return {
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
        }

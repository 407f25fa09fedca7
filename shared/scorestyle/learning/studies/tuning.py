"""Choosing a setting inside the training scores, on works held out from them."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.splits import Fold, grouped_folds

#: Each score's class, as a position among the sorted labels.
Targets = NDArray[np.intp]
Value = TypeVar("Value")

_INNER_FOLDS = 3


def targets_of(dataset: Dataset) -> Targets:
    """Return each score's class as a position among the sorted labels."""
    return np.unique(dataset.labels, return_inverse=True)[1]


def inner_folds(works: NDArray[np.int64], targets: Targets) -> list[Fold]:
    """Return folds of training scores, by work, for tuning. Each learns from every class."""
    folds = []
    for training, test in grouped_folds(works, targets, _INNER_FOLDS):
        seen = np.isin(targets[test], targets[training])
        if seen.any():
            folds.append((np.union1d(training, test[~seen]), test[seen]))
    return folds


def best_setting(
    estimator: Any,
    parameter: str,
    values: Sequence[Value],
    rows: Matrix,
    targets: Targets,
    folds: Sequence[Fold],
    predict: Callable[[Any, Matrix], Targets] = lambda fitted, rows: fitted.predict(rows),
) -> tuple[Value, float]:
    """Return the value that gets most held-out scores right, and their mean number per fold.

    Of equally good values, and with no folds, the first is taken.
    """
    from sklearn.model_selection import GridSearchCV

    if not folds:
        return values[0], 0
    search = GridSearchCV(
        estimator,
        {parameter: list(values)},
        scoring=lambda fitted, test, truth: np.sum(predict(fitted, test) == truth),
        cv=folds,
        refit=False,
        error_score="raise",
    ).fit(rows, targets)
    return search.best_params_[parameter], search.best_score_

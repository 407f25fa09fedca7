"""One-against-one SVMs and their grid search. scikit-learn fits them; numpy alone predicts."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.evaluation.splits import draw_per_class
from scorestyle.learning.studies.tuning import Targets, best_setting, inner_folds

KERNELS = ("rbf", "linear", "sigmoid")
#: Up to this many scores the whole kernel matrix is computed at once, which is much faster.
_MAX_PRECOMPUTED = 4000
#: A grid is searched on about this many of the training scores at most.
_MAX_SEARCHED = 1000
#: A grid's far corners may never converge; they are judged as they stand by then.
_SEARCH_ITERATIONS = 20_000
#: Scores times pairs of classes that are worked out at once.
_MAX_DECISIONS = 2**24


@dataclass(frozen=True, eq=False)
class Svm:
    kernel: str
    cost: float
    gamma: float
    support: NDArray[np.float32]
    #: In libsvm's layout, with a positive decision for the earlier class of a pair.
    coefficients: Matrix
    intercepts: NDArray[np.float64]
    support_per_class: NDArray[np.int32]

    def margins(self, columns: Matrix) -> Matrix:
        """Return each class's worst decision against another: a class that beats all, wins."""
        similarity = kernel_matrix(self.kernel, self.gamma, columns, self.support)
        return _worst_decisions(
            similarity, self.coefficients, self.intercepts, self.support_per_class
        )


def fit_kernel_svm(
    columns: Matrix, targets: Targets, *, kernel: str, cost: float, gamma: float
) -> Svm:
    """Fit scikit-learn's ``SVC``, and keep the arrays that predicting needs."""
    from sklearn.svm import SVC

    if len(columns) <= _MAX_PRECOMPUTED:
        similarity = kernel_matrix(kernel, gamma, columns, columns)
        svc = SVC(kernel="precomputed", C=cost).fit(similarity, targets)
    else:
        svc = SVC(kernel=kernel, C=cost, gamma=gamma).fit(columns, targets)
    return Svm(kernel, cost, gamma, columns[svc.support_].astype(np.float32), *_solution(svc))


def search_grid(
    columns: Matrix,
    targets: Targets,
    works: NDArray[np.int64],
    *,
    kernel: str,
    costs: Sequence[float],
    gammas: Sequence[float],
) -> tuple[float, float]:
    """Return the cost and gamma that do best on held-out works; of equals, the earliest."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    if len(columns) > _MAX_SEARCHED:
        rows, _ = draw_per_class(works, targets, max(_MAX_SEARCHED // (targets.max() + 1), 3))
        columns, targets, works = columns[rows], targets[rows], works[rows]
    folds = inner_folds(works, targets)
    svc = SVC(kernel="precomputed", max_iter=_SEARCH_ITERATIONS)
    hits = {}
    # One search per gamma, so that all costs and folds share its kernel matrix.
    for gamma in gammas[:1] if kernel == "linear" else gammas:
        similarity = kernel_matrix(kernel, gamma, columns, columns)
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            cost, count = best_setting(svc, "C", costs, similarity, targets, folds, _predict)
        hits[cost, gamma] = count
    return max(hits, key=hits.__getitem__)


def kernel_matrix(kernel: str, gamma: float, rows: Matrix, others: np.ndarray) -> Matrix:
    """Return the kernel between two sets of rows, without loading scikit-learn."""
    others = others.astype(np.float64, copy=False)
    dots = rows @ others.T
    if kernel == "rbf":
        squares = np.square(rows).sum(axis=1)[:, None] + np.square(others).sum(axis=1)
        return np.exp(-gamma * (squares - 2 * dots))
    return np.tanh(gamma * dots) if kernel == "sigmoid" else dots


def _predict(svc: Any, similarity: Matrix) -> Targets:
    """Classify as :class:`Svm` will; ``SVC.predict`` counts votes instead."""
    return _worst_decisions(similarity[:, svc.support_], *_solution(svc)).argmax(axis=1)


def _solution(svc: Any) -> tuple[Matrix, NDArray[np.float64], NDArray[np.int32]]:
    """Return the coefficients, the intercepts and the number of support vectors per class."""
    # With two classes, scikit-learn reverses libsvm's signs.
    sign = -1 if len(svc.classes_) == 2 else 1
    return sign * svc.dual_coef_, sign * svc.intercept_, svc.n_support_


def _worst_decisions(
    similarity: Matrix, coefficients: Matrix, intercepts: np.ndarray, support_per_class: np.ndarray
) -> Matrix:
    count = len(support_per_class)
    if len(similarity) > 1 and len(similarity) * count**2 > _MAX_DECISIONS:
        solution = coefficients, intercepts, support_per_class
        halves = np.array_split(similarity, 2)
        return np.concatenate([_worst_decisions(half, *solution) for half in halves])
    blocks = np.split(np.arange(similarity.shape[1]), support_per_class.cumsum()[:-1])
    # For each class, what its support adds to the decision against each of the others.
    pulls = np.array([coefficients[:, block] @ similarity[:, block].T for block in blocks])
    worst = np.full((count, len(similarity)), np.inf)
    of_class = np.split(intercepts, np.arange(count - 1, 1, -1).cumsum())
    for at, against_later in enumerate(of_class):
        decisions = pulls[at, at:] + pulls[at + 1 :, at] + against_later[:, None]
        worst[at] = np.minimum(worst[at], decisions.min(axis=0))
        worst[at + 1 :] = np.minimum(worst[at + 1 :], -decisions)
    return worst.T

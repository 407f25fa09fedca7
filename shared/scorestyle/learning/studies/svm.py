"""One-against-one SVMs and their grid search. scikit-learn fits them; numpy alone predicts."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.evaluation.splits import Fold, draw_per_class
from scorestyle.learning.studies.classifier import Matrix, Targets, inner_folds

KERNELS = ("rbf", "linear", "sigmoid")
#: Up to this many scores the whole kernel matrix is computed at once, which is much faster.
_MAX_PRECOMPUTED = 4000
#: A grid is searched on about this many of the training scores at most.
_MAX_SEARCHED = 1000
#: A grid's far corners may never converge; they are judged as they stand by then.
_SEARCH_ITERATIONS = 20_000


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
        similarity = _kernel_matrix(self.kernel, self.gamma, *_products(columns, self.support))
        return _worst_decisions(
            similarity, self.coefficients, self.intercepts, self.support_per_class
        )


def fit_svm(columns: Matrix, targets: Targets, *, kernel: str, cost: float, gamma: float) -> Svm:
    if len(columns) <= _MAX_PRECOMPUTED:
        similarity = _kernel_matrix(kernel, gamma, *_products(columns, columns))
        support, *solution = _solve(similarity, targets, kernel="precomputed", C=cost)
    else:
        support, *solution = _solve(columns, targets, kernel=kernel, C=cost, gamma=gamma)
    return Svm(kernel, cost, gamma, columns[support].astype(np.float32), *solution)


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
    if len(columns) > _MAX_SEARCHED:
        rows, _ = draw_per_class(works, targets, max(_MAX_SEARCHED // (targets.max() + 1), 3))
        columns, targets, works = columns[rows], targets[rows], works[rows]
    folds, products = inner_folds(works, targets), _products(columns, columns)

    def hits_in(fold: Fold, similarity: Matrix, cost: float) -> int:
        training, test = fold
        support, *solution = _solve(
            similarity[np.ix_(training, training)],
            targets[training],
            kernel="precomputed",
            C=cost,
            max_iter=_SEARCH_ITERATIONS,
        )
        margins = _worst_decisions(similarity[np.ix_(test, training[support])], *solution)
        return int((margins.argmax(axis=1) == targets[test]).sum())

    hits = {}
    for gamma in gammas[:1] if kernel == "linear" else gammas:
        similarity = _kernel_matrix(kernel, gamma, *products)
        for cost in costs:
            hits[cost, gamma] = sum(hits_in(fold, similarity, cost) for fold in folds)
    return max(hits, key=hits.__getitem__)


def _solve(rows: Matrix, targets: Targets, **settings: Any) -> tuple[np.ndarray, ...]:
    """Return the support rows, their coefficients, the intercepts and the support per class."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.svm import SVC

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        svc = SVC(**settings).fit(rows, targets)
    # With two classes, scikit-learn reverses libsvm's signs.
    sign = -1 if len(svc.classes_) == 2 else 1
    return svc.support_, sign * svc.dual_coef_, sign * svc.intercept_, svc.n_support_


def _products(rows: Matrix, others: np.ndarray) -> tuple[Matrix, Matrix]:
    """Return the dot products and the squared distances between two sets of rows."""
    others = others.astype(np.float64, copy=False)
    dots = rows @ others.T
    return dots, np.square(rows).sum(axis=1)[:, None] + np.square(others).sum(axis=1) - 2 * dots


def _kernel_matrix(kernel: str, gamma: float, dots: Matrix, distances: Matrix) -> Matrix:
    if kernel == "rbf":
        return np.exp(-gamma * distances)
    return np.tanh(gamma * dots) if kernel == "sigmoid" else dots


def _worst_decisions(
    similarity: Matrix, coefficients: Matrix, intercepts: np.ndarray, support_per_class: np.ndarray
) -> Matrix:
    count = len(support_per_class)
    blocks = np.split(np.arange(similarity.shape[1]), support_per_class.cumsum()[:-1])
    # For each class, what its support adds to the decision against each of the others.
    pulls = np.array([coefficients[:, block] @ similarity[:, block].T for block in blocks])
    earlier, later = np.triu_indices(count, 1)
    decisions = pulls[earlier, later - 1] + pulls[later, earlier] + intercepts[:, None]
    against = np.full((count, count, len(similarity)), np.inf)
    against[earlier, later], against[later, earlier] = decisions, -decisions
    return against.min(axis=1).T

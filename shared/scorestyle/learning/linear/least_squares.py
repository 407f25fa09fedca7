"""Fitting a least-squares SVM, which knows what it would say of scores had it not seen them.

It is ridge regression of each output, solved in the dual (Suykens and Vandewalle 1999).
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import cho_factor, cho_solve, lapack

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.columns import Columns, Floats, Singles
from scorestyle.learning.linear.svm import LinearSvm

Rows = NDArray[np.intp]

#: A direct solution takes memory by the square of the scores. More than this are iterated.
MAX_EXACT = 10_000
_BATCH_SIZE = 2_000
_PASSES = 6
#: For a score of sample weight 1, beside a kernel whose diagonal is 1.
_RIDGE = 0.05
_MAX_LENGTH_RATIO = 10


class LeastSquares:
    """The exact solution for one kernel, with an intercept."""

    def __init__(self, kernel: Singles, targets: Matrix, ridges: Floats | float) -> None:
        """Solve, overwriting the kernel. A score with a larger ridge counts for less."""
        factor = _factorise(kernel, ridges)
        self.duals = cho_solve((factor, True), targets.astype(np.float32), check_finite=False)
        #: Only its lower triangle is filled.
        self._inverse = lapack.spotri(factor, lower=True, overwrite_c=True)[0]
        self._targets = targets

    def held_out(self, groups: np.ndarray) -> Matrix:
        """Return each score's outputs under the fit to all groups but its own, with no refit."""
        outputs = np.empty(self._targets.shape)
        order = groups.argsort(kind="stable")
        for rows in np.split(order, np.unique(groups[order], return_index=True)[1][1:]):
            block = cho_factor(self._inverse[np.ix_(rows, rows)], lower=True, overwrite_a=True)
            outputs[rows] = self._targets[rows] - cho_solve(block, self.duals[rows])
        return outputs


class Fit(NamedTuple):
    """The SVM, and the held-out margins of all its training scores or of a sample of them."""

    svm: LinearSvm
    sample: Rows
    by_work: Matrix
    by_composer: Matrix


def fit_svm(
    dataset: Dataset, targets: Matrix, *, for_periods: bool, max_exact: int = MAX_EXACT
) -> Fit:
    """Fit a column of ``targets`` for each output.

    Beyond ``max_exact`` scores, the held-out margins come from an exact fit to a sample, so that
    none has seen its own work or composer.
    """
    authors = authors_of(dataset)
    ridges = ridges_of(dataset, for_periods=for_periods)
    sample = _sample(dataset, max_exact)
    profiles = dataset.take(sample).profiles
    columns = Columns.learn(profiles, for_periods=for_periods)
    design = columns.design(profiles)
    exact = LeastSquares(design @ design.T, targets[sample], ridges[sample])
    by_work, by_composer = exact.held_out(dataset.works[sample]), exact.held_out(authors[sample])
    weights, intercept = design.T @ exact.duals, exact.duals.sum(axis=0)
    del design, exact
    if len(sample) < len(dataset):
        weights, intercept = _iterate(dataset, targets, ridges, columns)
    svm = LinearSvm.quantised(columns, weights, intercept.astype(np.float64))
    return Fit(svm, sample, by_work, by_composer)


def ridges_of(dataset: Dataset, *, for_periods: bool) -> Floats:
    """Return each score's ridge, which is inverse to its sample weight."""
    if for_periods:
        # One composer's scores say much the same, so together they weigh less than their number.
        authors = authors_of(dataset)
        sample_weight = np.bincount(authors)[authors] ** -0.5
    else:
        # A short score is a noisy sample of its style.
        notes = np.array([max(profile.note_count, 1) for profile in dataset.profiles])
        sample_weight = (notes / np.median(notes)).clip(
            1 / _MAX_LENGTH_RATIO, _MAX_LENGTH_RATIO
        ) ** 0.5
    return _RIDGE / sample_weight


def authors_of(dataset: Dataset) -> Rows:
    """Number the composers. Each work that has none counts as another's."""
    names = np.where(dataset.composers == "", dataset.works.astype(str), dataset.composers)
    return np.unique(names, return_inverse=True)[1]


def _sample(dataset: Dataset, size: int) -> Rows:
    """Return all scores, or ``size`` of them in which every class has its share, and one."""
    if len(dataset) <= size:
        return np.arange(len(dataset))
    shuffled = np.random.default_rng(0).permutation(len(dataset))
    order = shuffled[dataset.labels[shuffled].argsort(kind="stable")]
    _, first, counts = np.unique(dataset.labels[order], return_index=True, return_counts=True)
    place_in_class = (np.arange(len(order)) - first.repeat(counts)) / counts.repeat(counts)
    turn = np.empty(len(order))
    turn[order] = place_in_class
    return np.sort(shuffled[turn[shuffled].argsort(kind="stable")[:size]])


def _iterate(
    dataset: Dataset, targets: Matrix, ridges: Floats, columns: Columns
) -> tuple[Singles, Singles]:
    """Approach the exact weights and intercept by block coordinate descent in the dual.

    Each batch in turn is solved exactly, given all the others. The result is the mean over the
    last pass, lest the last batch have most say.
    """
    chance = np.random.default_rng(0)
    shuffled = chance.permutation(len(dataset))
    batches = np.array_split(shuffled, max(len(dataset) // _BATCH_SIZE, 2))
    factors: dict[int, Singles] = {}
    duals = np.zeros(targets.shape, np.float32)
    # The last row is the intercept.
    weights, mean = np.zeros((2, len(columns) + 1, targets.shape[1]), np.float32)
    for passes_left in reversed(range(_PASSES)):
        for at in chance.permutation(len(batches)):
            rows = batches[at]
            design = columns.design(dataset.take(rows).profiles)
            if at not in factors:
                factors[at] = _factorise(design @ design.T, ridges[rows])
            outputs = design @ weights[:-1] + weights[-1] + ridges[rows, None] * duals[rows]
            change = cho_solve((factors[at], True), (targets[rows] - outputs).astype(np.float32))
            duals[rows] += change
            weights[:-1] += design.T @ change
            weights[-1] += change.sum(axis=0)
            if not passes_left:
                mean += weights / len(batches)
    return mean[:-1], mean[-1]


def _factorise(kernel: Singles, ridges: Floats | float) -> Singles:
    """Add the intercept and the ridges to a kernel, and turn it into its lower Cholesky factor."""
    kernel += 1
    kernel.flat[:: len(kernel) + 1] += ridges
    return cho_factor(kernel.T, lower=True, overwrite_a=True, check_finite=False)[0]

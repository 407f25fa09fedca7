"""Solving a least-squares SVM, exactly or by iteration.

It is ridge regression of each output, solved in the dual (Suykens and Vandewalle 1999). Both
solvers also tell what the SVM would say of scores had it not learned from their group.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.dataset import Rows
from scorestyle.learning.linear.columns import Floats, Singles
from scorestyle.learning.linear.design import PackedDesign

#: For a score of sample weight 1, beside a kernel whose diagonal is 1.
RIDGE = 0.05
_BATCH_SIZE = 250
#: Further passes come nearer to the exact weights, but are no more accurate on new scores.
_PASSES = 3


class LeastSquares:
    """The exact solution for one kernel, with an intercept. Its memory grows quadratically."""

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


class BlockDescent:
    """Block coordinate descent in the dual. Its time and memory grow as the number of scores."""

    def __init__(self, design: PackedDesign, targets: np.ndarray, ridges: Floats) -> None:
        self._design, self._targets, self._ridges = design, targets, ridges.astype(np.float32)

    def solve(self, rows: Rows, passes: int = _PASSES) -> tuple[Singles, Singles]:
        """Return the weights and the intercept that fit these scores.

        Each batch in turn is solved exactly, given all the others. The result is the mean over
        the last pass, so that the last batch counts for no more than its size.
        """
        random = np.random.default_rng(0)
        outputs = self._targets.shape[1]
        duals = np.zeros(self._targets.shape, np.float32)
        # The last row is the intercept.
        weights, total = np.zeros((2, self._design.width + 1, outputs), np.float32)
        batches: list[Rows] = []
        for passes_left in reversed(range(passes)):
            batches = _batches(random.permutation(rows))
            for batch in batches:
                design, ridges = self._design.take(batch), self._ridges[batch]
                fitted = design @ weights[:-1] + weights[-1] + ridges[:, None] * duals[batch]
                errors = self._targets[batch].astype(np.float32) - fitted
                change = cho_solve((_factorise(design @ design.T, ridges), True), errors)
                duals[batch] += change
                weights[:-1] += design.T @ change
                weights[-1] += change.sum(axis=0)
                if not passes_left:
                    total += weights
        total /= max(len(batches), 1)
        return total[:-1], total[-1]

    def held_out(self, folds: Rows, tested: Rows) -> Matrix:
        """Return the outputs of the ``tested`` scores, each after one pass over the other folds."""
        outputs = np.empty((len(tested), self._targets.shape[1]))
        for fold in np.unique(folds[tested]):
            weights, intercept = self.solve(np.flatnonzero(folds != fold), passes=1)
            for batch in _batches(np.flatnonzero(folds[tested] == fold)):
                outputs[batch] = self._design.take(tested[batch]) @ weights + intercept
        return outputs


def _batches(rows: Rows) -> list[Rows]:
    return np.array_split(rows, len(rows) // _BATCH_SIZE + 1) if len(rows) else []


def _factorise(kernel: Singles, ridges: np.ndarray | float) -> Singles:
    """Add the intercept and the ridges to a kernel, and turn it into its lower Cholesky factor."""
    kernel += 1
    kernel.flat[:: len(kernel) + 1] += ridges
    return cho_factor(kernel.T, lower=True, overwrite_a=True, check_finite=False)[0]

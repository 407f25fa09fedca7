"""Solving a least-squares SVM, exactly or by iteration.

It is ridge regression of each output, solved in the dual (Suykens and Vandewalle 1999). Both
solvers also tell what the SVM would say of scores had it not learned from their group.
"""

import numpy as np
from scipy.linalg import cho_factor, cho_solve, lapack

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.dataset import Rows, batches
from scorestyle.learning.linear.columns import Floats, Singles
from scorestyle.learning.linear.design import PackedDesign

#: For a score of sample weight 1, beside a kernel whose diagonal is 1.
RIDGE = 0.05
_BATCH_SIZE = 250
#: Further passes come nearer to the exact weights, but are no more accurate on new scores.
_PASSES = 3
#: After one pass the margins are too small, and limits set from them would let strangers through.
_HELD_OUT_PASSES = 2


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

    def solve(self) -> tuple[Singles, Singles]:
        """Return the weights, a row per column of the design, and the intercept."""
        return self._descend(np.arange(len(self._targets)), self._targets, _PASSES)

    def held_out(self, folds: Rows, tested: Rows) -> Matrix:
        """Return the outputs of the ``tested`` scores, each under a fit to the other folds."""
        outputs = np.zeros((len(tested), self._targets.shape[1]))
        for fold in np.unique(folds[tested]):
            training = np.flatnonzero(folds != fold)
            # The output of a class that the other folds lack stays 0.
            learned = np.flatnonzero(self._targets[training].any(axis=0))
            if len(learned):
                targets = self._targets[:, learned]
                weights, intercept = self._descend(training, targets, _HELD_OUT_PASSES)
                for batch in batches(np.flatnonzero(folds[tested] == fold), _BATCH_SIZE):
                    design = self._design.take(tested[batch])
                    outputs[np.ix_(batch, learned)] = design @ weights + intercept
        return outputs

    def _descend(self, rows: Rows, targets: np.ndarray, passes: int) -> tuple[Singles, Singles]:
        """Solve each batch of these scores in turn exactly, given all the others.

        The result is the mean over the last pass, or the last batch would count for most.
        """
        random = np.random.default_rng(0)
        duals = np.zeros(targets.shape, np.float32)
        # The last row is the intercept.
        weights, total = np.zeros((2, self._design.width + 1, targets.shape[1]), np.float32)
        for passes_left in reversed(range(passes)):
            for batch in batches(random.permutation(rows), _BATCH_SIZE):
                design, ridges = self._design.take(batch), self._ridges[batch]
                fitted = design @ weights[:-1] + weights[-1] + ridges[:, None] * duals[batch]
                errors = targets[batch].astype(np.float32) - fitted
                change = cho_solve((_factorise(design @ design.T, ridges), True), errors)
                duals[batch] += change
                weights[:-1] += design.T @ change
                weights[-1] += change.sum(axis=0)
                if not passes_left:
                    total += weights
        total /= len(batches(rows, _BATCH_SIZE))
        return total[:-1], total[-1]


def _factorise(kernel: Singles, ridges: np.ndarray | float) -> Singles:
    """Add the intercept and the ridges to a kernel, and turn it into its lower Cholesky factor."""
    kernel += 1
    kernel.flat[:: len(kernel) + 1] += ridges
    return cho_factor(kernel.T, lower=True, overwrite_a=True, check_finite=False)[0]

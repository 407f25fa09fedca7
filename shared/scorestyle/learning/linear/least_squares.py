"""A least-squares SVM, which knows what it would say of any scores had it not seen them."""

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.calibration import Matrix

#: Beside a total variance of 1 for the columns.
_RIDGE = 0.07


class LeastSquares:
    """Ridge regression of each class's indicator, solved in the dual.

    It needs no bias: the patterns that every score has serve as one.
    """

    def __init__(
        self, design: NDArray[np.float32], truth: Matrix, trust: Matrix | float = 1
    ) -> None:
        """Fit; each score's errors count in proportion to its ``trust``."""
        kernel = (design @ design.T).astype(np.float64)
        kernel.flat[:: len(kernel) + 1] += _RIDGE / trust
        self._inverse = np.linalg.inv(kernel)
        self._truth = truth
        self._duals = self._inverse @ truth
        #: A row per column of the design, a column per class.
        self.weights = design.T @ self._duals.astype(np.float32)

    def held_out(self, groups: np.ndarray) -> Matrix:
        """Return each score's margins under the fit to all groups but its own, with no refit."""
        margins = np.empty_like(self._truth)
        for group in np.unique(groups):
            rows = np.flatnonzero(groups == group)
            errors = np.linalg.solve(self._inverse[np.ix_(rows, rows)], self._duals[rows])
            margins[rows] = self._truth[rows] - errors
        return margins

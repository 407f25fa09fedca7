"""A least-squares SVM of one composer against impostors, with margins for held-out scores."""

from collections.abc import Sequence

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.columns import Columns
from scorestyle.learning.linear.least_squares import LeastSquares
from scorestyle.learning.verification.thresholds import Floats

READS = ("style", "fingerprint")
_RIDGE = 0.05


class Verifier:
    """A margin is near 0 for the usual impostor, and rises towards 1 for the composer."""

    def __init__(self, dataset: Dataset, composer: str) -> None:
        is_own = dataset.composers == composer
        self._columns = Columns.learn(dataset.profiles)
        design = self._columns.design(dataset.profiles)
        svm = LeastSquares(design @ design.T, is_own[:, None].astype(np.float64), _RIDGE)
        self._weights, self._intercept = design.T @ svm.duals[:, 0], float(svm.duals.sum())
        impostors = np.unique(dataset.composers, return_inverse=True)[1]
        #: Each score's margin when its work is held out or, for an impostor, all of its composer.
        self.held_out: Floats = svm.held_out(np.where(is_own, -1 - dataset.works, impostors))[:, 0]

    def margins(self, profiles: Sequence[Profile]) -> Floats:
        """Return the margins of new scores."""
        return (self._columns.design(profiles) @ self._weights).astype(np.float64) + self._intercept

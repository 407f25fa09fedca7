"""A least-squares SVM of one composer against impostors, with margins for held-out scores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.learning.dataset import Dataset, Rows
from scorestyle.learning.linear.design import design_matrix, learn_columns
from scorestyle.learning.linear.least_squares import RIDGE, LeastSquares
from scorestyle.learning.verification.thresholds import (
    ErrorRate,
    Floats,
    GroupedMargins,
    Thresholds,
    error_rates,
)

READS = ("style", "fingerprint")


@dataclass(frozen=True, eq=False)
class Calibration:
    """Held-out margins of the composer's works and of impostors, by which a piece is judged."""

    own: GroupedMargins
    impostors: GroupedMargins

    @cached_property
    def thresholds(self) -> Thresholds:
        return Thresholds.between(self.own, self.impostors)

    @cached_property
    def errors(self) -> tuple[ErrorRate, ErrorRate]:
        """The rates of false acceptance and of false rejection."""
        return error_rates(self.own, self.impostors)

    def standard_score(self, margin: float) -> float:
        """Return a margin in standard deviations above the impostors' mean."""
        others = self.impostors.margins
        return float((margin - others.mean()) / max(others.std(), 1e-6))

    def is_nearer_to_own(self, margin: float) -> bool:
        """Tell whether a margin is nearer to the composer's usual one than to the impostors'."""
        return bool(margin > (np.median(self.own.margins) + self.impostors.margins.mean()) / 2)


class Verifier:
    """A margin is near 0 for the usual impostor, and rises towards 1 for the composer."""

    def __init__(self, dataset: Dataset, composer: str) -> None:
        self._dataset, self._is_own = dataset, dataset.composers == composer
        self._columns = learn_columns(dataset.profiles)
        design = design_matrix(self._columns, dataset.profiles)
        svm = LeastSquares(design @ design.T, self._is_own[:, None].astype(np.float64), RIDGE)
        self._weights, self._intercept = design.T @ svm.duals[:, 0], float(svm.duals.sum())
        # The composer's scores are held out by work, and an impostor's all together.
        groups = np.where(self._is_own, -1 - dataset.works, dataset.authors)
        self._held_out = svm.held_out(groups)[:, 0]
        self._calibrations: dict[tuple[bytes, bool], Calibration] = {}

    def margins(self, profiles: Sequence[Profile]) -> Floats:
        """Return the margins of new scores."""
        design = design_matrix(self._columns, profiles)
        return (design @ self._weights).astype(np.float64) + self._intercept

    def calibration(self, tested: Rows, *, by_work: bool) -> Calibration:
        """Return the held-out margins of the composer's scores and of some impostors.

        Parameters
        ----------
        tested
            Positions among the dataset's impostors.
        by_work
            Average each work's margins, to judge several movements together.
        """
        key = tested.tobytes(), by_work
        if key not in self._calibrations:
            own, others = np.flatnonzero(self._is_own), np.flatnonzero(~self._is_own)[tested]
            self._calibrations[key] = Calibration(
                self._grouped(own, self._dataset.works, by_work=by_work),
                self._grouped(others, self._dataset.composers, by_work=by_work),
            )
        return self._calibrations[key]

    def _grouped(self, rows: Rows, groups: np.ndarray, *, by_work: bool) -> GroupedMargins:
        margins, scores = self._held_out[rows], self._dataset.take(rows)
        if not by_work:
            return GroupedMargins(margins, groups[rows])
        _, first, work, _ = np.unique_all(scores.works)
        weights = movement_weights(scores.profiles)
        means = np.bincount(work, weights * margins) / np.bincount(work, weights)
        return GroupedMargins(means, groups[rows][first])


def movement_weights(profiles: Sequence[Profile]) -> Floats:
    """Return how much each movement counts in its work's margin: the root of its notes."""
    return np.sqrt([profile.note_count for profile in profiles])

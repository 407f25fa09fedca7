"""The default model of a number, such as the year.

The SVM has a margin for each of some knots along the range. Smoothed and sharpened, the margins
become a distribution, whose median is the estimate and whose quantiles are the interval.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.classifier import Prediction
from scorestyle.learning.linear.columns import Floats, Row
from scorestyle.learning.linear.explanation import Comparison
from scorestyle.learning.linear.model import LinearModel

KNOTS = 40


@dataclass(frozen=True, eq=False)
class Scale:
    """How margins become a distribution over the knots."""

    knots: Floats  # rising
    bandwidth: float  # of the Gaussian that smooths the margins, in the target's unit
    power: float

    @cached_property
    def smoothing(self) -> Matrix:
        return np.exp(-(((self.knots[:, None] - self.knots) / self.bandwidth) ** 2) / 2)

    @cached_property
    def _widths(self) -> Floats:
        return np.minimum(np.gradient(self.knots), self.bandwidth)

    def cumulative(self, margins: Matrix) -> Matrix:
        """Return each row's cumulative probability at each knot, which counts half."""
        masses = np.maximum(margins @ self.smoothing, 0) ** self.power * self._widths + 1e-12
        masses /= masses.sum(axis=1, keepdims=True)
        return masses.cumsum(axis=1) - masses / 2

    def quantiles(self, margins: Matrix, levels: Sequence[float]) -> Matrix:
        """Return a row per score and a column per level."""
        return np.array([np.interp(levels, row, self.knots) for row in self.cumulative(margins)])


@dataclass(frozen=True, eq=False)
class Regressor(LinearModel):
    """Its class means are those of the scores near each knot."""

    scale: Scale
    #: The interval reaches this far, in probability, to either side of the median.
    reach: float
    decimals: int

    classes = ()

    def probabilities(self, profiles: Sequence[Profile]) -> Matrix:
        return np.zeros((len(profiles), 0))

    def _answer(self, profile: Profile, row: Row, margins: Floats) -> Prediction:
        levels = 0.5 - self.reach, 0.5, 0.5 + self.reach
        estimates = self.scale.quantiles(margins[None], levels)[0]
        low, value, high = estimates.round(self.decimals).tolist()
        answer = self._judged(profile, row, margins @ self.scale.smoothing, self._text(value), {})
        return replace(answer, value=value, interval=(low, high))

    def _compare(self, margins: Floats, against: str | None) -> Comparison:
        """Argue for the knot nearest the estimate, by default against a likely one far off."""
        knots, smoothing = self.scale.knots, self.scale.smoothing
        value = self.scale.quantiles(margins[None], [0.5])[0, 0]
        winner = int(abs(knots - value).argmin())
        distances = abs(knots - knots[winner])
        apart = distances >= min((knots[-1] - knots[0]) / 8, distances.max())
        rival = int(np.where(apart, margins @ smoothing, -np.inf).argmax())
        other = knots[rival]
        if against and (asked := int(abs(knots - float(against)).argmin())) != winner:
            rival, other = asked, float(against)
        labels = f"around {self._text(value)}", f"around {self._text(other)}"
        return Comparison([winner, rival], labels, smoothing[winner] - smoothing[rival])

    def _text(self, value: float) -> str:
        return f"{value:.{self.decimals}f}"

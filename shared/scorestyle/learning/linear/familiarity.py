"""Whether a score belongs among those that a model learned from.

A stranger's score always beats all classes but one. So the answer must also pass tests that the
model's own held-out scores pass and strangers' fail. Each test gives log-odds, 0 at its limit.
"""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.linear.columns import Columns, Floats, Row

#: The familiarity of a score on the limit of a test.
MIN_FAMILIARITY = 0.2
#: Log-odds for a distance that is twice its limit.
_STEEPNESS = -6
#: Above this share of notes that sound alone, a score is a single line.
SINGLE_LINE = 0.97


class Verdict(NamedTuple):
    """The outcome of all the tests for one score."""

    familiarity: float  # from 0 to 1
    #: A composer whom the model does not know could come as near.
    unproven: bool
    #: No class fits.
    unfamiliar: bool


@dataclass(frozen=True, eq=False)
class Familiarity:
    """The limits of the tests. ``strangers.set_limits`` finds them."""

    #: ``signs`` times these, plus the winner's offset, say how clearly the winner stands out.
    sign_weights: Floats
    offsets: Floats
    #: Not standing out is a doubt. Only by this much more, in log-odds, does no class fit.
    leeway: float
    #: The most that a score may lie from the training scores' mean, and from its class's traits.
    max_length: float = math.inf
    max_trait_distance: float = math.inf
    knows_single_lines: bool = True
    #: Each class's mean direction among the periods, and how far its scores stray from that.
    period_directions: Matrix | None = None
    max_period_distances: Floats | None = None

    def judge(
        self, profile: Profile, row: Row, strengths: Floats, trait_distance: float, alone: float
    ) -> Verdict:
        """Test one score. ``strengths`` has a figure per class, and the largest wins."""
        winner = int(strengths.argmax())
        clarity = float(signs(strengths[None])[0] @ self.sign_weights + self.offsets[winner])
        ratios = [row.length / self.max_length, trait_distance / self.max_trait_distance]
        if alone > SINGLE_LINE and not self.knows_single_lines:
            ratios.append(2)
        if self.period_directions is not None and self.max_period_distances is not None:
            distance = 1 - period_direction(profile) @ self.period_directions[winner]
            ratios.append(math.sqrt(max(distance, 0) / self.max_period_distances[winner]))
        nearness = _STEEPNESS * (max(ratios) - 1)
        log_odds = min(clarity, nearness) + math.log(MIN_FAMILIARITY / (1 - MIN_FAMILIARITY))
        familiarity = (1 + math.tanh(log_odds / 2)) / 2
        return Verdict(familiarity, clarity < 0, min(clarity + self.leeway, nearness) < 0)


def signs(strengths: Matrix) -> Matrix:
    """Return each row's largest figure, its lead over the next, and its part of the row's length.

    >>> signs(np.array([[3.0, 0.0, 4.0]])).tolist()
    [[4.0, 1.0, 0.8]]
    """
    second, top = np.partition(strengths, -2, axis=1)[:, -2:].T
    lengths = np.sqrt(np.square(strengths).sum(axis=1))
    return np.array((top, top - second, top / np.maximum(lengths, 1e-9))).T


def trait_distance(row: Row, usual: Floats, columns: Columns) -> float:
    """Return how far a score's measures are from the usual ones, in standard deviations."""
    differences = columns.standardised(row.measures) - columns.standardised(usual)
    return math.sqrt(differences @ differences / len(differences))


def share_alone(row: Row, columns: Columns) -> float:
    """Return the share of a score's attacks at which one pitch alone sounds."""
    names = [trait.name for trait in columns.catalogue.traits]
    return row.measures[names.index("single_notes") - len(names)]


def period_direction(profile: Profile) -> Floats:
    """Return the margins that the starter model gives the periods, scaled to unit length.

    A model of two composers cannot know what other music is like. This stands in for the rest.
    """
    from scorestyle.learning.starter import starter_model

    margins = starter_model("period").svm.margins([profile])[0]
    return margins / np.linalg.norm(margins)

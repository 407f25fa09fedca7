"""How fully a score shows the style of the class that won.

A stranger's score may well beat the other classes. But it seldom earns the margin that the
winner's own scores do, and its melody, harmony and texture point different ways.
"""

import numpy as np

from scorestyle.learning.calibration import Matrix, softmax
from scorestyle.learning.linear.columns import Floats

MIN_FAMILIARITY = 0.2

# Familiarity's log-odds are a weighted sum of three signs.
_ODDS_WEIGHT = 0.25
_SHORTFALL_WEIGHT = 9
_AGREEMENT_WEIGHT = 4
#: How far above chance the share of agreeing groups is for a typical known score.
_USUAL_AGREEMENT = 0.3


def familiarity(logits: Floats, group_margins: Matrix, usual_margins: Floats) -> float:
    """Return a figure from 0 to 1. ``group_margins`` has a row per group of columns."""
    winner = int(logits.argmax())
    log_odds = logits[winner] - np.logaddexp.reduce(np.delete(logits, winner))
    margin, usual = group_margins[:, winner].sum(), usual_margins[winner]
    shortfall = max(1 - margin / usual, 0) if usual > 0 else 1
    agreement = np.mean(group_margins.argmax(axis=1) == winner) - 1 / len(logits)
    total = (
        _ODDS_WEIGHT * log_odds
        - _SHORTFALL_WEIGHT * shortfall
        + _AGREEMENT_WEIGHT * (agreement - _USUAL_AGREEMENT)
    )
    return float(softmax(np.array([total, 0]))[0])

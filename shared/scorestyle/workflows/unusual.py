"""What sets a stored score apart from its library, and from its composer's other scores."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction import FEATURES
from scorestyle.extraction.value_names import upper_first, value_name

MAX_UNUSUAL = 5
#: Fewer scores do not show what is usual.
_MIN_OTHERS = 5
#: Enough for the deciles.
_SAMPLE_SIZE = 2000
#: Two features that correlate more than this tell one story.
_MAX_CORRELATION = 0.7
#: The range of the middle four fifths of a normal distribution, in standard deviations.
_DECILE_RANGE = 2.56


@dataclass(frozen=True)
class UnusualValue:
    """A feature whose value lies outside the middle four fifths of other scores'."""

    feature: str
    """Its name, as in SQL."""
    trait: str
    """The same in musical words."""
    value: float
    """In this score."""
    usual: float
    """The others' median."""
    usual_range: tuple[float, float]
    """What holds four in five of the others."""
    text: str
    """The above as one sentence."""


def unusual_values(values: NDArray[np.float64], others: NDArray[np.float64]) -> list[UnusualValue]:
    """Return the features in which a score lies furthest from the others, furthest first.

    Parameters
    ----------
    values
        The score's 117 features.
    others
        Those of the scores to compare with, a row each.
    """
    others = others[:: len(others) // _SAMPLE_SIZE + 1]
    is_amount = [feature.kind not in ("category", "flag") for feature in FEATURES]
    columns = np.flatnonzero(is_amount & ((~np.isnan(others)).sum(axis=0) >= _MIN_OTHERS))
    if not len(columns):
        return []
    values, others = values[columns], others[:, columns]
    low, usual, high = np.nanquantile(others, [0.1, 0.5, 0.9], axis=0)
    # Square roots keep rare traits, whose shares are mostly near 0, from always coming first.
    roots = np.sqrt(np.where(np.isnan(others), usual, others))
    spread = np.maximum((np.sqrt(high) - np.sqrt(low)) / _DECILE_RANGE, roots.std(axis=0))
    spread = np.maximum(spread, np.where([FEATURES[c].kind == "share" for c in columns], 0.03, 0.1))
    distance = np.abs(np.sqrt(values) - np.sqrt(usual)) / spread
    standard = (roots - roots.mean(axis=0)) / np.maximum(roots.std(axis=0), 1e-9)
    correlation = np.abs(standard.T @ standard) / len(standard)

    chosen: list[int] = []
    for at in np.argsort(-distance):
        is_outside = values[at] < low[at] or values[at] > high[at]
        if is_outside and not (correlation[at, chosen] > _MAX_CORRELATION).any():
            chosen.append(at)
    return [
        _worded(columns[at], *(float(row[at]) for row in (values, usual, low, high)))
        for at in chosen[:MAX_UNUSUAL]
    ]


def _worded(column: int, value: float, usual: float, low: float, high: float) -> UnusualValue:
    feature = FEATURES[column]
    here, middle, least, most = (value_name(x, feature) for x in (value, usual, low, high))
    spread = f" (most have {least} to {most})" if least != most else ""
    text = f"{upper_first(feature.phrase)}: {here} here; {middle} is usual{spread}."
    return UnusualValue(feature.name, feature.phrase, value, usual, (low, high), text)

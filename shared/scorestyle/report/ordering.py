"""The order in which classes are shown, and the spans that stand in for a number's classes."""

import re
from collections.abc import Iterable
from itertools import pairwise

import numpy as np
from matplotlib.ticker import MaxNLocator
from numpy.typing import NDArray

from scorestyle.labels.composers import PERIODS, composers

_MAX_SPANS = 16


def in_order(labels: Iterable[str]) -> list[str]:
    """Sort periods and known composers by time, then the rest with "Op. 9" before "Op. 10"."""
    times = {composer.name: composer.born for composer in composers()}
    times |= {period: at for at, period in enumerate(PERIODS)}

    def position(label: str) -> tuple[float, str, str]:
        padded = re.sub(r"\d+", lambda digits: digits[0].zfill(10), label.casefold())
        return times.get(label, np.inf), padded, label

    return sorted(labels, key=position)


def spans(numbers: NDArray[np.float64]) -> tuple[NDArray[np.str_], list[str]]:
    """Return each number's span, empty for NaN, and the spans that hold any, lowest first.

    >>> spans(np.array([1321, 1750, 1799, np.nan, 1900]))[0].tolist()
    ['1300–1349', '1750–1799', '1750–1799', '', '1900–1949']
    """
    known = numbers[~np.isnan(numbers)]
    if not len(known):
        return np.full(len(numbers), ""), []
    are_whole = bool((known % 1 == 0).all())
    locator = MaxNLocator(_MAX_SPANS, steps=[1, 2, 5, 10], integer=are_whole)
    low, high = known.min(), known.max()
    ticks = locator.tick_values(low, high if high > low else low + 1)
    edges = np.append(ticks, 2 * ticks[-1] - ticks[-2]).round(10) + 0  # never -0
    names = np.array([_span_name(start, end - are_whole) for start, end in pairwise(edges)])
    places = (edges.searchsorted(numbers, "right") - 1).clip(0, len(names) - 1)
    has_number = ~np.isnan(numbers)
    return np.where(has_number, names[places], ""), names[np.unique(places[has_number])].tolist()


def _span_name(first: float, last: float) -> str:
    if first == last:
        return f"{first:.10g}"
    return f"{first:.10g}{' to ' if first < 0 else '–'}{last:.10g}"

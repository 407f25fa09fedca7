"""Durations as notation writes them: plain and dotted values, ties and tuplets."""

import math
from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

#: MEI's names for the note values, by their length in quarter notes, longest first.
_VALUES = {Fraction(16): "long", Fraction(8): "breve"} | {
    Fraction(4, 2**halvings): str(2**halvings) for halvings in range(9)
}
_MAX_DOTS = 2


class NoteValue(NamedTuple):
    name: str  # "4" for a quarter note
    dots: int
    quarters: Fraction  # with the dots


class TupletGroup(NamedTuple):
    """Events ``first`` to ``stop - 1``, of which ``actual`` take the time of ``normal``."""

    first: int
    stop: int
    actual: int
    normal: int


def tied_values(quarters: Fraction) -> Iterator[NoteValue]:
    """Yield the values that, tied together, last so many quarter notes.

    A remainder shorter than a 256th note is dropped.

    >>> [(value.name, value.dots) for value in tied_values(Fraction(13, 4))]
    [('2', 1), ('16', 0)]
    """
    for plain, name in _VALUES.items():
        while quarters >= plain:
            dotted = [plain * (2 - Fraction(1, 2**dots)) for dots in range(_MAX_DOTS + 1)]
            dots = sum(length <= quarters for length in dotted) - 1
            yield NoteValue(name, dots, dotted[dots])
            quarters -= dotted[dots]


def tuplets(durations: Sequence[Fraction]) -> Iterator[TupletGroup]:
    """Group a voice's durations in one bar. An event outside any tuplet is a group of 1 to 1.

    >>> [tuple(group) for group in tuplets([Fraction(1), Fraction(2, 3), Fraction(1, 3)])]
    [(0, 1, 1, 1), (1, 3, 3, 2)]
    """
    first, time = 0, Fraction(0)
    for stop, duration in enumerate(durations, 1):
        time += duration
        if _odd_factor(time.denominator) == 1 or stop == len(durations):
            actual = _odd_factor(math.lcm(*(part.denominator for part in durations[first:stop])))
            yield TupletGroup(first, stop, actual, 2 ** (actual.bit_length() - 1))
            first = stop


def _odd_factor(number: int) -> int:
    return number // (number & -number)

"""Exact time while a score is read."""

from dataclasses import dataclass
from fractions import Fraction
from math import lcm

from scorestyle.reading.draft import check_ticks

#: Ticks: a fraction only in rare tuplets, so that common rhythms run on integers.
Time = int | Fraction

QUARTER = 2**10 * 3**2 * 5 * 7
WHOLE = 4 * QUARTER

_VALUE_NAMES = "maxima long breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th"
#: Note values, under the names that MusicXML and MuseScore give them.
NOTE_VALUES = {name: 8 * WHOLE >> halvings for halvings, name in enumerate(_VALUE_NAMES.split())}
_MAX_DOTS = 8


@dataclass
class Clock:
    """Keeps track of the fractions of a tick that some music needs.

    >>> clock = Clock()
    >>> clock.ticks(QUARTER, 11).denominator, clock.scale
    (11, 11)
    """

    #: Makes a whole number of every time that it has given.
    scale: int = 1

    def ticks(self, numerator: Time, denominator: int) -> Time:
        """Divide exactly. Every time that may be a fraction must come from here."""
        time = divide(numerator, denominator)
        if time.denominator > 1:
            self.scale = lcm(self.scale, time.denominator)
            check_ticks(self.scale * QUARTER)
        return time


def divide(numerator: Time, denominator: int) -> Time:
    """Divide exactly, into an integer if possible. See also :meth:`Clock.ticks`."""
    quotient, remainder = divmod(numerator, denominator)
    return Fraction(numerator, denominator) if remainder else quotient


def dotted(ticks: int, dots: int) -> tuple[int, int]:
    """Return the numerator and denominator of a dotted value."""
    dots = max(0, min(dots, _MAX_DOTS))
    return ticks * ((2 << dots) - 1), 1 << dots

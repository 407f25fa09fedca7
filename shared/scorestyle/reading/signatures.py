"""Key signatures for formats that write a note's accidental only where the print has one.

Letters are numbered from 0 for C to 6 for B.
"""

from collections.abc import Mapping
from typing import NamedTuple

from scorestyle.reading.assembly import STEPS

#: Semitones above C, and place on the line of fifths, by the number of the letter.
NATURALS = tuple(STEPS[letter] for letter in "CDEFGAB")


class Signature(NamedTuple):
    """A written key: its place on the line of fifths, and each letter's sharps or flats."""

    fifths: int
    sharps: tuple[int, ...]


def signature_of(fifths: int, others: Mapping[int, int] | None = None) -> Signature:
    """Return a key signature, in which ``others`` sets the sharps of further letters.

    >>> signature_of(-1, {3: 1}).sharps  # B flat, and F sharp
    (0, 0, 0, 1, 0, 0, -1)
    """
    usual = {letter: (fifths + 5 - place) // 7 for letter, (_, place) in enumerate(NATURALS)}
    sharps = tuple({**usual, **(others or {})}.values())
    return Signature(fifths or sum(sharps), sharps)

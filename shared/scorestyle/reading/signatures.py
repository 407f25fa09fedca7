"""Key signatures: the accidentals that they imply, and their transposition.

Letters are numbered from 0 for C to 6 for B.
"""

from collections.abc import Mapping
from typing import NamedTuple

from scorestyle.reading.draft import STEPS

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


def interval_in_fifths(semitones: int, steps: int | None) -> int:
    """Return an interval on the line of fifths; the plainest one if no steps fit it."""
    fifths = 7 * semitones - 12 * (steps or 0)
    return fifths if steps is not None and abs(fifths) < 12 else (fifths + 5) % 12 - 5


def concert_key(fifths: int, shift: int) -> int:
    """Move a key along the line of fifths, respelling it if that passes seven accidentals."""
    key = fifths + shift
    return (key + 5) % 12 - 5 if shift and abs(key) > 7 else key

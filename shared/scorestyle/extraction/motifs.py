"""Melodies as strings of bytes, in which a motif is found by plain substring search.

A melody is a voice, with the top note of each chord. It goes on across a rest shorter than a half
note. Each note has two bytes: its step to the next note, and its note value.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike, NDArray

from scorestyle.errors import UsageError
from scorestyle.extraction.feature import Arrays
from scorestyle.extraction.texture import Texture

MAX_MOTIF_NOTES = 200
_LONGEST_REST_QUARTERS = 2
#: The byte of a repeated pitch and of a quarter note. A step of 0 ends a melody.
_MIDDLE = 128
#: Enough to tell dotted, double-dotted, triplet and quintuplet values apart.
_CODES_PER_DOUBLING = 16
_MAX_DOUBLINGS = 3
_PITCH = re.compile(r"([a-g])([#♯]{1,2}|x|[b♭-]{1,2}|[n♮])?(\d)?", re.IGNORECASE)
_VALUE = re.compile(r"(\d{1,3})(\.{0,3})")
_LETTERS = dict(zip("cdefgab", (0, 2, 4, 5, 7, 9, 11), strict=True))
_ALTERATIONS = {"#": 1, "♯": 1, "x": 2, "b": -1, "♭": -1, "-": -1, "n": 0, "♮": 0}


@dataclass(frozen=True)
class Motif:
    """A melody to look for; get one from :func:`parse_motif`."""

    steps: bytes
    #: The notes must have one of these rhythms; any rhythm if there is none.
    rhythms: tuple[bytes, ...] = ()

    def __len__(self) -> int:
        return len(self.steps) + 1

    def starts(self, melodies: Arrays) -> Iterator[int]:
        """Yield where it occurs in what :func:`encode_melodies` gave. Matches may overlap."""
        steps, values = melodies["steps"].tobytes(), melodies["values"].tobytes()
        at = -1
        while (at := steps.find(self.steps, at + 1)) >= 0:
            if not self.rhythms or values.startswith(self.rhythms, at):
                yield at


def parse_motif(melody: str, rhythm: str | None = None, *, scaled: bool = False) -> Motif:
    """Read a melody as a user types it.

    Parameters
    ----------
    melody
        Pitches such as ``G4 F#4 Bb3``. One without an octave lies nearest to the one before.
    rhythm
        A value for each: ``4`` is a quarter note, ``8.`` a dotted eighth, ``12`` a triplet eighth,
        ``0`` a breve, and ``2+8`` a tie.
    scaled
        Whether the rhythm may also be halved or doubled, up to three times.

    Examples
    --------
    >>> parse_motif("G4 A4 B4 C5") == parse_motif("c, d, e, f")
    True
    """
    pitches: list[int] = []
    for name in _words(melody):
        pitches.append(_midi(name, pitches[-1] if pitches else None))
    if not 2 <= len(pitches) <= MAX_MOTIF_NOTES:
        raise UsageError(f"a melody needs 2 to {MAX_MOTIF_NOTES} notes, such as 'G4 A4 B4 C5'")
    steps = _step_codes(np.diff(pitches)).tobytes()
    if not (values := [_quarters(value) for value in _words(rhythm or "")]):
        return Motif(steps)
    if len(values) != len(pitches):
        raise UsageError(f"the melody has {len(pitches)} notes, but the rhythm has {len(values)}")
    doublings = range(-_MAX_DOUBLINGS, _MAX_DOUBLINGS + 1) if scaled else [0]
    return Motif(steps, tuple(_value_codes(np.ldexp(values, n)).tobytes() for n in doublings))


def encode_melodies(texture: Texture) -> Arrays:
    """Return ``steps`` and ``values``, a byte each for every note of ``texture.lines``."""
    lines, quarter = texture.lines, texture.quarter
    steps = np.zeros(len(lines.note), np.uint8)
    steps[:-1] = _step_codes(lines.motion)
    last = (~lines.joined).nonzero()[0]
    before, after = lines.note[last], lines.note[1:][last]
    silence = texture.onset[after] - texture.onset[before] - texture.duration[before]
    is_long = silence >= _LONGEST_REST_QUARTERS * quarter
    steps[last[is_long | (texture.voices[after] != texture.voices[before])]] = 0
    return {"steps": steps, "values": _value_codes(lines.duration / quarter)}


def _step_codes(semitones: NDArray[np.int64]) -> NDArray[np.uint8]:
    return _bytes(semitones + _MIDDLE, 1)


def _value_codes(quarters: ArrayLike) -> NDArray[np.uint8]:
    return _bytes(np.rint(np.log2(quarters) * _CODES_PER_DOUBLING + _MIDDLE), 0)


def _bytes(codes: np.ndarray, least: int) -> NDArray[np.uint8]:
    return np.minimum(np.maximum(codes, least), 255).astype(np.uint8)


def _words(text: str) -> list[str]:
    return text.replace(",", " ").replace(";", " ").split()


def _midi(name: str, previous: int | None) -> int:
    if not (match := _PITCH.fullmatch(name)):
        raise UsageError(f"{name[:20]!r} is not a pitch such as C4, F#5 or Bb3")
    letter, signs, octave = (part.lower() for part in match.groups(""))
    pitch = _LETTERS[letter] + sum(_ALTERATIONS[sign] for sign in signs)
    if octave or previous is None:
        return pitch + 12 * (int(octave or 4) + 1)
    return previous + (pitch - previous + 5) % 12 - 5


def _quarters(value: str) -> float:
    total = 0.0
    for tied in value.split("+"):
        if not (match := _VALUE.fullmatch(tied)):
            raise UsageError(f"{value[:20]!r} is not a note value such as 4, 8. or 2+8")
        digits, dots = match.groups()
        plain = 4 / int(digits) if int(digits) else 4 * 2 ** len(digits)
        total += plain * (2 - 0.5 ** len(dots))
    return total

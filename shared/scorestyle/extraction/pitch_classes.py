"""Pitch classes, from 0 for C, and sets of them as 12 bits, of which bit 0 is C."""

from typing import TypeVar

import numpy as np

from scorestyle.extraction.arrays import Integers

Classes = TypeVar("Classes", int, np.ndarray)

#: Every MIDI pitch and every signed distance between two, the negative ones last. A table that is
#: made from it is indexed by a pitch or a distance, which is quicker than arithmetic.
SEMITONES = np.concatenate((np.arange(128), np.arange(-128, 0)))
#: The pitch class of a pitch, or a distance within the octave.
CLASS_OF = SEMITONES % 12
#: The set that holds only a pitch's class.
CLASS_BIT = 1 << CLASS_OF

SETS = np.arange(4096)
#: A row per set, with a 1 for each pitch class in it.
MEMBERS = np.unpackbits(
    SETS.astype("<u2").view(np.uint8).reshape(-1, 2), 1, 12, bitorder="little"
).astype(np.float32)


def class_set(*pitch_classes: int) -> int:
    """Return the set of these pitch classes.

    >>> class_set(0, 4, 7)
    145
    """
    return sum(1 << pitch_class for pitch_class in pitch_classes)


def seen_from(sets: Classes, pitch_class: Integers | int) -> Classes:
    """Transpose sets downwards, so that this pitch class becomes C.

    >>> seen_from(class_set(7, 11, 2), 7) == class_set(0, 4, 7)
    True
    """
    return sets * 0x1001 >> pitch_class & 0xFFF  # type: ignore[return-value]


def transpositions(sets: np.ndarray | int) -> np.ndarray:
    """Return sets transposed upwards by 0 to 11 semitones, along a new first axis."""
    return np.array([seen_from(np.asarray(sets), -up % 12) for up in range(12)])


#: The least of each set's transpositions, which stands for them all.
SHAPE_OF_SET = transpositions(SETS).min(0)

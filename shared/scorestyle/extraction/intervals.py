"""Simple intervals: distances folded into 1 to 12 semitones, with 0 for a unison."""

import numpy as np

#: By semitones, up to 13: a rank that is equal for the major and the minor form of an interval.
#: The tritone has a rank of its own.
INTERVAL_SIZE = np.array([0, 1, 1, 2, 2, 3, 4, 5, 6, 6, 7, 7, 8, 9])
INTERVAL_NAMES = {
    1: "minor_second",
    2: "major_second",
    3: "minor_third",
    4: "major_third",
    5: "fourth",
    6: "tritone",
    7: "fifth",
    8: "minor_sixth",
    9: "major_sixth",
    10: "minor_seventh",
    11: "major_seventh",
    12: "octave",
}


def simple_interval(distance: int) -> int:
    """Fold an unsigned distance in semitones, so that two octaves are 12."""
    return (distance - 1) % 12 + 1 if distance else 0


def interval_words(semitones: int) -> str:
    """Name a simple interval, as in "minor third"."""
    return INTERVAL_NAMES.get(semitones, "unison").replace("_", " ")

"""The types of pitch-class sets, and their names."""

import numpy as np

from scorestyle.extraction.pitch_classes import MEMBERS, SETS, SHAPE_OF_SET, class_set, seen_from

#: One transposition of each type of set, and the type of every set.
TYPES = (SHAPE_OF_SET == SETS).nonzero()[0]
TYPE_OF = TYPES.searchsorted(SHAPE_OF_SET)

#: The chords that a stretch of music is matched to, in semitones above the root.
QUALITIES = {
    "major triad": (0, 4, 7),
    "minor triad": (0, 3, 7),
    "diminished triad": (0, 3, 6),
    "augmented triad": (0, 4, 8),
    "dominant seventh": (0, 4, 7, 10),
    "minor seventh chord": (0, 3, 7, 10),
    "major seventh chord": (0, 4, 7, 11),
    "half-diminished seventh": (0, 3, 6, 10),
    "diminished seventh": (0, 3, 6, 9),
}
DEGREES = ("1", "♭2", "2", "♭3", "3", "4", "♯4", "5", "♭6", "6", "♭7", "7")

_OTHER_SETS = {
    "single pitch class": (0,),
    "semitone or major seventh": (0, 1),
    "whole tone or minor seventh": (0, 2),
    "minor third or major sixth": (0, 3),
    "major third or minor sixth": (0, 4),
    "bare fifth or fourth": (0, 7),
    "tritone": (0, 6),
    "suspended fourth": (0, 5, 7),
    "dominant seventh without its fifth": (0, 4, 10),
    "dominant seventh without its third": (0, 7, 10),
    "minor seventh chord without its fifth": (0, 3, 10),
    "major seventh chord without its fifth": (0, 4, 11),
    "major triad with added ninth": (0, 2, 4, 7),
    "major triad with added fourth": (0, 4, 5, 7),
    "minor triad with added ninth": (0, 2, 3, 7),
    "French sixth": (0, 4, 6, 10),
    "dominant ninth": (0, 2, 4, 7, 10),
    "dominant minor ninth": (0, 1, 4, 7, 10),
    "pentatonic scale": (0, 2, 4, 7, 9),
    "first five notes of a major scale": (0, 2, 4, 5, 7),
    "major hexachord": (0, 2, 4, 5, 7, 9),
    "whole-tone scale": (0, 2, 4, 6, 8, 10),
    "diatonic scale": (0, 2, 4, 5, 7, 9, 11),
    "harmonic minor scale": (0, 2, 3, 5, 7, 8, 11),
    "chromatic scale": tuple(range(12)),
}
_NAMED = {
    seen_from(class_set(*steps), -root % 12): (name, root)
    for name, steps in (QUALITIES | _OTHER_SETS).items()
    for root in reversed(range(12))
}


def _templates() -> np.ndarray:
    chords = MEMBERS[[class_set(*steps) for steps in QUALITIES.values()]]
    chords -= chords.mean(axis=1, keepdims=True)
    chords /= np.linalg.norm(chords, axis=1, keepdims=True)
    above_root = (SETS[:12, None] - SETS[:12]) % 12
    return np.hstack([chord[above_root] for chord in chords], dtype=float)


#: A column for each quality on each of the twelve roots, with mean 0 and length 1.
CHORD_TEMPLATES = _templates()


def type_words(classes: int) -> str:
    """Name a set whatever its transposition.

    >>> type_words(0b10010001), type_words(0b111)
    ('major triad', 'pitch-class set 0–1–2')
    """
    if classes in _NAMED:
        return _NAMED[classes][0]
    return "pitch-class set " + "–".join(map(str, np.flatnonzero(MEMBERS[classes])))


def figure_words(classes: int) -> str:
    """Name a set seen from its bass note.

    >>> figure_words(0b100001001)
    'major triad over its third'
    """
    name, root = _NAMED.get(classes, ("", 0))
    if name in QUALITIES:
        member = ("root", "third", "fifth", "seventh")[QUALITIES[name].index(-root % 12)]
        return f"{name} over its {member}"
    if classes == 1:
        return "bass note alone or in octaves"
    return name if name and not root else f"notes {degree_words(classes)} from the bass"


def degree_words(classes: int) -> str:
    """Spell a set as degrees of a major scale on bit 0."""
    return "–".join(degree for step, degree in enumerate(DEGREES) if classes >> step & 1)

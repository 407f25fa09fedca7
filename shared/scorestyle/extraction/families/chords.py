"""Chords and vertical intervals, weighted by how long they sound.

A sonority is the pitch-class set of a slice. Silence is left out of every share.
"""

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.intervals import INTERVAL_NAMES, interval_words
from scorestyle.extraction.pitch_classes import (
    CLASS_OF,
    MEMBERS,
    SETS,
    SHAPE_OF_SET,
    class_set,
    seen_from,
    transpositions,
)
from scorestyle.extraction.tally import Tally
from scorestyle.extraction.texture import Texture

#: Name: words, and the semitones above the root.
_TYPES = {
    "unison": ("one pitch class", (0,)),
    "open_fifth": ("a bare fifth or fourth", (0, 7)),
    "bare_major_third": ("a bare major third or minor sixth", (0, 4)),
    "bare_minor_third": ("a bare minor third or major sixth", (0, 3)),
    "major": ("a major triad", (0, 4, 7)),
    "minor": ("a minor triad", (0, 3, 7)),
    "diminished": ("a diminished triad", (0, 3, 6)),
    "augmented": ("an augmented triad", (0, 4, 8)),
    "suspended": ("a fourth and a fifth over one note", (0, 5, 7)),
    "open_dominant": ("a dominant seventh without its fifth", (0, 4, 10)),
    "open_minor_seventh": ("a minor seventh chord without its fifth", (0, 3, 10)),
    "dominant_seventh": ("a dominant seventh chord", (0, 4, 7, 10)),
    "minor_seventh": ("a minor seventh chord", (0, 3, 7, 10)),
    "major_seventh": ("a major seventh chord", (0, 4, 7, 11)),
    "half_diminished": ("a half-diminished seventh chord", (0, 3, 6, 10)),
    "diminished_seventh": ("a diminished seventh chord", (0, 3, 6, 9)),
    "french_sixth": ("a French sixth chord", (0, 4, 6, 10)),
    "added_second": ("a major triad with an added second", (0, 2, 4, 7)),
    "dominant_ninth": ("a dominant ninth chord", (0, 2, 4, 7, 10)),
    "minor_ninth": ("a dominant minor ninth chord", (0, 1, 4, 7, 10)),
}


def _inversions(*names: str) -> list[np.ndarray]:
    """Mark the sets of these types over the root, then those over the third, and so on."""
    shapes = [_TYPES[name][1] for name in names]
    return [
        np.isin(SETS, [seen_from(class_set(*shape), shape[factor]) for shape in shapes])
        for factor in range(len(shapes[0]))
    ]


_TYPE_OF_SET = np.full(len(SETS), len(_TYPES))
for _position, (_words, _shape) in enumerate(_TYPES.values()):
    _TYPE_OF_SET[transpositions(class_set(*_shape))] = _position
_SIZE = np.bitwise_count(SETS).astype(np.int64)
#: For each interval class from 1 to 6, how many pairs of each set have it.
_PAIRS = [np.bitwise_count(SETS & seen_from(SETS, n)) // (2 if n == 6 else 1) for n in range(1, 7)]
_TRIADS = _inversions("major", "minor")
#: For a triad seen from its top note, which of its notes that is; otherwise 3.
_TOP_FACTOR = np.select(_TRIADS, range(3), 3)


class _Chords:
    def __init__(self, texture: Texture) -> None:
        self.slices = slices = texture.slices
        self.above_bass = seen_from(slices.classes, CLASS_OF[slices.bass])
        self.shapes = Tally.of_bins(np.bincount(SHAPE_OF_SET[slices.classes], slices.duration)[1:])


def _outer_voices(chords: _Chords) -> np.ndarray:
    slices = chords.slices
    factor = _TOP_FACTOR[seen_from(slices.classes, CLASS_OF[slices.top])]
    return factor * 128 + (slices.top - slices.bass)


FAMILY = Family("chords", _Chords, abridged=True)

_sets = Histogram(FAMILY, len(SETS), lambda c: c.above_bass, lambda c: c.slices.duration)
_sets.among("sounding time", SETS > 0)
for _position, (_name, (_words, _shape)) in enumerate(_TYPES.items()):
    _sets.share(f"c_{_name}", f"time on {_words}", f"on {_words}", _position == _TYPE_OF_SET)
_sets.share(
    "c_cluster",
    "time on clusters",
    "with three pitch classes a semitone apart",
    SETS & seen_from(SETS, 1) & seen_from(SETS, 2) > 0,
)
_sets.share(
    "c_whole_tone",
    "time on whole-tone chords",
    "on four or more pitch classes of one whole-tone scale, and no others",
    (_SIZE > 3) & (SETS & class_set(1, 3, 5, 7, 9, 11) == 0),
)
_sets.share(
    "c_dissonant",
    "time on dissonant sonorities",
    "with a second, seventh or tritone between any two notes, or a fourth above the bass",
    (_PAIRS[0] + _PAIRS[1] + _PAIRS[5] + MEMBERS[:, 5]) > 0,
)
_sets.mean(
    "c_classes_mean",
    "pitch classes",
    "pitch classes sounding at once",
    "Mean number of pitch classes over the sounding time.",
    _SIZE,
)
for _semitones, _pairs in enumerate(_PAIRS, start=1):
    _words = f"{interval_words(_semitones)}s{' or their inversions' * (_semitones < 6)}"
    _sets.mean(
        f"c_interval_class_{_semitones}",
        "pairs",
        f"{_words} per sonority",
        f"Mean number of {_words} between pitch classes, over the sounding time.",
        _pairs,
    )
_sets.among("the time with two pitch classes or more", _SIZE > 1)
for _semitones in range(1, 12):
    _words = f"a {interval_words(_semitones)} above the bass"
    _name = f"c_bass_{INTERVAL_NAMES[_semitones]}"
    _sets.share(_name, f"time with {_words}", f"that has {_words}", MEMBERS[:, _semitones])

_SEVENTHS = _inversions("dominant_seventh", "minor_seventh", "major_seventh", "half_diminished")
for _kind, _what, _positions in (
    ("triad", "major and minor triads", _TRIADS),
    ("seventh", "dominant, minor, major and half-diminished sevenths", _SEVENTHS),
):
    _sets.among(f"the time on {_what}", np.any(_positions, 0))
    for _factor, _codes in zip(("root", "third", "fifth", "seventh"), _positions, strict=False):
        _words = f"with the {_factor} in the bass"
        _sets.share(f"c_{_kind}_on_{_factor}", f"{_kind}s {_words}", _words, _codes)

_FACTOR, _DISTANCE = digits(4, 128)
_outer = Histogram(FAMILY, len(_FACTOR), _outer_voices, lambda c: c.slices.duration)
_outer.among("the time on major and minor triads", _FACTOR < 3)
for _position, _factor in enumerate(("root", "third", "fifth")):
    _words = f"with the {_factor} on top"
    _outer.share(f"c_triad_under_{_factor}", f"triads {_words}", _words, _position == _FACTOR)
_outer.among("the time with two pitches or more", _DISTANCE > 0)
for _semitones, _name in INTERVAL_NAMES.items():
    _words = f"{interval_words(_semitones)}s between the outer voices"
    _outer.share(
        f"c_outer_{_name}", _words, f"that has {_words}", (_DISTANCE - _semitones) % 12 == 0
    )

FAMILY.define(
    "c_shapes",
    "count",
    "number of different sonorities",
    "Number of distinct pitch-class sets, counting transpositions as one.",
    lambda chords: len(chords.shapes),
)
FAMILY.define(
    "c_shape_entropy",
    "bits",
    "variety of sonorities",
    "Entropy of the time spent on each such set.",
    lambda chords: chords.shapes.entropy,
)
FAMILY.define(
    "c_top_shape_share",
    "share",
    "time on the prevailing sonority",
    "Share of sounding time on the set that has most of it, in any transposition.",
    lambda chords: chords.shapes.ranked_share(),
)

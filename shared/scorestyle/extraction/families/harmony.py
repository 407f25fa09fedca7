"""The 35 harmony features: intervals within slices, and chords.

A chord is a slice of three or more pitch classes. Without chords, their density and their
count of durations are 0 and their other features are NaN.
"""

import numpy as np

from scorestyle.extraction.arrays import Flags, distinct
from scorestyle.extraction.feature import Family
from scorestyle.extraction.intervals import INTERVAL_NAMES, interval_words, simple_interval
from scorestyle.extraction.pitch_classes import SETS, class_set, transpositions
from scorestyle.extraction.slices import Slices
from scorestyle.extraction.tally import Tally, count_of, ratio
from scorestyle.extraction.texture import Texture

#: Name: phrase, and semitones above the root or else the number of pitch classes.
_CHORD_TYPES: dict[str, tuple[str, tuple[int, ...] | int]] = {
    "minor_triad": ("minor triads", (0, 3, 7)),
    "major_triad": ("major triads", (0, 4, 7)),
    "diminished_triad": ("diminished triads", (0, 3, 6)),
    "augmented_triad": ("augmented triads", (0, 4, 8)),
    "other_triad": ("three-note chords other than triads", 3),
    "minor_seventh_chord": ("minor seventh chords", (0, 3, 7, 10)),
    "dominant_seventh_chord": ("dominant seventh chords", (0, 4, 7, 10)),
    "major_seventh_chord": ("major seventh chords", (0, 4, 7, 11)),
    "other_tetrad": ("four-note chords other than minor, dominant or major sevenths", 4),
    "complex_chord": ("chords of five or more pitch classes", 5),
}


def _type_of_each_set() -> np.ndarray:
    """Return the position in ``_CHORD_TYPES`` for each 12-bit set that is a chord."""
    shapes = [shape for _, shape in _CHORD_TYPES.values()]
    types = np.zeros_like(SETS)
    for size in (3, 4, 5):
        types[np.bitwise_count(SETS) >= size] = shapes.index(size)
    for position, shape in enumerate(shapes):
        if isinstance(shape, tuple):
            types[transpositions(class_set(*shape))] = position
    return types


_TYPE_OF_SET = _type_of_each_set()
_ROLL_ROWS = 132  # eleven octaves
#: The simple interval between two rows of a piano roll; 0 unless the second is the higher.
_INTERVAL_OF_ROWS = np.array([simple_interval(distance) for distance in range(_ROLL_ROWS)])[
    np.triu(np.arange(_ROLL_ROWS) - np.arange(_ROLL_ROWS)[:, None])
]
#: Words of 64 slices that are compared at once; it bounds the memory for long scores.
_WORDS_AT_ONCE = 32


def _sounding_intervals(roll: Flags) -> np.ndarray:
    """Count the simple intervals between all pairs of pitches in all slices."""
    words = np.packbits(roll, axis=1).view(np.uint64)
    used = np.maximum.reduce(words, 1).nonzero()[0]
    words = words.T.take(used, 1)
    together = np.zeros((len(used), len(used)))
    for start in range(0, len(words), _WORDS_AT_ONCE):
        block = words[start : start + _WORDS_AT_ONCE]
        shared = np.bitwise_count(block[:, :, None] & block[:, None, :])
        together += np.add.reduce(shared, 0, np.uint16)
    return np.bincount(_INTERVAL_OF_ROWS.take(used, 0).take(used, 1).ravel(), together.ravel(), 13)


def _chords(slices: Slices) -> tuple[np.ndarray, ...]:
    """Return the slices' counts of pitch classes; the chords' sets, sizes, lengths and hashes."""
    class_count = np.bitwise_count(slices.classes)
    chords = (class_count >= 3).nonzero()[0]
    sets, size = slices.classes[chords].astype(np.int16), slices.size[chords].astype(np.uint8)
    return class_count, sets, size, slices.duration[chords], slices.pitch_hash[chords]


class _Harmony:
    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        blocks = [(_sounding_intervals(s.roll), *_chords(s)) for s in texture.slice_blocks()]
        joined = blocks[0] if len(blocks) == 1 else map(np.concatenate, zip(*blocks, strict=True))
        pairs, class_count, self.sets, size, ticks, self.pitch_sets = joined
        del blocks
        self.intervals = Tally.of_bins(np.add.reduce(pairs.reshape(-1, 13), 0, np.int64)[1:], 1)
        class_counts = np.bincount(class_count, minlength=3)
        self.dyads = int(class_counts[2])
        self.class_counts = Tally.of_bins(class_counts[3:], 3)
        self.doubled = count_of(size > np.bitwise_count(self.sets))
        self.sizes = Tally.of_small(size)
        self.types = Tally.of_small(_TYPE_OF_SET.take(self.sets))
        self.ticks = Tally.of(ticks)


FAMILY = Family("harmony", _Harmony)
_define = FAMILY.define

FAMILY.define_several(
    [
        (
            f"h_{name}",
            "share",
            f"{interval_words(size)}s sounding together",
            "Share of pitch pairs in slices whose simple interval is the "
            f"{interval_words(size)} ({size}).",
        )
        for size, name in INTERVAL_NAMES.items()
    ],
    lambda harmony: harmony.intervals.shares(INTERVAL_NAMES),
)
_define(
    "h_top_interval",
    "category",
    "prevailing harmonic interval",
    "The commonest simple interval between two pitches of a slice: 1 to 12 semitones.",
    lambda harmony: harmony.intervals.commonest(),
)
_define(
    "h_top_interval_share",
    "share",
    "weight of the prevailing harmonic interval",
    "Share of pitch pairs in slices that have the commonest simple interval.",
    lambda harmony: harmony.intervals.ranked_share(),
)
_define(
    "h_dyad_density",
    "per quarter note",
    "two-note sonorities per quarter note",
    "Slices of exactly two pitch classes per quarter note of the score's length.",
    lambda harmony: ratio(harmony.dyads, harmony.texture.quarters),
)
_define(
    "h_chord_density",
    "per quarter note",
    "chords per quarter note",
    "Chords per quarter note of the score's length.",
    lambda harmony: ratio(len(harmony.sets), harmony.texture.quarters),
)
_define(
    "h_chord_notes_mean",
    "pitches",
    "notes per chord",
    "Mean number of pitches in a chord.",
    lambda harmony: harmony.sizes.mean,
)
_define(
    "h_chord_notes_std",
    "pitches",
    "variation in the thickness of chords",
    "Standard deviation of the number of pitches in a chord.",
    lambda harmony: harmony.sizes.std,
)
_define(
    "h_chord_classes_mean",
    "pitch classes",
    "pitch classes per chord",
    "Mean number of pitch classes in a chord.",
    lambda harmony: harmony.class_counts.mean,
)
_define(
    "h_chord_classes_std",
    "pitch classes",
    "variation in the richness of chords",
    "Standard deviation of the number of pitch classes in a chord.",
    lambda harmony: harmony.class_counts.std,
)
_define(
    "h_doubled_chords",
    "share",
    "chords with octave doubling",
    "Share of chords that have a pitch class in two octaves or more.",
    lambda harmony: ratio(harmony.doubled, len(harmony.sets)),
)
_define(
    "h_unique_chords",
    "share",
    "variety of chord voicings",
    "Distinct sets of pitches among the chords, divided by chords.",
    lambda harmony: ratio(len(distinct(harmony.pitch_sets)), len(harmony.sets)),
)
_define(
    "h_chord_durations",
    "count",
    "number of different chord lengths",
    "Number of distinct durations of chords.",
    lambda harmony: len(harmony.ticks),
)
_define(
    "h_chord_duration_mean",
    "quarter notes",
    "average chord length",
    "Mean duration of a chord, in quarter notes.",
    lambda harmony: harmony.ticks.mean / harmony.texture.quarter,
)
_define(
    "h_top_chord_share",
    "share",
    "chords on the prevailing harmony",
    "Share of chords that have the commonest pitch-class set.",
    lambda harmony: ratio(int(np.bincount(harmony.sets).max(initial=0)), len(harmony.sets)),
)
FAMILY.define_several(
    [
        (f"h_{name}", "share", words, f"Share of {words} among chords, by pitch-class set.")
        for name, (words, _) in _CHORD_TYPES.items()
    ],
    lambda harmony: harmony.types.shares(range(len(_CHORD_TYPES))),
)

"""The 25 pitch features: range, the commonest pitches and pitch classes, and key signatures.

Without notes, the counts are 0 and the rest is NaN.
"""

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.tally import share_of
from scorestyle.extraction.texture import Texture


class _Pitch:
    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        self.pitches = texture.pitch_tally
        self.classes = texture.class_tally


def _top_class_distance(pitch: _Pitch) -> float:
    distance = abs(pitch.classes.commonest(0) - pitch.classes.commonest(1))
    return 6 - abs(6 - distance)


def _top_pitch_ratio(pitch: _Pitch) -> float:
    if len(pitch.pitches) < 2:
        return np.nan
    return pitch.pitches.ranked_share(1) / pitch.pitches.ranked_share(0)


def _signatures(texture: Texture) -> np.ndarray:
    """Return the key signature in force at each note, or the only one."""
    keys = texture.score.keys
    if len(set(keys["fifths"].tolist())) == 1:
        return keys["fifths"][:1]
    # Number the staves' stretches of time end to end, so that one search serves all staves.
    stride = len(texture.spans.moments) + 1
    starts = keys["staff"].astype(np.int64) * stride
    starts += texture.spans.moments.searchsorted(keys["onset_ticks"])
    order = starts.argsort(kind="stable")
    in_force = starts[order].searchsorted(texture.staff * stride + texture.spans.start, "right") - 1
    return keys["fifths"][order][in_force]


def _accidentals(pitch: _Pitch) -> float:
    # A signature's seven notes lie from one fifth below its major tonic to five above.
    above_tonic = pitch.texture.spelling - _signatures(pitch.texture)
    return share_of((above_tonic < -1) | (above_tonic > 5))


FAMILY = Family("pitch", _Pitch)
_define = FAMILY.define

_define(
    "p_min",
    "MIDI pitch",
    "lowest pitch",
    "Lowest MIDI pitch; middle C is 60.",
    lambda pitch: pitch.pitches.min,
)
_define(
    "p_max", "MIDI pitch", "highest pitch", "Highest MIDI pitch.", lambda pitch: pitch.pitches.max
)
_define(
    "p_range",
    "semitones",
    "compass in semitones",
    "Highest minus lowest pitch, in semitones.",
    lambda pitch: pitch.pitches.max - pitch.pitches.min,
)
_define(
    "p_mean", "MIDI pitch", "average pitch", "Mean MIDI pitch.", lambda pitch: pitch.pitches.mean
)
_define(
    "p_std",
    "semitones",
    "spread of pitches in semitones",
    "Standard deviation of pitches, in semitones.",
    lambda pitch: pitch.pitches.std,
)
_define(
    "p_distinct_pitches",
    "count",
    "number of different pitches",
    "Number of distinct pitches.",
    lambda pitch: len(pitch.pitches),
)
_define(
    "p_distinct_classes",
    "count",
    "number of different pitch classes",
    "Number of distinct pitch classes.",
    lambda pitch: len(pitch.classes),
)
_define(
    "p_top_pitch_distance",
    "semitones",
    "semitones between the two commonest pitches",
    "Semitones between the two commonest pitches.",
    lambda pitch: abs(pitch.pitches.commonest(0) - pitch.pitches.commonest(1)),
)
_define(
    "p_top_class_distance",
    "category",
    "interval between the two commonest pitch classes",
    "Semitones between the two commonest pitch classes, the shorter way round: 1 to 6.",
    _top_class_distance,
)
FAMILY.define_several(
    [
        (
            f"p_class_rank_{rank:02}",
            "share",
            f"notes on the {ordinal}commonest pitch class",
            f"Share of notes in the {ordinal}commonest pitch class.",
        )
        for rank, ordinal in enumerate(["", "2nd ", "3rd ", *(f"{n}th " for n in range(4, 13))], 1)
    ],
    lambda pitch: pitch.classes.ranked_shares(12),
)
_define(
    "p_top_pitch_share",
    "share",
    "notes on the commonest pitch",
    "Share of notes that have the commonest pitch.",
    lambda pitch: pitch.pitches.ranked_share(),
)
_define(
    "p_top_pitch_ratio",
    "ratio",
    "balance of the two commonest pitches",
    "Count of the second commonest pitch divided by that of the commonest.",
    _top_pitch_ratio,
)
_define(
    "p_key_changes",
    "count",
    "number of key changes",
    "Number of moments at which the key signature changes on any staff.",
    lambda pitch: len(set(pitch.texture.score.keys["onset_ticks"].tolist()) - {0}),
)
_define(
    "p_accidentals",
    "share",
    "notes outside the key signature",
    "Share of notes whose spelling is outside the key signature in force on their staff.",
    _accidentals,
)

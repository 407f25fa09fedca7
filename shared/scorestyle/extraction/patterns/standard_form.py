"""A score without what editions differ in. Whatever is counted in it is the same for them all.

It has no bars, signatures, staves, voices, spelling, ornaments or grace notes. It is transposed
to a common mean pitch, and its note values are halved or doubled to a common mean length.
"""

import math
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.texture import PITCHES, Integers, Texture
from scorestyle.score import tables
from scorestyle.score.tables import Score

#: A style shows in far fewer, so the rest of a longer score is left out, to bound the memory.
MAX_NOTES = 100_000
_MEAN_PITCH = 64


class StandardForm(NamedTuple):
    score: Score
    rows: Integers  # of each note, in the note table as it was read
    #: How many times the edition doubles the standard note values; negative if it halves them.
    doublings: int


def standard_form(texture: Texture) -> StandardForm:
    """Return the standard form of a texture that has notes. Its usual note is about an eighth."""
    score = texture.score
    columns = (texture.duration, texture.midi, texture.onset)
    order = np.lexsort([column[:MAX_NOTES] for column in columns])
    duration, pitch, onset = (column[order] for column in columns)
    # Rounding settles a mean that lies just between two values alike in every edition.
    doublings = math.floor(round(np.log2(duration / score.ticks_per_quarter).mean(), 9) + 1.5)
    finer = max(-doublings, 0)

    notes = np.zeros(len(order), tables.NOTE_DTYPE)
    notes["onset_ticks"], notes["duration_ticks"] = (onset - onset[0]) << finer, duration << finer
    notes["midi"] = (pitch + _MEAN_PITCH - pitch.sum() // len(pitch)).clip(0, PITCHES - 1)
    standard = Score(
        notes=notes,
        rests=score.rests[:0],
        bars=np.zeros(1, tables.BAR_DTYPE),
        meters=score.meters[:0],
        keys=score.keys[:0],
        written_onsets=score.written_onsets[:0],
        ticks_per_quarter=score.ticks_per_quarter << max(doublings, 0),
        length_ticks=int((notes["onset_ticks"] + notes["duration_ticks"]).max()),
    )
    return StandardForm(standard, np.flatnonzero(~score.notes["grace"])[order], doublings)

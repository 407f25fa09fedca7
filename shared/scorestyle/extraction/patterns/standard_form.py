"""A score without what editions differ in. Whatever is counted in it is the same for them all.

It has no bars, signatures, staves, voices, spelling, ornaments or grace notes. It is transposed
to a common mean pitch, and its note values are halved or doubled to a common mean length.
"""

import math

import numpy as np

from scorestyle.extraction.arrays import Integers
from scorestyle.extraction.notes import Notes
from scorestyle.extraction.tally import mean_of
from scorestyle.extraction.texture import PITCHES

#: A style shows in far fewer, so the rest of a longer score is left out, to bound the memory.
MAX_NOTES = 100_000
_MEAN_PITCH = 64


class StandardForm(Notes):
    """The standard form of one or more notes. Its usual note is about an eighth."""

    def __init__(self, notes: Notes) -> None:
        onset, pitch = notes.onset[:MAX_NOTES], notes.midi[:MAX_NOTES]
        #: Each note's position among those given.
        self.order = _shorter_unisons_first(onset, pitch, notes.duration[:MAX_NOTES])
        duration = notes.duration[self.order]
        # Rounding settles a mean that lies just between two values alike in every edition.
        usual = round(mean_of(np.log2(duration / notes.quarter)), 9)
        #: How many times the edition doubles the standard note values; negative if it halves them.
        self.doublings = math.floor(usual + 1.5)
        finer, coarser = max(-self.doublings, 0), max(self.doublings, 0)
        pitch = pitch + (_MEAN_PITCH - int(pitch.sum()) // len(pitch))
        super().__init__(
            onset << finer,
            duration << finer,
            np.minimum(np.maximum(pitch, 0), PITCHES - 1),
            notes.quarter << coarser,
        )
        if len(notes) <= MAX_NOTES:  # the same attacks, which need not be sought twice
            self.attack, self.attack_after = notes.attack, notes.attack_after[self.order]


def _shorter_unisons_first(onset: Integers, pitch: Integers, duration: Integers) -> Integers:
    """Return an order of the notes that does not depend on their staves and voices."""
    order = np.arange(len(onset))
    in_unison = np.zeros(len(onset), bool)
    in_unison[1:] = (onset[1:] == onset[:-1]) & (pitch[1:] == pitch[:-1])
    if np.count_nonzero(in_unison[1:] & (duration[1:] < duration[:-1])):
        in_unison[:-1] |= in_unison[1:]
        moved = in_unison.nonzero()[0]
        order[moved] = moved[np.lexsort((duration[moved], pitch[moved], onset[moved]))]
    return order

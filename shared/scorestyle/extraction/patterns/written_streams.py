"""The streams of a score as it is written, with its voices and bars, for the group ``patterns``."""

import numpy as np

from scorestyle.extraction.arrays import Integers, differences, run_starts
from scorestyle.extraction.hashing import MULTIPLIER
from scorestyle.extraction.patterns.chord_streams import HarmonyStream
from scorestyle.extraction.patterns.melodies import Melody
from scorestyle.extraction.patterns.streams import Streams
from scorestyle.extraction.texture import Texture


class WrittenStreams(Streams):
    """The streams of a texture that has notes. Places in the bar are in ticks, per sonority."""

    def __init__(self, texture: Texture) -> None:
        super().__init__(texture, texture.rows)
        notes = texture.lines.note
        previous = np.arange(len(notes)) - ~run_starts(texture.voices[notes])
        #: The top note of each chord in each voice of each staff.
        self.voices = Melody(self.all_notes, notes, previous)

        bar = texture.bar[texture.attacks.first]
        self.in_bar, self.beat_ticks = _metre(texture, bar)
        beat, self.in_beat = np.divmod(self.in_bar, self.beat_ticks)
        self.beats = HarmonyStream(self.sonorities, run_starts(bar) | run_starts(beat))

        moves = np.sign(differences(self.sonorities.top)) + 3 * self.in_beat + 2
        mixed = moves * (MULTIPLIER - 2**64)
        #: For each beat, a hash of when in it the top note rises, falls or stays.
        self.contours = np.add.reduceat(mixed ^ mixed >> 29, self.beats.first)


def _metre(texture: Texture, bar: Integers) -> tuple[Integers, Integers]:
    """Return each attack's ticks from the start of its bar, and the ticks of a beat there."""
    meters, onset, whole = texture.score.meters, texture.attacks.onset, 4 * texture.quarter
    numerator, denominator = np.full((2, len(onset)), 4)
    if len(meters):
        meter = np.maximum(meters["onset_ticks"].searchsorted(onset, "right") - 1, 0)
        numerator = meters["numerator"].astype(np.int64)[meter]
        denominator = meters["denominator"].astype(np.int64)[meter]
    compound = (numerator % 3 == 0) & (numerator > 3)

    starts = texture.score.bars["onset_ticks"].copy()
    if len(starts) > 1:  # A pickup is the end of a bar.
        starts[0] = min(starts[1] - whole * numerator[0] // denominator[0], 0)
    return onset - starts[bar], np.maximum(whole * (1 + 2 * compound) // denominator, 1)

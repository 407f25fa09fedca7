"""Where each attack falls in its bar and its beat.

The beat is the time signature's denominator, or three of them in 6/8, 9/8, 12/8 and their like.
A short first bar is an upbeat. Without a time signature, 4/4 is assumed within the bars given.
"""

import numpy as np

from scorestyle.extraction.arrays import run_starts
from scorestyle.extraction.texture import Texture
from scorestyle.score.bars import whole_bars
from scorestyle.score.excerpts import bar_edges

#: Places within a beat are counted in these parts, which fit halves and thirds.
PARTS = 96


def is_compound(numerator: int) -> bool:
    """Tell whether a time signature's beat is three of its units."""
    return numerator > 3 and numerator % 3 == 0


class Beats:
    """Arrays with an entry per attack, but for ``first``."""

    def __init__(self, texture: Texture) -> None:
        score, attacks = texture.score, texture.attacks
        meters = score.meters.tolist() or [(0, 4, 4)]
        units = [3 if is_compound(numerator) else 1 for _, numerator, _ in meters]
        beats = [
            (4 * texture.quarter * unit / denominator, numerator // unit)
            for (_, numerator, denominator), unit in zip(meters, units, strict=True)
        ]
        changes = np.array([onset for onset, _, _ in meters[1:]], np.int64)
        in_force = changes.searchsorted(attacks.onset, "right")
        self.ticks, self.per_bar = np.array(beats).T.take(in_force, axis=1)
        whole = whole_bars(score)["onset_ticks"]
        starts = score.bars["onset_ticks"].astype(np.float64)
        #: The first bar's length in beats, if it is short.
        self.upbeat = 0.0
        if len(score.meters) and len(whole) > 1 and whole[1] < (full := beats[0][0] * beats[0][1]):
            starts[0], self.upbeat = whole[1] - full, whole[1] / beats[0][0]
        #: The row of ``Score.bars`` at which each attack's bar begins.
        self.bar = texture.bar[attacks.first]
        self.bar_count = len(whole) - int(self.upbeat > 0)
        if len(whole) < len(score.bars):
            # The second half of a split bar goes on counting; a second ending starts afresh.
            edges = bar_edges(score)
            begun = edges.searchsorted(whole)[whole.searchsorted(attacks.onset, "right") - 1]
            fits = edges[self.bar + 1] - starts[begun] <= self.ticks * self.per_bar
            self.bar = np.where(fits, begun, self.bar)
        place = ((attacks.onset - starts[self.bar]) * (PARTS / self.ticks) + 0.5).astype(np.int64)
        #: The beat's number in the bar, from 0, and the parts of it that have passed.
        self.number = place // PARTS
        self.within = place - self.number * PARTS
        self.is_downbeat = place == 0
        #: The first attack of each beat that has any.
        self.first = run_starts(self.bar << 32 | self.number).nonzero()[0]

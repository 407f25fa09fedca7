"""A score's marks, and the means to place notes among them.

An excerpt keeps earlier marks that still hold, at negative times. They set levels and speeds,
but are not counted.
"""

import numpy as np

from scorestyle.errors import UsageError
from scorestyle.extraction.arrays import run_starts
from scorestyle.extraction.tally import count_of
from scorestyle.extraction.texture import Texture
from scorestyle.score.marks import Marks


def marks_of(texture: Texture) -> Marks:
    """Return the marks, which a score must have been read with."""
    if texture.score.marks is None:
        raise UsageError("this score was read without its marks: read it with scorestyle.read")
    return texture.score.marks


def end_to_end(texture: Texture, row: np.ndarray, ticks: np.ndarray) -> np.ndarray:
    """Lay the times of staves or parts one after another, so that one search serves them all."""
    return row.astype(np.int64) << 32 | texture.spans.moments.searchsorted(ticks)


def attack_count(texture: Texture) -> int:
    """Count the attacks, without the memory that describing those of a huge score takes."""
    return count_of(run_starts(texture.onset))


def distinct_times(onsets: np.ndarray) -> int:
    """Count the distinct moments, from time 0 on, among the onsets of some marks."""
    return len({ticks for ticks in onsets.tolist() if ticks >= 0})

"""Bars as a musician counts them.

``Score.bars`` has a row wherever a barline stands, so a bar that a repeat sign or the end of a line
splits has two.
"""

import numpy as np
from numpy.typing import NDArray

from scorestyle.score.tables import Score, Table

_MAX_ENDINGS = 2
#: Two rows fill a bar if they miss its length by no more than this share.
_TOLERANCE = 1e-5


def whole_bars(score: Score) -> Table:
    r"""Return the rows of ``score.bars`` that begin a bar, a pickup among them.

    A row continues the one before if it has the same number, as a second ending does, or if the two
    together just fill the metre.

    >>> from scorestyle.reading import read_score
    >>> split = read_score(b"**kern\n*M2/4\n=1\n4c\n=:|!\n4d\n=2\n2e\n*-\n", "split.krn")
    >>> split.bars["number"].tolist(), whole_bars(split)["number"].tolist()
    ([1, 1, 2], [1, 2])
    """
    numbers = score.bars["number"]
    lengths, full = _lengths(score)
    continues = np.zeros(len(numbers), bool)
    continues[1:] = numbers[1:] == numbers[:-1]
    if np.count_nonzero(continues):
        # A long run of full bars under one number is a file that does not number its bars.
        runs, is_full = (~continues).cumsum(), lengths >= full
        continues &= ~is_full | (np.bincount(runs, is_full)[runs] <= _MAX_ENDINGS)
    excess = lengths[1:] + lengths[:-1] - full[:-1]
    completes = (abs(excess) <= _TOLERANCE * full[:-1]) & (full[1:] == full[:-1])
    for row in (completes.nonzero()[0] + 1).tolist():
        if row > 1 and not continues[row - 1] and not continues[row + 1 : row + 2].any():
            continues[row] = True
    return score.bars.compress(~continues)


def count_bars(score: Score) -> int:
    r"""Return how many bars a score has: a split bar counts once, and a pickup not at all.

    >>> from scorestyle.reading import read_score
    >>> count_bars(read_score(b"**kern\n*M2/4\n4g\n=1\n4c\n=:|!\n4d\n=2\n4e\n*-\n", "a.krn"))
    2
    """
    bars = whole_bars(score)
    if len(bars) == 1:
        return 1
    full = _lengths(score)[1][0]
    is_short = bars["onset_ticks"][1] < full if full else bars["number"][0] == 0
    return len(bars) - bool(is_short)


def _lengths(score: Score) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Return the ticks of each row, and those of a full bar there; 0 without a metre."""
    onsets, meters, whole = score.bars["onset_ticks"], score.meters, 4 * score.ticks_per_quarter
    full = np.array([0.0, *(beats / unit * whole for _, beats, unit in meters.tolist())])
    in_force = meters["onset_ticks"].searchsorted(onsets, "right")
    return np.concatenate((onsets[1:], [score.length_ticks])) - onsets, full[in_force]

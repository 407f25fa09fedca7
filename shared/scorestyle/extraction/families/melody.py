"""The 25 melody features, over the moves between neighbouring notes of every line.

All are NaN for a score with no move.
"""

import numpy as np

from scorestyle.extraction.arrays import Flags
from scorestyle.extraction.feature import Family
from scorestyle.extraction.intervals import INTERVAL_NAMES, interval_words, simple_interval
from scorestyle.extraction.tally import count_of, ratio
from scorestyle.extraction.texture import Texture


class _Melody:
    def __init__(self, texture: Texture) -> None:
        self.lines = texture.lines
        self.moves = texture.move_tally
        self.distances = self.moves.regrouped(abs)
        self.intervals = self.distances.regrouped(simple_interval)


def _share(condition: Flags, among: Flags) -> float:
    return ratio(count_of(condition & among), count_of(among))


def _common_distances(melody: _Melody) -> float:
    moves = melody.moves
    return sum([20 * count >= moves.total for count in moves.counts.values()]) if moves else np.nan


def _duration_changes(melody: _Melody) -> float:
    duration = melody.lines.duration
    return _share(duration[1:] != duration[:-1], melody.lines.joined)


def _contour_changes(melody: _Melody) -> float:
    direction, joined = np.sign(melody.lines.motion), melody.lines.joined
    return _share(direction[1:] != direction[:-1], joined[1:] & joined[:-1])


FAMILY = Family("melody", _Melody)
_define = FAMILY.define

FAMILY.define_several(
    [
        (
            f"m_{name}",
            "share",
            f"melodic {interval_words(size)}s",
            f"Share of moves whose simple interval is the {interval_words(size)} ({size}).",
        )
        for size, name in INTERVAL_NAMES.items()
    ],
    lambda melody: melody.intervals.shares(INTERVAL_NAMES),
)
_define(
    "m_up",
    "share",
    "rising motion",
    "Share of moves that rise.",
    lambda melody: melody.moves.share_where(lambda move: move > 0),
)
_define(
    "m_down",
    "share",
    "falling motion",
    "Share of moves that fall.",
    lambda melody: melody.moves.share_where(lambda move: move < 0),
)
_define(
    "m_same",
    "share",
    "repeated notes",
    "Share of moves that repeat the pitch.",
    lambda melody: melody.moves.share(0),
)
_define(
    "m_top_interval",
    "category",
    "prevailing melodic interval",
    "The commonest simple interval of a move: 0 to 12 semitones.",
    lambda melody: melody.intervals.commonest(),
)
_define(
    "m_top_interval_share",
    "share",
    "motion by the prevailing melodic interval",
    "Share of moves that have the commonest simple interval.",
    lambda melody: melody.intervals.ranked_share(),
)
_define(
    "m_interval_mean",
    "semitones",
    "average melodic interval within the octave",
    "Mean simple interval of a move, in semitones.",
    lambda melody: melody.intervals.mean,
)
_define(
    "m_interval_std",
    "semitones",
    "spread of melodic intervals within the octave",
    "Standard deviation of the moves' simple intervals, in semitones.",
    lambda melody: melody.intervals.std,
)
_define(
    "m_distance_mean",
    "semitones",
    "average size of a melodic move",
    "Mean unfolded, unsigned distance of a move, in semitones.",
    lambda melody: melody.distances.mean,
)
_define(
    "m_distance_std",
    "semitones",
    "spread in the size of melodic moves",
    "Standard deviation of the moves' unfolded, unsigned distances, in semitones.",
    lambda melody: melody.distances.std,
)
_define(
    "m_common_distances",
    "count",
    "number of melodic moves in frequent use",
    "Number of signed distances that each make up 5% of the moves or more.",
    _common_distances,
)
_define(
    "m_large_leaps",
    "share",
    "leaps beyond an octave",
    "Share of moves of more than an octave, rising or falling.",
    lambda melody: melody.distances.share_where(lambda distance: distance > 12),
)
_define(
    "m_duration_changes",
    "share",
    "changes of note value along a line",
    "Share of moves to a note of another duration.",
    _duration_changes,
)
_define(
    "m_contour_changes",
    "share",
    "changes of melodic direction",
    "Of the moves that follow another, the share in a new direction: up, down or level.",
    _contour_changes,
)

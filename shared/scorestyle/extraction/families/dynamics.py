"""Dynamics as marked. Levels are in steps: p is −1.5, mp −0.5, mf 0.5, f 1.5, and so on.

A note has the level last marked in its part, or in any part if its own has no levels at all.
Without marks, the rates are 0 and the rest is NaN.
"""

import math

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram
from scorestyle.extraction.tally import Tally, mean_of, ratio, share_of, spread_of
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.marked import attack_count, distinct_times, end_to_end, marks_of

_LEVELS = ("ppp", "pp", "p", "mp", "mf", "f", "ff", "fff")
#: A rank counts the levels from 0, which is ppp or softer; less this, it is in steps.
_MIDDLE = 3.5
_NO_LEVEL = len(_LEVELS)


class _Dynamics:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.marks = texture, marks_of(texture)
        self.is_level = self.marks.dynamics["level"] != 0
        #: Each note's rank, and the change at each part's marks after its first.
        self.rank = self.changes = np.zeros(0, np.int64)
        if np.count_nonzero(self.is_level) and len(texture):
            self._place_notes(self.marks.dynamics.compress(self.is_level))
        self.tally = Tally.of_bins(np.bincount(self.rank)[:_NO_LEVEL])

    def _place_notes(self, levels: np.ndarray) -> None:
        texture, level = self.texture, levels["level"].astype(np.int64)
        ranks = np.minimum(np.maximum(level + 4 - (level > 0), 0), _NO_LEVEL - 1)
        # A part's marks are in the row after its number; row 0 has all, for parts without any.
        row_of_staff = np.zeros(max(levels["staff"].max(), texture.staff.max()) + 1, np.int64)
        row_of_staff[texture.staff] = texture.part + 1
        own = row_of_staff[levels["staff"]]
        places = end_to_end(texture, own, levels["onset_ticks"])
        places = np.concatenate((places, places & 0xFFFFFFFF))
        order = places.argsort(kind="stable")
        places, ranks = places[order], ranks.take(order, mode="wrap")
        rows = places >> 32

        row_of_part = np.zeros(texture.part.max() + 2, np.int64)
        row_of_part[own] = own
        row = row_of_part[1:][texture.part]
        last = places.searchsorted(row << 32 | texture.spans.start, "right") - 1
        self.rank = np.where((last >= 0) & (rows[last] == row), ranks[last], _NO_LEVEL)
        follows = (rows[1:] == rows[:-1]) & (rows[1:] > 0) & (places[1:] != places[:-1])
        self.changes = abs(ranks[1:] - ranks[:-1])[follows]


def _statistics(dynamics: _Dynamics) -> list[float]:
    tally = dynamics.tally
    if not tally.total:
        return [math.nan] * 8
    has_level = dynamics.rank != _NO_LEVEL
    notes = np.bincount(dynamics.texture.part, has_level)
    sums = np.bincount(dynamics.texture.part, dynamics.rank * has_level)
    return [
        tally.mean - _MIDDLE,
        tally.std,
        tally.min - _MIDDLE,
        tally.max - _MIDDLE,
        tally.max - tally.min,
        dynamics.rank[has_level.argmax()] - _MIDDLE,
        spread_of(sums[notes > 0] / notes[notes > 0]),
        tally.total / len(has_level),
    ]


def _rates(dynamics: _Dynamics) -> list[float]:
    marks, attacks = dynamics.marks, attack_count(dynamics.texture)
    onsets = marks.dynamics["onset_ticks"]
    kinds = (
        onsets[dynamics.is_level],
        onsets[marks.dynamics["accent"]],
        marks.hairpins["onset_ticks"],
    )
    return [ratio(100 * distinct_times(kind), attacks) for kind in kinds]


def _hairpins(dynamics: _Dynamics) -> list[float]:
    hairpins = dynamics.marks.hairpins
    ticks = hairpins["duration_ticks"]
    length = mean_of(ticks[ticks > 0]) / dynamics.texture.quarter
    return [share_of(hairpins["direction"] > 0), share_of(hairpins["in_words"]), length]


FAMILY = Family("dynamics", _Dynamics, needs_marks=True)

FAMILY.define_several(
    [
        ("dyn_mean", "steps", "average dynamic level", "Mean level of the notes that have one."),
        ("dyn_std", "steps", "spread of dynamic levels", "Standard deviation of those levels."),
        ("dyn_min", "steps", "softest dynamic", "Softest level of a note; ppp at the least."),
        ("dyn_max", "steps", "loudest dynamic", "Loudest level of a note; fff at the most."),
        ("dyn_range", "steps", "dynamic range", "Loudest less softest level."),
        ("dyn_first", "steps", "opening dynamic", "Level of the first note that has one."),
        (
            "dyn_between_parts",
            "steps",
            "dynamic contrast between parts",
            "Standard deviation of the parts' mean levels.",
        ),
        ("dyn_coverage", "share", "notes with a dynamic", "Share of notes that have a level."),
    ],
    _statistics,
)

_RANK = np.arange(_NO_LEVEL + 1)
_notes = Histogram(FAMILY, len(_RANK), lambda dynamics: dynamics.rank)
_notes.among("the notes with a level", _RANK != _NO_LEVEL)
for _rank, _name in enumerate(_LEVELS):
    _words = _name + {"ppp": " or softer", "fff": " or louder"}.get(_name, "")
    _notes.share(f"dyn_{_name}", f"notes at {_words}", f"that are {_words}", _rank == _RANK)

_changes = Histogram(FAMILY, len(_RANK), lambda dynamics: dynamics.changes)
_changes.among("a part's marked levels, after its first,")
_changes.mean(
    "dyn_change_mean",
    "steps",
    "size of dynamic changes",
    "Mean distance between successive levels of a part.",
    _RANK,
)
_changes.share(
    "dyn_contrasts",
    "abrupt dynamic contrasts",
    "that lie three steps or more from the last, as f from p",
    _RANK >= 3,
)

FAMILY.define_several(
    [
        (f"dyn_{name}", "per 100 attacks", phrase, f"Moments with {words}, per 100 attacks.")
        for name, phrase, words in (
            ("marks", "dynamic marks", "a marked level"),
            ("accents", "sforzandos", "sf, fp or a like accent"),
            ("hairpins", "hairpins", "the start of a hairpin, cresc. or dim."),
        )
    ],
    _rates,
)
FAMILY.define_several(
    [
        ("dyn_crescendos", "share", "crescendos among hairpins", "Share of hairpins that grow."),
        ("dyn_in_words", "share", "cresc. and dim. in words", "Share of hairpins given in words."),
        (
            "dyn_hairpin_length",
            "quarter notes",
            "length of hairpins",
            "Mean length of the hairpins whose end is marked.",
        ),
    ],
    _hairpins,
)

"""Articulation as marked: signs on notes, slurs and fermatas.

A stroke is the notes that start together on one staff. Without marks, shares and rates are 0.
"""

import numpy as np

from scorestyle.extraction.arrays import distinct, lazy
from scorestyle.extraction.feature import Family
from scorestyle.extraction.tally import count_of, mean_of, ratio, share_of
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.marked import distinct_times, end_to_end, marks_of
from scorestyle.score.marks import Articulation


class _Strokes:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.marks = texture, marks_of(texture)

    @lazy
    def places(self) -> np.ndarray:
        """Each stroke's staff and time, as ``end_to_end`` numbers them."""
        return distinct(self.texture.staff << 32 | self.texture.spans.start)

    def position(self, staff: np.ndarray, ticks: np.ndarray) -> np.ndarray:
        """Return the first stroke of each staff at or after each time."""
        return self.places.searchsorted(end_to_end(self.texture, staff, ticks))


def _signs(strokes: _Strokes) -> list[float]:
    signs, notes = strokes.marks.articulations, len(strokes.texture)
    if not (len(signs) and notes):
        return [ratio(0, notes)] * (len(Articulation) + 1)
    count = len(strokes.places)
    # A sign on the end of a tie belongs to the stroke that began it.
    stroke = np.maximum(strokes.position(signs["staff"], signs["onset_ticks"] + 1) - 1, 0)
    marked = np.zeros((len(Articulation), count), bool)
    marked[signs["kind"], stroke] = True
    return [np.count_nonzero(row) / count for row in (*marked, marked.any(0))]


def _slurs(strokes: _Strokes) -> list[float]:
    slurs = strokes.marks.slurs
    if not len(slurs):
        return [ratio(0, len(strokes.texture))] * 2 + [np.nan] * 3
    count = len(strokes.places)
    first = strokes.position(slurs["staff"], slurs["onset_ticks"])
    stop = strokes.position(slurs["staff"], slurs["onset_ticks"] + slurs["duration_ticks"] + 1)
    open_slurs = (np.bincount(first, None, count + 1) - np.bincount(stop, None, count + 1)).cumsum()
    return [
        ratio(100 * len(slurs), count),
        ratio(count_of(open_slurs), count),
        mean_of(stop - first),
        share_of(stop - first == 2),
        mean_of(slurs["duration_ticks"]) / strokes.texture.quarter,
    ]


FAMILY = Family("articulation", _Strokes, needs_marks=True)

FAMILY.define_several(
    [
        *(
            (f"art_{name}", "share", f"{name} notes", f"Share of strokes with the {name} sign.")
            for name in (kind.name.lower() for kind in Articulation)
        ),
        ("art_marked", "share", "articulated notes", "Share of strokes with any of those signs."),
    ],
    _signs,
)
FAMILY.define_several(
    [
        ("art_slurs", "per 100 strokes", "slurs", "Slurs per 100 strokes."),
        ("art_slurred", "share", "slurred notes", "Share of strokes under a slur on their staff."),
        ("art_slur_strokes", "strokes", "notes per slur", "Mean number of strokes under a slur."),
        ("art_slurred_pairs", "share", "two-note slurs", "Share of slurs over just two strokes."),
        (
            "art_slur_length",
            "quarter notes",
            "length of slurs",
            "Mean time from the start of a slur's first note to the start of its last.",
        ),
    ],
    _slurs,
)
FAMILY.define(
    "art_fermatas",
    "count",
    "number of fermatas",
    "Number of moments at which any staff has a fermata.",
    lambda strokes: distinct_times(strokes.marks.fermatas["onset_ticks"]),
)

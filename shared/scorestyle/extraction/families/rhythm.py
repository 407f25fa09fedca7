"""The 32 rhythm features: durations, metre, density, rests and decoration.

Without notes, the counts and the density are 0 and the statistics of durations are NaN.
"""

import math

from scorestyle.extraction.feature import Family
from scorestyle.extraction.tally import Tally, count_of, ratio
from scorestyle.extraction.texture import Texture

#: In quarter notes.
NOTE_VALUES = {
    "32nd": 0.125,
    "16th": 0.25,
    "eighth": 0.5,
    "quarter": 1.0,
    "half": 2.0,
    "whole": 4.0,
    "breve": 8.0,
    "dotted_32nd": 0.1875,
    "dotted_16th": 0.375,
    "dotted_eighth": 0.75,
    "dotted_quarter": 1.5,
    "dotted_half": 3.0,
    "dotted_whole": 6.0,
}
_DUPLE_METERS = {(2, 2), (2, 4), (4, 4), (6, 8)}


class _Rhythm:
    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        self.score = texture.score
        self.quarter = texture.quarter
        self.ticks = Tally.of(texture.duration)
        self.meters: list[tuple[int, int, int]] = texture.score.meters.tolist()


def _top_two_ratio(rhythm: _Rhythm) -> float:
    first, second = rhythm.ticks.commonest(0), rhythm.ticks.commonest(1)
    return first / second if first > second else second / first


def _other_durations(rhythm: _Rhythm) -> float:
    ticks = rhythm.ticks
    named = sum([ticks.counts.get(value * rhythm.quarter, 0) for value in NOTE_VALUES.values()])
    return ratio(ticks.total - named, ticks.total)


def _bar_length(rhythm: _Rhythm) -> float:
    time_in_force: dict[tuple[int, int], int] = {}
    end = rhythm.score.length_ticks
    for onset, beats, unit in reversed(rhythm.meters):
        time_in_force[beats, unit] = time_in_force.get((beats, unit), 0) + end - onset
        end = onset
    ranked = [(-time, 4 * beats / unit) for (beats, unit), time in time_in_force.items()]
    return min(ranked)[1] if ranked else math.nan


FAMILY = Family("rhythm", _Rhythm)
_define = FAMILY.define

_define(
    "r_duration_min",
    "quarter notes",
    "length of the shortest note",
    "Shortest note duration, in quarter notes.",
    lambda rhythm: rhythm.ticks.min / rhythm.quarter,
)
_define(
    "r_duration_max",
    "quarter notes",
    "length of the longest note",
    "Longest note duration, in quarter notes.",
    lambda rhythm: rhythm.ticks.max / rhythm.quarter,
)
_define(
    "r_duration_mean",
    "quarter notes",
    "average note length",
    "Mean note duration, in quarter notes.",
    lambda rhythm: rhythm.ticks.mean / rhythm.quarter,
)
_define(
    "r_duration_std",
    "quarter notes",
    "spread of note lengths",
    "Standard deviation of note durations, in quarter notes.",
    lambda rhythm: rhythm.ticks.std / rhythm.quarter,
)
_define(
    "r_duration_range",
    "quarter notes",
    "gap between the longest and shortest notes",
    "Longest minus shortest note duration, in quarter notes.",
    lambda rhythm: (rhythm.ticks.max - rhythm.ticks.min) / rhythm.quarter,
)
_define(
    "r_distinct_durations",
    "count",
    "number of different note values",
    "Number of distinct note durations.",
    lambda rhythm: len(rhythm.ticks),
)
_define(
    "r_top_duration",
    "quarter notes",
    "length of the prevailing note value",
    "The commonest note duration, in quarter notes.",
    lambda rhythm: rhythm.ticks.commonest() / rhythm.quarter,
)
_define(
    "r_top_duration_share",
    "share",
    "notes in the prevailing note value",
    "Share of notes that have the commonest duration.",
    lambda rhythm: rhythm.ticks.ranked_share(),
)
_define(
    "r_top_two_share",
    "share",
    "notes in the two prevailing note values",
    "Share of notes that have one of the two commonest durations.",
    lambda rhythm: min(rhythm.ticks.ranked_share(0) + rhythm.ticks.ranked_share(1), 1.0),
)
_define(
    "r_top_two_ratio",
    "ratio",
    "ratio of the two prevailing note values",
    "Of the two commonest durations, the longer divided by the shorter.",
    _top_two_ratio,
)
FAMILY.define_several(
    [
        (f"r_{name}", "share", words, f"Share of notes that are {words} (duration {quarters:g}).")
        for name, quarters in NOTE_VALUES.items()
        for words in ["breves" if name == "breve" else f"{name.replace('_', ' ')} notes"]
    ],
    lambda rhythm: rhythm.ticks.shares([value * rhythm.quarter for value in NOTE_VALUES.values()]),
)
_define(
    "r_other_durations",
    "share",
    "tuplets and irregular note values",
    "Share of notes with none of the 13 plain and dotted durations, such as triplets.",
    _other_durations,
)
_define(
    "r_meter_changes",
    "count",
    "number of metre changes",
    "Number of changes of time signature.",
    lambda rhythm: len(rhythm.meters[1:]),
)
_define(
    "r_bar_length",
    "quarter notes",
    "length of the bar",
    "Bar length of the time signature in force for longest, in quarter notes.",
    _bar_length,
)
_define(
    "r_duple",
    "flag",
    "duple metre",
    "1 if the first time signature is 2/2, 2/4, 4/4 or 6/8, otherwise 0.",
    lambda rhythm: rhythm.meters[0][1:] in _DUPLE_METERS if rhythm.meters else math.nan,
)
_define(
    "r_triple",
    "flag",
    "triple metre",
    "1 if the first time signature's numerator is 3 or 9, otherwise 0.",
    lambda rhythm: rhythm.meters[0][1] in (3, 9) if rhythm.meters else math.nan,
)
_define(
    "r_note_density",
    "per quarter note",
    "notes per quarter note",
    "Notes per quarter note of the score's length.",
    lambda rhythm: ratio(rhythm.ticks.total, rhythm.texture.quarters),
)
_define(
    "r_rests",
    "share",
    "rests",
    "Printed rests as a share of rests and written notes; a chord is one, a tied pair two.",
    lambda rhythm: ratio(
        len(rhythm.score.rests), len(rhythm.score.rests) + len(rhythm.score.written_onsets)
    ),
)
_define(
    "r_grace_notes",
    "per note",
    "grace notes per note",
    "Grace notes divided by notes.",
    lambda rhythm: ratio(len(rhythm.score.notes) - rhythm.ticks.total, rhythm.ticks.total),
)
_define(
    "r_ornaments",
    "share",
    "ornamented notes",
    "Share of notes with a trill, mordent, turn or tremolo.",
    lambda rhythm: ratio(count_of(rhythm.texture.column("ornament")), rhythm.ticks.total),
)

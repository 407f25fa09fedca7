"""Metre: time signatures, where attacks fall in the bar, syncopation and pulse.

Without a time signature, all but the number of bars is NaN.
"""

import math
from collections.abc import Callable

import numpy as np

from scorestyle.extraction.arrays import run_starts
from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.tally import count_of, ratio, share_of, variation_of
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.beats import PARTS, Beats, is_compound
from scorestyle.extraction.views.moves import Moves
from scorestyle.score.bars import count_bars

_LEVELS = {
    "downbeat": "on the first beat of the bar",
    "beat": "on another beat",
    "half_beat": "halfway through a beat",
    "third_beat": "one or two thirds through a beat",
    "quarter_beat": "one or three quarters through a beat",
    "finer": "at any other place within a beat",
}
_LEVEL_OF_PART = np.full(PARTS, 5)
for _level, _division in ((4, 4), (3, 3), (2, 2), (1, 1)):
    _LEVEL_OF_PART[:: PARTS // _division] = _level
#: Name: words, and the distance in beats.
_PULSES = {
    "half_beat": ("half a beat", 0.5),
    "beat": ("a beat", 1),
    "two_beats": ("two beats", 2),
    "three_beats": ("three beats", 3),
    "four_beats": ("four beats", 4),
}
_LAGS = np.array([[lag] for _, lag in _PULSES.values()])


class _Metre:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.score = texture, texture.score
        self.meters = [meter[1:] for meter in self.score.meters.tolist()]
        self.beats = beats = texture.view(Beats)
        self.level = _LEVEL_OF_PART[beats.within] - beats.is_downbeat
        self.bar_first = run_starts(beats.bar).nonzero()[0]


def _line_notes(metre: _Metre) -> np.ndarray:
    """Code each note by its level, the move into it, and whether it outlasts its beat and bar."""
    beats, moves = metre.beats, metre.texture.view(Moves)
    attack = moves.attack
    if not metre.meters:
        return attack[:0]
    # Half a part absorbs the rounding of tuplets.
    end = (beats.within[attack] - 0.5) / PARTS + metre.texture.lines.duration / beats.ticks[attack]
    past_bar = end > (beats.per_bar - beats.number)[attack]
    return (metre.level[attack] * 6 + moves.kind[:-1]) * 4 + (end > 1) * 2 + past_bar


def _bar_count(metre: _Metre) -> float:
    whole = metre.texture.whole
    return metre.beats.bar_count if whole is metre.score else count_bars(whole)


def _signature(metre: _Metre) -> list[float]:
    if not metre.meters:
        return [math.nan] * 6
    numerator, denominator = metre.meters[0]
    compound = is_compound(numerator)
    beats = numerator // 3 if compound else numerator
    return [
        numerator,
        denominator,
        beats,
        compound,
        beats in (5, 7, 11, 13),
        len(set(metre.meters)),
    ]


def _cross_rhythms(metre: _Metre) -> float:
    levels = np.bitwise_or.reduceat(1 << metre.level, metre.beats.first)
    return share_of((levels & 0b01000 > 0) & (levels & 0b10100 > 0))


def _bar_rhythms(metre: _Metre) -> list[float]:
    beats = metre.beats
    place = (beats.number * PARTS + beats.within + 1).astype(np.float64)
    # A sum of scattered numbers, one per place, stands for a bar's set of places.
    rhythms = np.add.reduceat(np.sin(place * place), metre.bar_first)
    distinct = ratio(len(set(rhythms.tolist())), len(rhythms))
    return [share_of(rhythms[1:] == rhythms[:-1]), distinct]


def _pulses(metre: _Metre) -> list[float]:
    onset = metre.texture.attacks.onset
    if not (metre.meters and len(onset)):
        return [math.nan] * len(_PULSES)
    later = onset + _LAGS * metre.beats.ticks
    found = onset.take(onset.searchsorted(later), mode="clip") == later
    within = later <= onset[-1]
    return [
        ratio(count_of(hits), count_of(tried)) for hits, tried in zip(found, within, strict=True)
    ]


def _metrical(formula: Callable[[_Metre], float]) -> Callable[[_Metre], float]:
    return lambda metre: formula(metre) if metre.meters else math.nan


FAMILY = Family("metre", _Metre, abridged=True)

FAMILY.define(
    "met_bars",
    "count",
    "number of bars",
    "Number of bars; a split bar counts once, and an upbeat not at all.",
    _bar_count,
)
FAMILY.define_several(
    [
        ("met_numerator", "number", "upper figure", "Numerator of the first time signature."),
        ("met_denominator", "number", "lower figure", "Denominator of the first time signature."),
        ("met_beats", "beats", "beats per bar", "Beats in a bar of the first time signature."),
        ("met_compound", "flag", "compound metre", "1 if its numerator is 6, 9, 12, 15 and so on."),
        ("met_irregular", "flag", "irregular metre", "1 if it has 5, 7, 11 or 13 beats."),
        ("met_signatures", "count", "number of metres", "Number of distinct time signatures."),
    ],
    _signature,
)
FAMILY.define(
    "met_upbeat",
    "beats",
    "length of the upbeat",
    "Length of the first bar if it is short; otherwise 0.",
    _metrical(lambda metre: metre.beats.upbeat),
)

_LEVEL, _KIND, _PAST_BEAT, _PAST_BAR = digits(len(_LEVELS), 6, 2, 2)
_notes = Histogram(FAMILY, len(_LEVEL), _line_notes)
_notes.among("the lines' notes")
for _level, (_name, _words) in enumerate(_LEVELS.items()):
    _notes.share(f"met_on_{_name}", f"notes {_words}", f"that start {_words}", _level == _LEVEL)
_notes.share(
    "met_syncopated",
    "notes syncopated across a beat",
    "that start between beats and last past the next",
    (_LEVEL > 1) & _PAST_BEAT,
)
_notes.share(
    "met_across_barline",
    "notes held across the barline",
    "that start after the downbeat and last past the next barline",
    (_LEVEL > 0) & _PAST_BAR,
)
for _place, _where, _codes in (
    ("downbeat", "on the downbeat", _LEVEL == 0),
    ("beat", "on another beat", _LEVEL == 1),
    ("half_beat", "halfway through a beat", _LEVEL == 2),
    ("subdivision", "elsewhere between beats", _LEVEL > 2),
):
    for _kind, _name in enumerate(
        ("leap_down", "step_down", "repeat", "step_up", "leap_up", "entry")
    ):
        _how = "opening a line" if _name == "entry" else f"by a {_name.replace('_', ' ')}"
        _words = f"that arrive {_where}, {_how}"
        _notes.share(
            f"met_{_name}_on_{_place}", f"notes {_words}", _words, _codes & (_kind == _KIND)
        )

FAMILY.define(
    "met_struck_downbeats",
    "share",
    "bars that open with an attack",
    "Of the bars with an attack, the share that have one on the downbeat.",
    _metrical(lambda metre: share_of(metre.beats.is_downbeat[metre.bar_first])),
)
FAMILY.define(
    "met_attacks_per_beat",
    "attacks",
    "subdivision of the beat",
    "Mean number of attacks in the beats that have any.",
    _metrical(lambda metre: ratio(len(metre.level), len(metre.beats.first))),
)
FAMILY.define(
    "met_cross_rhythms",
    "share",
    "cross-rhythms",
    "Of the beats with an attack, the share divided both into thirds and into halves or quarters.",
    _metrical(_cross_rhythms),
)
FAMILY.define(
    "met_density_variation",
    "ratio",
    "variation in the notes per bar",
    "Coefficient of variation of the number of notes that start in a bar, empty bars aside.",
    _metrical(lambda m: variation_of(np.add.reduceat(m.texture.attacks.size, m.bar_first))),
)
FAMILY.define_several(
    [
        (
            "met_repeated_bars",
            "share",
            "bars in the rhythm of the bar before",
            "Share of bars whose attacks fall where those of the bar before do, empty bars aside.",
        ),
        (
            "met_distinct_bars",
            "share",
            "variety of the bars' rhythms",
            "Distinct rhythms of attacks in a bar, divided by the bars with an attack.",
        ),
    ],
    lambda metre: _bar_rhythms(metre) if metre.meters else [math.nan] * 2,
)
FAMILY.define_several(
    [
        (
            f"met_pulse_{name}",
            "share",
            f"pulse of {words}",
            f"Share of attacks with another exactly {words} later, if the attacks go on that long.",
        )
        for name, (words, _) in _PULSES.items()
    ],
    _pulses,
)

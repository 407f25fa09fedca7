"""Rhythm in relative terms: how durations compare with their neighbours and the whole; silence."""

import math

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.tally import Tally, mean_and_spread, mean_of, ratio
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.moves import Moves

#: Name: words, and the upper bound of the next note's duration over this one's.
_RATIOS = {
    "much_shorter": ("less than a third as long", 1 / 3 - 1e-9),
    "third": ("a third as long", 1 / 3 + 1e-9),
    "half": ("over a third and up to half as long", 1 / 2),
    "shorter": ("shorter, but over half as long", 1 - 1e-9),
    "equal": ("as long", 1),
    "longer": ("longer, but less than twice as long", 2 - 1e-9),
    "double": ("from twice to less than three times as long", 3 - 1e-9),
    "triple": ("three times as long", 3),
    "much_longer": ("more than three times as long", math.inf),
}
_BOUNDS = np.array([bound for _, bound in _RATIOS.values()])
_NO_RATIO = len(_RATIOS)
_SCALES = {
    "quarter": "a quarter of the median or less",
    "half": "half the median",
    "median": "the median",
    "double": "twice the median",
    "fourfold": "four times the median",
    "eightfold": "eight times the median or more",
}
_SCALE_BOUNDS = 2 ** np.arange(-1.5, 3)


class _Durations:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.lines = texture, texture.lines
        self.quarter = texture.quarter
        self.ticks = Tally.of(self.lines.duration)
        self.next_over_this = self.lines.duration[1:] / self.lines.duration[:-1]
        onset = texture.attacks.onset
        self.gap_mean, self.gap_spread = mean_and_spread(onset[1:] - onset[:-1])


def _ratio_pairs(durations: _Durations) -> np.ndarray:
    """Code each note by its ratio to the note before, and the next note's ratio to it."""
    lines = durations.lines
    codes = np.full(len(lines.duration) + 1, _NO_RATIO)
    codes[1:-1] = np.where(lines.joined, _BOUNDS.searchsorted(durations.next_over_this), _NO_RATIO)
    return codes[:-1] * (_NO_RATIO + 1) + codes[1:]


def _pairwise_variability(durations: _Durations) -> float:
    ratios = durations.next_over_this[durations.lines.joined]
    return 200 * mean_of(abs(ratios - 1) / (ratios + 1))


def _odd_part(number: int) -> int:
    return number // (number & -number)


def _written_values(durations: _Durations) -> list[float]:
    counts = [0, 0, 0, 0]
    for ticks, count in durations.ticks.counts.items():
        common = math.gcd(ticks, durations.quarter)
        above, below = _odd_part(ticks // common), _odd_part(durations.quarter // common)
        if below > 1:
            counts[2 if below == 3 else 3] += count
        elif above in (3, 7):
            counts[above == 7] += count
    return [ratio(count, durations.ticks.total) for count in counts]


def _silences(durations: _Durations) -> list[float]:
    slices, quarter = durations.texture.slices, durations.quarter
    silences = slices.duration[slices.size == 0].tolist()
    share = ratio(sum(silences), int(slices.duration.sum()))
    longest = max(silences, default=math.nan)
    return [share, ratio(sum(silences), len(silences)) / quarter, longest / quarter]


def _rests(durations: _Durations) -> list[float]:
    lines, voice = durations.lines, durations.texture.view(Moves).voice
    before = (~lines.joined & (voice[1:] == voice[:-1])).nonzero()[0]
    onset = durations.texture.onset
    rests = onset[lines.note[1:][before]] - onset[lines.note[before]] - lines.duration[before]
    mean, spread = mean_and_spread(rests)
    return [mean / durations.quarter, ratio(spread, mean)]


FAMILY = Family("durations", _Durations, abridged=True)

_BEFORE, _AFTER = digits(_NO_RATIO + 1, _NO_RATIO + 1)
_EQUAL = list(_RATIOS).index("equal")
_ratios = Histogram(FAMILY, len(_AFTER), _ratio_pairs)
_ratios.among("moves", _AFTER != _NO_RATIO)
for _code, (_name, (_words, _)) in enumerate(_RATIOS.items()):
    _phrase = f"next note {_words}"
    _ratios.share(f"dur_next_{_name}", _phrase, f"to a note that is {_words}", _code == _AFTER)
_ratios.among("runs of three notes in a line", (_BEFORE != _NO_RATIO) & (_AFTER != _NO_RATIO))
for _name, _words, _second, _third in (
    ("even", "three equal notes", 0, 0),
    ("dactyl", "long, short, as short", -1, 0),
    ("anapaest", "short, as short, long", 0, 1),
    ("long_short_long", "long, short, long", -1, 1),
    ("short_long_short", "short, long, short", 1, -1),
    ("quickening", "three ever shorter notes", -1, -1),
    ("slowing", "three ever longer notes", 1, 1),
):
    _codes = (np.sign(_BEFORE - _EQUAL) == _second) & (np.sign(_AFTER - _EQUAL) == _third)
    _ratios.share(f"dur_{_name}", f"the rhythm {_words}", f"that go {_words}", _codes)
_ratios.share(
    "dur_embellishments",
    "short notes between long ones",
    "whose middle note is a third as long as either other, or less",
    (list(_RATIOS).index("third") >= _BEFORE) & (list(_RATIOS).index("triple") <= _AFTER),
)

_scales = Histogram(
    FAMILY, len(_SCALES), lambda d: (_SCALE_BOUNDS * d.ticks.median).searchsorted(d.lines.duration)
)
_scales.among("the lines' notes")
for _code, (_name, _words) in enumerate(_SCALES.items()):
    _condition = f"whose duration, to the nearest power of two, is {_words}"
    _codes = np.arange(len(_SCALES)) == _code
    _scales.share(f"dur_near_{_name}", f"notes of about {_words}", _condition, _codes)

FAMILY.define_several(
    [
        (f"dur_{name}", "share", words, f"Share of the lines' notes that last as long as {words}.")
        for name, words in (
            ("dotted", "dotted notes"),
            ("double_dotted", "double-dotted notes"),
            ("triplets", "triplet notes"),
            ("other_tuplets", "notes of other tuplets"),
        )
    ],
    _written_values,
)
FAMILY.define_several(
    [
        ("dur_median", "quarter notes", "median note length", "Median duration in the lines."),
        ("dur_entropy", "bits", "variety of note values", "Entropy of durations in the lines."),
        ("dur_skewness", "number", "skewness of note values", "Skewness of those durations."),
        (
            "dur_kurtosis",
            "number",
            "kurtosis of note values",
            "Excess kurtosis of those durations.",
        ),
    ],
    lambda d: [d.ticks.median / d.quarter, d.ticks.entropy, *d.ticks.shape()],
)
FAMILY.define(
    "dur_npvi",
    "number",
    "contrast between successive note values",
    "Normalised pairwise variability index: 100 times the mean, over moves, of the two durations' "
    "difference divided by their mean.",
    _pairwise_variability,
)
FAMILY.define_several(
    [
        ("dur_total", "quarter notes", "length of the score", "Length of the score as written."),
        ("dur_gap_mean", "quarter notes", "time between attacks", "Mean time between attacks."),
        (
            "dur_gap_variation",
            "ratio",
            "unevenness of the attacks",
            "Coefficient of variation of the time between attacks.",
        ),
    ],
    lambda d: [
        d.texture.whole.length_ticks / d.quarter,
        d.gap_mean / d.quarter,
        ratio(d.gap_spread, d.gap_mean),
    ],
)
FAMILY.define_several(
    [
        (
            "dur_silence",
            "share",
            "general rests",
            "Share of the time from the first note to the end of the last in which nothing sounds.",
        ),
        ("dur_silence_mean", "quarter notes", "length of general rests", "Mean such silence."),
        ("dur_silence_max", "quarter notes", "longest general rest", "Longest such silence."),
    ],
    _silences,
)
FAMILY.define_several(
    [
        ("dur_rest_mean", "quarter notes", "length of rests", "Mean silence within a voice."),
        (
            "dur_rest_variation",
            "ratio",
            "variation in the length of rests",
            "Coefficient of variation of the silences within voices.",
        ),
    ],
    _rests,
)

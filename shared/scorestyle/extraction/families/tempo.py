"""Tempo as marked: by words, and by metronome marks or a file's playback speed.

Neither is guessed from the other. Without words, or without speeds, their values are NaN.
"""

import math
import re
from functools import lru_cache
from itertools import pairwise

from scorestyle.extraction.feature import Family
from scorestyle.extraction.tally import ratio
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.marked import attack_count, marks_of

#: From slowest to fastest, with the words of Italian, German, French and English that count.
_TEMPOS = {
    "largo": r"larg[oh]|grave|lent[oi]|lent\b|lentement|sehr langsam|breit|very slow",
    "adagio": r"adag|langsam\b|slow(?:ly)?\b",
    "andante": r"andant|and(?:te|no)\b|gehend|ruhig\b",
    "moderato": r"mod[eé]r[aé]|modto|mä(?:ß|ss)ig|nicht (?:zu )?(?:schnell|geschwind|rasch)",
    "allegretto": r"allegret|alltt?o\b",
    "allegro": r"allegr[oa]|all[o°]\b|schnell\b|rasch\b|geschwind\b|bewegt\b|animé|vite\b|fast\b",
    "vivace": r"vivac|vivo|vif\b|lebhaft\b|lively",
    "presto": r"prest[oi]|sehr (?:schnell|rasch)|très vite|very fast",
}
_TEMPO = re.compile("|".join(rf"\b({words})" for words in _TEMPOS.values()))
#: "Più lento" changes the tempo without naming one.
_COMPARISON = re.compile(r"\b(?:pi[uùú]|meno|plus|moins) \w+")
_SLOWING = re.compile(
    r"\b(?:rit(?:\b|ard|en)|rall|allarg|slent|meno mosso|pi[uùú] lent|c[eé]dez|reten[ua]|moins vite"
    r"|langsamer|zurückh)"
)
_QUICKENING = re.compile(
    r"\b(?:accel|string(?:\.|endo)|strett|affrett|animando|pi[uùú] (?:mosso|anim|viv|allegr|prest)"
    r"|serrez|pressez|animez|plus vite|schneller|bewegter)"
)


@lru_cache(4096)
def _meaning(text: str) -> tuple[int, bool, bool]:
    """Return the rank from 1 of the tempo named, or 0; whether it slows; whether it quickens."""
    text = text.lower()
    named = _TEMPO.search(_COMPARISON.sub("", text))
    rank = (named.lastindex or 0) if named else 0
    return rank, bool(_SLOWING.search(text)), bool(_QUICKENING.search(text))


def _in_force(marks: list[tuple[int, float]], end: int) -> list[tuple[float, int]]:
    """Return each value with the ticks for which it holds. The first holds from the start."""
    edges = [0, *(min(max(onset, 0), end) for onset, _ in marks[1:]), end]
    spans = [(value, edges[at + 1] - edges[at]) for at, (_, value) in enumerate(marks)]
    return [span for span in spans if span[1]]


class _Tempo:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.marks = texture, marks_of(texture)
        self.end = texture.score.length_ticks
        self.words = [(onset, *_meaning(text)) for onset, text in self.marks.tempo_words.tolist()]


def _named(tempo: _Tempo) -> list[float]:
    spans = _in_force([(onset, rank) for onset, rank, *_ in tempo.words if rank], tempo.end)
    if not spans:
        return [math.nan] * (len(_TEMPOS) + 3)
    shares = [0.0] * len(_TEMPOS)
    for rank, ticks in spans:
        shares[int(rank) - 1] += ticks / tempo.end
    ranks = [rank for rank, _ in spans]
    mean = sum([rank * ticks for rank, ticks in spans]) / tempo.end
    return [*shares, ranks[0], mean, sum([a != b for a, b in pairwise(ranks)])]


def _nuances(tempo: _Tempo) -> list[float]:
    times = ({word[0] for word in tempo.words if word[at] and word[0] >= 0} for at in (2, 3))
    return [ratio(100 * len(some), tempo.texture.quarters) for some in times]


def _speeds(tempo: _Tempo) -> list[float]:
    marks, texture = tempo.marks.metronomes, tempo.texture
    spans = _in_force([mark[:2] for mark in marks.tolist() if mark[1] > 0], tempo.end)
    if not spans:
        return [math.nan] * 7
    speeds = [speed for speed, _ in spans]
    minutes = sum([ticks / speed for speed, ticks in spans]) / texture.quarter
    return [
        speeds[0],
        texture.quarters / minutes,
        max(speeds) / min(speeds),
        bool(marks["printed"].any()),
        60 * minutes,
        len(texture) / (60 * minutes),
        attack_count(texture) / (60 * minutes),
    ]


FAMILY = Family("tempo", _Tempo, needs_marks=True)

FAMILY.define_several(
    [
        *(
            (
                f"tempo_{name}",
                "share",
                f"music marked {name}",
                f"Share of time marked {name}, or like it.",
            )
            for name in _TEMPOS
        ),
        (
            "tempo_first",
            "rank",
            "opening tempo",
            "The first of those, from 1 (largo) to 8 (presto).",
        ),
        ("tempo_mean", "rank", "average tempo in words", "Mean of that rank over time."),
        ("tempo_changes", "count", "number of tempo changes", "Number of changes of that rank."),
    ],
    _named,
)
FAMILY.define_several(
    [
        (
            f"tempo_{name}",
            "per 100 quarter notes",
            f"{name} marks",
            f"{words} per 100 quarter notes.",
        )
        for name, words in (
            ("slowing", "Words such as rit., rall. and meno mosso,"),
            ("quickening", "Words such as accel., stretto and più mosso,"),
        )
    ],
    _nuances,
)
FAMILY.define_several(
    [
        ("tempo_bpm_first", "quarter notes a minute", "opening speed", "The first speed."),
        ("tempo_bpm", "quarter notes a minute", "average speed", "Length divided by playing time."),
        (
            "tempo_bpm_ratio",
            "ratio",
            "range of speeds",
            "The fastest speed divided by the slowest.",
        ),
        (
            "tempo_printed",
            "flag",
            "a printed metronome mark",
            "1 if any speed is printed; 0 if all are the file's own, for playback.",
        ),
        (
            "tempo_seconds",
            "seconds",
            "playing time",
            "Playing time at those speeds, without repeats.",
        ),
        ("tempo_notes", "per second", "notes per second", "Notes divided by playing time."),
        ("tempo_attacks", "per second", "attacks per second", "Attacks divided by playing time."),
    ],
    _speeds,
)

"""Cadences: tonal ones, the clausulae of earlier music, and how a piece ends.

A clausula is an attack at which two lines reach one pitch class by contrary steps, one by a
semitone and one by a whole tone; or, in the under-third form, by a rising minor third.
"""

import numpy as np

from scorestyle.extraction.arrays import run_starts
from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.pitch_classes import CLASS_OF
from scorestyle.extraction.tally import ratio
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.beats import Beats
from scorestyle.extraction.views.harmonies import Harmonies
from scorestyle.extraction.views.keys import Keys
from scorestyle.extraction.views.moves import MOVE_CODES, WIDE, Moves
from scorestyle.extraction.views.sonorities import Sonorities
from scorestyle.extraction.views.tonal_cadences import (
    DECEPTIVE,
    HALF,
    IMPERFECT,
    PERFECT,
    PLAGAL,
    Cadences,
)

_FIRST, _LAST = digits(MOVE_CODES, MOVE_CODES) - WIDE
_PLAIN, _PREPARED, _UNDER_THIRD, _TONE_UP, _TONE_DOWN, _SEMITONE_DOWN = 1, 2, 4, 8, 16, 32
#: By a line's last two moves: a bit for each role that it can take in a clausula.
_ROLES = (
    _PLAIN * (_LAST == 1)
    + _PREPARED * ((_LAST == 1) & (_FIRST == -1))
    + _UNDER_THIRD * ((_LAST == 3) & (_FIRST == -2))
    + _TONE_UP * (_LAST == 2)
    + _TONE_DOWN * (_LAST == -2)
    + _SEMITONE_DOWN * (_LAST == -1)
).astype(np.uint8)
_BITS = np.arange(64)
_IS_AUTHENTIC = (_BITS & _TONE_DOWN > 0) & (_BITS & (_PLAIN | _UNDER_THIRD) > 0)
_IS_PHRYGIAN = (_BITS & _SEMITONE_DOWN > 0) & (_BITS & _TONE_UP > 0) & ~_IS_AUTHENTIC
_IS_CLAUSULA = _IS_AUTHENTIC | _IS_PHRYGIAN


class _Closes:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.sonorities = texture, texture.view(Sonorities)
        moves = texture.view(Moves)
        cell = moves.attack[1:] * 12 + texture.pitch_class[texture.lines.note[1:]]
        roles = np.zeros(12 * self.sonorities.count, np.uint8)
        np.bitwise_or.at(roles, cell, _ROLES[moves.pair[:-1]])
        found = _IS_CLAUSULA.take(roles).nonzero()[0]
        attack, goal = np.divmod(found, 12)
        second_leading_tone = roles[found - goal + CLASS_OF[goal + 7]] & _PLAIN
        bass = self.sonorities.bass_class
        falls_a_fifth = (bass[attack] == goal) & (CLASS_OF[bass[attack - 1] - goal] == 7)
        self.clausulae = (roles[found] + second_leading_tone * 64) * 2 + falls_a_fifth


def _tonal(closes: _Closes) -> np.ndarray:
    """Code each beat by its cadence, its bass above the home tonic, and its top's last move."""
    texture, sonorities = closes.texture, closes.sonorities
    first, home = texture.view(Beats).first, texture.view(Keys).home or 0
    rise = np.sign(sonorities.top[first] - sonorities.top[first - 1]) + 1
    return texture.view(Cadences).kind * 36 + CLASS_OF[sonorities.bass[first] - home] * 3 + rise


def _ending(closes: _Closes) -> np.ndarray:
    """Return the bass's last change of pitch class from beat to beat, if there is one."""
    bass = closes.texture.view(Harmonies).bass
    last = bass[run_starts(bass)][-2:]
    return CLASS_OF[last[1:] - last[:-1]]


FAMILY = Family("cadences", _Closes, abridged=True)

_KIND, _DEGREE, _RISE = digits(6, 12, 3)
_beats = Histogram(FAMILY, len(_KIND), _tonal)
_beats.among("beats")
for _name, _kind, _words in (
    ("perfect", PERFECT, "perfect authentic"),
    ("imperfect", IMPERFECT, "imperfect authentic"),
    ("half", HALF, "half"),
    ("deceptive", DECEPTIVE, "deceptive"),
    ("plagal", PLAGAL, "plagal"),
):
    _description = f"{_words.capitalize()} cadences per 100 beats with an attack."
    _beats.mean(
        f"cad_{_name}", "per 100 beats", f"{_words} cadences", _description, 100 * (_kind == _KIND)
    )
_beats.among("authentic cadences", np.isin(_KIND, (PERFECT, IMPERFECT)))
for _name, _degrees in {"tonic": (0,), "dominant": (7,), "mediant": (3, 4)}.items():
    _words = f"on the home key's {_name}"
    _beats.share(f"cad_on_{_name}", f"cadences {_words}", _words, np.isin(_DEGREE, _degrees))
_beats.among("perfect authentic cadences", _KIND == PERFECT)
_beats.share("cad_top_rises", "cadences with a rising top", "whose top note rises", _RISE == 2)

FAMILY.define(
    "cad_clausulae",
    "per 100 attacks",
    "clausulae",
    "Clausulae per 100 attacks.",
    lambda closes: ratio(100 * len(closes.clausulae), closes.sonorities.count),
)
_DOUBLE, _ROLE, _FALLS = digits(2, 64, 2)
_clausulae = Histogram(FAMILY, len(_ROLE), lambda closes: closes.clausulae)
_clausulae.among("clausulae")
for _name, _phrase, _words, _codes in (
    ("phrygian", "Phrygian clausulae", "whose falling step is the semitone", _IS_PHRYGIAN[_ROLE]),
    (
        "prepared",
        "clausulae of the form 8–7–8",
        "whose rising line goes 8–7–8",
        _ROLE & _PREPARED > 0,
    ),
    (
        "under_third",
        "under-third clausulae",
        "whose rising line goes 7–6–8",
        _ROLE & _UNDER_THIRD > 0,
    ),
    (
        "double_leading_tone",
        "double leading tones",
        "where a line rises a semitone to the fifth",
        _DOUBLE,
    ),
    ("bass_fifth", "clausulae over a falling fifth", "whose bass goes from 5 to 1", _FALLS),
):
    _clausulae.share(f"cad_{_name}", _phrase, _words, _codes)

_end = Histogram(FAMILY, 12, _ending)
_end.among("endings")
for _name, _words, _intervals in (
    ("authentic", "falls a fifth or rises a fourth", (5,)),
    ("plagal", "falls a fourth or rises a fifth", (7,)),
    ("by_step", "falls a step", (10, 11)),
):
    _description = f"1 if the bass, at its last change from beat to beat, {_words}."
    _codes = np.isin(np.arange(12), _intervals)
    _end.mean(f"cad_ends_{_name}", "flag", f"a last bass that {_words}", _description, _codes)

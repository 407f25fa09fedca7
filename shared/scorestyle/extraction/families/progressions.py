"""Harmonic progressions: Roman numerals in the local key, root motion and harmonic rhythm.

Each beat has the chord that fits it best, and a harmony is a run of beats with one triad.
"""

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.tally import ratio
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.beats import Beats
from scorestyle.extraction.views.harmonies import (
    DIMINISHED,
    DOMINANT_SEVENTH,
    MAJOR,
    MINOR,
    Harmonies,
)
from scorestyle.extraction.views.keys import degree_of

_NUMERALS = ("I", "II", "III", "IV", "V", "VI", "VII")
#: By degree: the numeral of a root there, or 7 off the scale. Minor has both seventh degrees.
_NUMERAL_OF_DEGREE = np.array(
    [0, 7, 1, 7, 2, 3, 7, 4, 7, 5, 7, 6, 0, 7, 1, 2, 7, 3, 7, 4, 5, 7, 6, 6]
)
_PROGRESSIONS = "V I, V VI, V IV, IV I, IV V, II V, I V, I IV, I II, I VI, VI II, VII I"


class _Progressions:
    def __init__(self, texture: Texture) -> None:
        self.harmonies, self.bars = texture.view(Harmonies), texture.view(Beats).bar_count


def _beat_codes(progressions: _Progressions) -> np.ndarray:
    harmonies = progressions.harmonies
    root = harmonies.root
    return (
        (harmonies.chord - root) * 4 + degree_of(root, harmonies.key) * 2 + (harmonies.bass == root)
    )


def _change_codes(progressions: _Progressions) -> np.ndarray:
    """Code each change by the two roots' degrees, in the key of the second."""
    harmonies = progressions.harmonies
    root, key = harmonies.root[harmonies.changes], harmonies.key[harmonies.changes[1:]]
    return degree_of(root[:-1], key) * 24 + degree_of(root[1:], key)


FAMILY = Family("progressions", _Progressions, abridged=True)

_QUALITY, _DEGREE, _ON_ROOT = digits(4, 24, 2)
_IS_MAJOR = np.isin(_QUALITY, (MAJOR, DOMINANT_SEVENTH))
_beats = Histogram(FAMILY, len(_DEGREE), _beat_codes)
_beats.among("beats")
for _number, _numeral in enumerate(_NUMERALS):
    _words = f"whose chord, of any quality, has its root on degree {_number + 1} of the local key"
    _codes = _NUMERAL_OF_DEGREE[_DEGREE] == _number
    _beats.share(f"prog_{_numeral.lower()}", f"chords on {_numeral}", _words, _codes)
for _name, _phrase, _words, _codes in (
    ("minor", "minor harmonies", "a minor triad", _QUALITY == MINOR),
    ("diminished", "diminished harmonies", "a diminished triad", _QUALITY == DIMINISHED),
    ("sevenths", "dominant-seventh harmonies", "a dominant seventh", _QUALITY == DOMINANT_SEVENTH),
    ("root_position", "harmonies in root position", "the root lowest", _ON_ROOT),
    ("neapolitan", "Neapolitan chords", "a major chord on ♭2", _IS_MAJOR & (_DEGREE % 12 == 1)),
    (
        "double_dominant",
        "dominants of the dominant",
        "a major chord on 2",
        _IS_MAJOR & (_DEGREE % 12 == 2),
    ),
    (
        "applied_dominants",
        "other applied dominants",
        "a major chord on 3, 6 or 7 of the major scale, or a dominant seventh on the tonic",
        _IS_MAJOR & np.isin(_DEGREE % 12, (4, 9, 11))
        | (_QUALITY == DOMINANT_SEVENTH) & (_DEGREE % 12 == 0),
    ),
    (
        "borrowed",
        "chords borrowed from the minor",
        "a major key, and a minor chord on 1 or 4 or a major one on ♭3, ♭6 or ♭7",
        (_QUALITY == MINOR) & np.isin(_DEGREE, (0, 5)) | _IS_MAJOR & np.isin(_DEGREE, (3, 8, 10)),
    ),
):
    _beats.share(f"prog_{_name}", _phrase, f"with {_words}", _codes)

_FROM, _TO = digits(24, 24)
_changes = Histogram(FAMILY, len(_FROM), _change_codes)
_changes.among("changes of harmony")
for _first, _second in map(str.split, _PROGRESSIONS.split(",")):
    _codes = (_NUMERAL_OF_DEGREE[_FROM] == _NUMERALS.index(_first)) & (
        _NUMERAL_OF_DEGREE[_TO] == _NUMERALS.index(_second)
    )
    _name, _words = f"prog_{_first}_to_{_second}".lower(), f"from {_first} to {_second}"
    _changes.share(_name, f"progressions {_words}", _words, _codes)
for _name, _words, _intervals in (
    ("same", "stays", (0,)),
    ("second_up", "rises by a second", (1, 2)),
    ("third_up", "rises by a third", (3, 4)),
    ("fifth_down", "falls by a fifth", (5,)),
    ("tritone", "moves by a tritone", (6,)),
    ("fifth_up", "rises by a fifth", (7,)),
    ("third_down", "falls by a third", (8, 9)),
    ("second_down", "falls by a second", (10, 11)),
):
    _words, _codes = f"in which the root {_words}", np.isin((_TO - _FROM) % 12, _intervals)
    _changes.share(f"prog_root_{_name}", f"progressions {_words}", _words, _codes)

FAMILY.define(
    "prog_per_bar",
    "per bar",
    "harmonies per bar",
    "Harmonic rhythm: harmonies divided by bars.",
    lambda progressions: ratio(len(progressions.harmonies.changes), progressions.bars),
)
FAMILY.define(
    "prog_per_beat",
    "share",
    "harmonies per beat",
    "Harmonies divided by the beats that have an attack.",
    lambda p: ratio(len(p.harmonies.changes), len(p.harmonies.chord)),
)

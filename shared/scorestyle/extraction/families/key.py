"""Key and mode: the key of the whole, local keys, modulation and chromaticism."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from scorestyle.extraction.arrays import run_starts
from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.tally import mean_of, ratio, share_of, spread_of
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.keys import IS_CHROMATIC, KEYS, Keys, degree_of, note_degrees
from scorestyle.extraction.views.sonorities import Sonorities

_CHURCH_MODES = {
    "ionian": (0, 2, 4, 5, 7, 9, 11),
    "dorian": (0, 2, 3, 5, 7, 9, 10),
    "phrygian": (0, 1, 3, 5, 7, 8, 10),
    "lydian": (0, 2, 4, 6, 7, 9, 11),
    "mixolydian": (0, 2, 4, 5, 7, 9, 10),
    "aeolian": (0, 2, 3, 5, 7, 8, 10),
}
#: By two keys, a code of their modes and the semitones from the first tonic up to the second.
_RELATION = KEYS[:, None] // 12 * 24 + KEYS // 12 * 12 + (KEYS - KEYS[:, None]) % 12


class _Key:
    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        self.keys = keys = texture.view(Keys)
        self.sonorities = texture.view(Sonorities)
        self.home = keys.home or 0
        self.final = int(self.sonorities.bass_class[-1]) if len(texture) else 0
        self.visited = keys.of_stretch[run_starts(keys.of_stretch)]
        self.is_chromatic = IS_CHROMATIC[texture.view(note_degrees)]
        self.spelling = texture.spelling


def _fifths(tonic: Any, minor: int) -> Any:
    """Return a key's signature: from 5 flats to 6 sharps in major, 6 flats to 5 sharps in minor."""
    return ((tonic + 3 * minor) * 7 + 5 + minor) % 12 - 5 - minor


def _picardy(key: _Key) -> float:
    above_tonic = int(key.sonorities.classes[-1]) * 4097 >> key.home % 12
    return above_tonic & 0b11001 == 0b10001 if key.home >= 12 else math.nan


def _sharpened(key: _Key) -> float:
    return share_of(key.spelling[key.is_chromatic] > mean_of(key.spelling))


FAMILY = Family("key", _Key, abridged=True)


def _define(name: str, unit: str, phrase: str, words: str, formula: Callable) -> None:
    FAMILY.define(name, unit, phrase, words, lambda k: formula(k) if len(k.texture) else math.nan)


_define(
    "k_tonic",
    "pitch class",
    "tonic",
    "Tonic of the key that fits the notes best: 0 for C, up to 11 for B.",
    lambda key: key.home % 12,
)
_define("k_minor", "flag", "minor mode", "1 if that key is minor.", lambda key: key.home >= 12)
_define(
    "k_probability",
    "share",
    "clarity of the key",
    "The probability that the key finder gives to that key, among the 24.",
    lambda key: key.keys.probability,
)
_define(
    "k_fifths",
    "sharps",
    "sharps or flats of the key",
    "That key's modern signature; flats are negative. F♯ major is 6, and E♭ minor −6.",
    lambda key: _fifths(key.home % 12, key.home // 12),
)
_define(
    "k_signature",
    "sharps",
    "sharps or flats of the written signature",
    "The first key signature of the top staff, as encoded; flats are negative.",
    lambda key: key.texture.score.keys["fifths"][0],
)
_define(
    "k_final",
    "pitch class",
    "final",
    "The final: the pitch class of the lowest note of the last attack, 0 for C.",
    lambda key: key.final,
)
_define(
    "k_ends_on_tonic",
    "flag",
    "ending on the tonic",
    "1 if the final is the tonic.",
    lambda key: key.final == key.home % 12,
)
_define(
    "k_picardy_third",
    "flag",
    "Picardy third",
    "For a minor key, 1 if the last sonority has the tonic and its major, not its minor, third.",
    _picardy,
)
_define(
    "k_chromaticism",
    "share",
    "notes outside the local key",
    "Share of notes outside the scale of their local key.",
    lambda key: share_of(key.is_chromatic),
)
_define(
    "k_home_chromaticism",
    "share",
    "notes outside the home key",
    "Share of notes outside the scale of the key of the whole.",
    lambda key: share_of(IS_CHROMATIC[degree_of(key.texture.pitch_class, key.home)]),
)
_define(
    "k_sharpened",
    "share",
    "raised rather than lowered chromatic notes",
    "Of the notes outside their local key, the share spelled sharper than the mean of all notes.",
    _sharpened,
)
_define(
    "k_spelling_range",
    "fifths",
    "span of the spelled notes",
    "Distance on the line of fifths from the flattest note name to the sharpest; 6 for one scale.",
    lambda key: key.spelling.max() - key.spelling.min(),
)
_define(
    "k_spelling_std",
    "fifths",
    "spread of the spelled notes",
    "Standard deviation of the notes' places on the line of fifths.",
    lambda key: spread_of(key.spelling),
)
_define(
    "k_local_keys",
    "count",
    "number of keys visited",
    "Number of distinct local keys.",
    lambda key: len(set(key.visited.tolist())),
)
_define(
    "k_modulation_rate",
    "per 100 attacks",
    "frequency of modulation",
    "Changes of local key per 100 attacks.",
    lambda key: ratio(100 * (len(key.visited) - 1), key.sonorities.count),
)

_above_final = Histogram(
    FAMILY, 12, lambda k: degree_of(k.texture.pitch_class, k.final), lambda k: k.texture.duration
)
_above_final.among("the notes' total duration")
for _name, _scale in _CHURCH_MODES.items():
    _mode, _fits = _name.capitalize(), np.isin(np.arange(12), _scale)
    _above_final.share(f"k_{_name}", f"fit to the {_mode} mode", f"in {_mode} on the final", _fits)

_FROM_MINOR, _TO_MINOR, _UP = digits(2, 2, 12)
_SAME_MODE = _FROM_MINOR == _TO_MINOR
_SHARPER = _fifths(_UP + 3 * (_TO_MINOR - _FROM_MINOR), 0)
_SAME_KEY = _SAME_MODE & (_UP == 0)
_RELATIONS = {
    "dominant": ("the key a fifth up in the same mode", _SAME_MODE & (_UP == 7)),
    "subdominant": ("the key a fifth down in the same mode", _SAME_MODE & (_UP == 5)),
    "relative": ("the relative major or minor", ~_SAME_MODE & (_SHARPER == 0)),
    "parallel": ("the other mode on the same tonic", ~_SAME_MODE & (_UP == 0)),
    "neighbouring": (
        "a key of the other mode whose signature differs by one",
        ~_SAME_MODE & (abs(_SHARPER) == 1),
    ),
    "remote": (
        "a key on another tonic whose signature differs by two or more",
        (abs(_SHARPER) > 1) & (_UP != 0),
    ),
}

_time = Histogram(
    FAMILY, 48, lambda k: _RELATION[k.home][k.keys.of_attack], lambda k: k.sonorities.length
)
_time.among("time")
_time.share("k_in_home", "music in the home key", "in the key of the whole", _SAME_KEY)
for _name, (_words, _codes) in _RELATIONS.items():
    _time.share(f"k_in_{_name}", f"music in a {_name} key", f"in {_words}", _codes)
_time.share("k_in_minor", "music in local minor keys", "in a minor local key", _TO_MINOR)
_time.mean(
    "k_sharpward",
    "fifths",
    "drift to sharper keys",
    "Mean over time of the local key's signature less the home key's, from −5 to 6.",
    _SHARPER,
)

_modulations = Histogram(FAMILY, 48, lambda k: _RELATION[k.visited[:-1], k.visited[1:]])
_modulations.among("modulations")
for _name, (_words, _codes) in _RELATIONS.items():
    _modulations.share(f"k_to_{_name}", f"modulations to a {_name} key", f"to {_words}", _codes)

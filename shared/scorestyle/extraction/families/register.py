"""Absolute pitch: pitch classes, octaves and the shape of their distribution.

Without notes, the counts are 0 and the rest is NaN.
"""

import math

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram
from scorestyle.extraction.tally import mean_and_spread
from scorestyle.extraction.texture import PITCHES, Texture
from scorestyle.extraction.tonality import CLASS_NAMES
from scorestyle.extraction.views.sonorities import Sonorities

#: A pitch or pitch class is common if it has this share of the notes, as in jSymbolic.
_COMMON = 0.09
_CIRCLE_OF_FIFTHS = [7 * n % 12 for n in range(12)]


class _Register:
    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        self.sonorities = texture.view(Sonorities)
        self.pitches = texture.pitch_tally
        self.classes = texture.class_tally


def _fifths_spread(register: _Register) -> float:
    shares = register.classes.shares(_CIRCLE_OF_FIFTHS)
    circle = "".join(["x" if share >= _COMMON else " " for share in shares])
    return max(map(len, (circle * 2).split()), default=0)


def _outer(pitches: np.ndarray) -> list[float]:
    if not len(pitches):
        return [math.nan] * 4
    return [*mean_and_spread(pitches), pitches[0], pitches[-1]]


FAMILY = Family("register", _Register, abridged=True)

_OCTAVE, _CLASS = np.divmod(np.arange(PITCHES) - 12, 12)
_pitches = Histogram(FAMILY, PITCHES, lambda register: register.texture.midi)
_pitches.among("notes")
for _class, _letter in enumerate(CLASS_NAMES):
    _name = _letter.lower().replace("♯", "_sharp").replace("♭", "_flat")
    _pitches.share(
        f"reg_{_name}", f"notes on {_letter}", f"on {_letter}, however spelled", _class == _CLASS
    )
for _octave in range(1, 8):
    _words = {1: "below C2", 7: "from C7 up"}.get(_octave, f"from C{_octave} to B{_octave}")
    _codes = _OCTAVE.clip(1, 7) == _octave
    _pitches.share(f"reg_octave_{_octave}", f"notes {_words}", _words, _codes)

FAMILY.define_several(
    [
        ("reg_median", "MIDI pitch", "median pitch", "The median pitch; the lower of two."),
        ("reg_commonest", "MIDI pitch", "commonest pitch", "The commonest pitch."),
        ("reg_entropy", "bits", "variety of pitches", "Entropy of the pitches."),
        ("reg_skewness", "number", "skewness of pitches", "Skewness of the pitches."),
        ("reg_kurtosis", "number", "kurtosis of pitches", "Excess kurtosis of the pitches."),
    ],
    lambda r: [r.pitches.median, r.pitches.commonest(), r.pitches.entropy, *r.pitches.shape()],
)
FAMILY.define(
    "reg_commonest_class",
    "pitch class",
    "commonest pitch class",
    "The commonest pitch class: 0 for C.",
    lambda register: register.classes.commonest(),
)
FAMILY.define(
    "reg_class_entropy",
    "bits",
    "variety of pitch classes",
    "Entropy of the pitch classes.",
    lambda register: register.classes.entropy,
)
FAMILY.define(
    "reg_common_pitches",
    "count",
    "number of pitches in frequent use",
    "Number of pitches that each have 9% of the notes or more.",
    lambda r: sum([count >= _COMMON * r.pitches.total for count in r.pitches.counts.values()]),
)
FAMILY.define(
    "reg_fifths_spread",
    "count",
    "frequent pitch classes a fifth apart",
    "Longest run on the circle of fifths of pitch classes that each have 9% of the notes or more.",
    _fifths_spread,
)
for _role, _extreme, _formula in (
    ("top", "highest", lambda register: _outer(register.sonorities.top)),
    ("bass", "lowest", lambda register: _outer(register.sonorities.bass)),
):
    _what = f"the {_extreme} pitch that sounds at"
    FAMILY.define_several(
        [
            (f"reg_{_role}_{name}", unit, f"{phrase} {_role} notes", words.format(_what))
            for name, unit, phrase, words in (
                ("mean", "MIDI pitch", "average of the", "Mean of {} each attack."),
                ("std", "semitones", "spread of the", "Standard deviation of {} each attack."),
                ("first", "MIDI pitch", "first of the", "Value of {} the first attack."),
                ("last", "MIDI pitch", "last of the", "Value of {} the last attack."),
            )
        ],
        _formula,
    )

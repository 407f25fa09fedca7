"""Counterpoint: how dissonances are treated, and how two voices move against each other.

A note is dissonant if, as it starts, another pitch class lies a second or seventh from it, or
if it is a fourth or tritone above the bass. Pairs are formed from the six voices with most notes.
"""

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.intervals import INTERVAL_SIZE
from scorestyle.extraction.pitch_classes import CLASS_OF, SEMITONES, class_set, seen_from
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.beats import Beats
from scorestyle.extraction.views.moves import (
    LEAP_DOWN,
    LEAP_UP,
    REPEAT,
    REST,
    STEP_DOWN,
    STEP_UP,
    Moves,
)
from scorestyle.extraction.views.sonorities import Sonorities
from scorestyle.extraction.views.voice_pairs import (
    AFTER,
    BEFORE,
    CONTRARY,
    IS_MOTION,
    MOTION,
    OBLIQUE,
    SIMILAR,
    pair_motions,
)

#: By pitch, the pitch classes that lie a second or a seventh from it.
_CLASHES = seen_from(np.array(class_set(1, 2, 10, 11)), CLASS_OF[-SEMITONES])
_IS_FOURTH = np.isin(CLASS_OF, (5, 6))


class _Counterpoint:
    def __init__(self, texture: Texture) -> None:
        self.texture, self.midi = texture, texture.lines.midi
        self.moves, self.sonorities = texture.view(Moves), texture.view(Sonorities)
        self.is_dissonant = self.dissonant(self.midi, self.moves.attack)

    def dissonant(self, midi: np.ndarray, attack: np.ndarray) -> np.ndarray:
        clashes = _CLASHES[midi] & self.sonorities.classes[attack] != 0
        return clashes | _IS_FOURTH[midi - self.sonorities.bass[attack]]


def _treatment(counterpoint: _Counterpoint) -> np.ndarray:
    moves = counterpoint.moves
    on_beat = (counterpoint.texture.view(Beats).within == 0)[moves.attack]
    return (moves.kind[:-1] * 6 + moves.kind[1:]) * 4 + counterpoint.is_dissonant * 2 + on_beat


def _suspensions(counterpoint: _Counterpoint) -> np.ndarray:
    """Code each note: 0, or for a suspension 1 plus its interval above the bass, 13 in the bass."""
    moves, sonorities = counterpoint.moves, counterpoint.sonorities
    held = (moves.kind[1:-1] == STEP_DOWN) & (moves.attack[1:] - moves.attack[:-1] > 1)
    note = (held & ~counterpoint.is_dissonant[:-1]).nonzero()[0]
    midi, last = counterpoint.midi[note], moves.attack[note + 1] - 1
    above = midi - sonorities.bass[last]
    resolves = ~counterpoint.is_dissonant[note + 1]
    codes = np.zeros(len(moves.attack), np.int64)
    is_suspension = counterpoint.dissonant(midi, last) & resolves
    codes[note] = np.where(above > 0, CLASS_OF[above] + 1, 13) * is_suspension
    return codes


FAMILY = Family("counterpoint", _Counterpoint, abridged=True)

_IN, _OUT, _DISSONANT, _ON_BEAT = digits(6, 6, 2, 2)
_STEP_IN, _STEP_OUT = (np.isin(kind, (STEP_DOWN, STEP_UP)) for kind in (_IN, _OUT))
_LEAP_IN, _LEAP_OUT = (np.isin(kind, (LEAP_DOWN, LEAP_UP)) for kind in (_IN, _OUT))
_PASSING = _STEP_IN & (_IN == _OUT)
_notes = Histogram(FAMILY, len(_IN), _treatment)
_notes.among("the lines' notes")
_notes.share(
    "cp_dissonant_notes", "notes that start as dissonances", "that are dissonant", _DISSONANT
)
for _name, _phrase, _words, _codes in (
    ("passing_up", "rising passing notes", "a rising step each", _PASSING & (_IN == STEP_UP)),
    ("passing_down", "falling passing notes", "a falling step each", _PASSING & (_IN == STEP_DOWN)),
    (
        "upper_neighbours",
        "upper neighbours",
        "a step up and down",
        (_IN == STEP_UP) & (_OUT == STEP_DOWN),
    ),
    (
        "lower_neighbours",
        "lower neighbours",
        "a step down and up",
        (_IN == STEP_DOWN) & (_OUT == STEP_UP),
    ),
    ("appoggiaturas", "appoggiaturas", "a leap and a step", _LEAP_IN & _STEP_OUT),
    (
        "escape_notes",
        "escape notes",
        "a step up and a leap down",
        (_IN == STEP_UP) & (_OUT == LEAP_DOWN),
    ),
    (
        "cambiatas",
        "cambiatas",
        "a step down and a leap down",
        (_IN == STEP_DOWN) & (_OUT == LEAP_DOWN),
    ),
    ("anticipations", "anticipations", "a step and a repetition", _STEP_IN & (_OUT == REPEAT)),
    (
        "restruck_suspensions",
        "restruck suspensions",
        "a repetition and a step down",
        (_IN == REPEAT) & (_OUT == STEP_DOWN),
    ),
    ("free_dissonances", "dissonances between leaps", "a leap each", _LEAP_IN & _LEAP_OUT),
):
    _condition = f"that are dissonant, and are reached and left by {_words}"
    _notes.share(f"cp_{_name}", _phrase, _condition, _codes & _DISSONANT)
_notes.among("dissonant passing notes", _PASSING & _DISSONANT)
_notes.share("cp_accented_passing", "passing notes on the beat", "that start on a beat", _ON_BEAT)
_notes.among("dissonant notes", _DISSONANT)
_notes.share("cp_accented_dissonances", "dissonances on the beat", "that start on a beat", _ON_BEAT)
_notes.share("cp_dissonant_entries", "dissonances after a rest", "that follow a rest", _IN == REST)
_notes.share("cp_resolved_by_step", "dissonances left by step", "that are left by step", _STEP_OUT)

_ABOVE_BASS = np.arange(14) - 1
_held = Histogram(FAMILY, len(_ABOVE_BASS), _suspensions)
_held.among("the lines' notes")
_held.share(
    "cp_suspensions",
    "suspensions",
    "that start consonant, are dissonant at the last attack they are held through, and step "
    "down to a consonance",
    _ABOVE_BASS >= 0,
)
_held.among("suspensions", _ABOVE_BASS >= 0)
for _name, _phrase, _words, _intervals in (
    ("4_3", "4–3 suspensions", "a fourth above the bass", (5, 6)),
    ("7_6", "7–6 suspensions", "a seventh above the bass", (10, 11)),
    ("9_8", "9–8 suspensions", "a second or ninth above the bass", (1, 2)),
    ("bass", "suspensions in the bass", "in the bass", (12,)),
):
    _codes = np.isin(_ABOVE_BASS, _intervals)
    _held.share(f"cp_suspensions_{_name}", _phrase, f"that lie {_words}", _codes)

_FROM, _TO = BEFORE % 12, AFTER % 12
_PARALLEL = (MOTION == SIMILAR) & (INTERVAL_SIZE[_FROM] == INTERVAL_SIZE[_TO])
_SIMILAR = (MOTION == SIMILAR) & ~_PARALLEL
_pairs = Histogram(FAMILY, len(MOTION), None, lambda c: c.texture.view(pair_motions))
_pairs.among("motions of two voices", IS_MOTION)
for _name, _words, _codes in (
    ("oblique", "only one changes pitch", MOTION == OBLIQUE),
    ("contrary", "they go opposite ways", MOTION == CONTRARY),
    ("similar", "they go the same way to another size of interval", _SIMILAR),
    ("parallel", "they go the same way to the same size of interval", _PARALLEL),
):
    _pairs.share(f"cp_{_name}", f"{_name} motion", f"in which {_words}", _codes)
_pairs.share(
    "cp_crossings",
    "crossed voices",
    "that end with the voice of lower mean pitch above the other",
    AFTER >= 12,
)
_pairs.among("motions in which both voices move", IS_MOTION & (MOTION != OBLIQUE))
for _name, _sizes in {
    "octaves": (0,),
    "fifths": (7,),
    "fourths": (5,),
    "thirds": (3, 4),
    "sixths": (8, 9),
    "dissonances": (1, 2, 6, 10, 11),
}.items():
    _words, _codes = f"parallel {_name}", _PARALLEL & np.isin(_TO, _sizes)
    _pairs.share(
        f"cp_parallel_{_name}",
        f"two voices in {_words}",
        f"that are {_words}, in any octave",
        _codes,
    )
for _name, _semitones in (("octaves", 0), ("fifths", 7)):
    _words, _codes = f"that reach {_name} by similar motion", _SIMILAR & (_semitones == _TO)
    _pairs.share(f"cp_hidden_{_name}", f"hidden {_name}", _words, _codes)
_pairs.share(
    "cp_contrary_perfects",
    "fifths and octaves by contrary motion",
    "that go from fifth to fifth or from octave to octave by contrary motion",
    (MOTION == CONTRARY) & (_FROM == _TO) & np.isin(_TO, (0, 7)),
)

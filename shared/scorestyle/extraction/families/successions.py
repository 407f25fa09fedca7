"""Which interval follows which: along a line, and between two voices.

The second are the contrapuntal 2-grams by which Renaissance styles are told apart. Intervals go
by semitones, major and minor alike; between voices a tritone counts as a fourth.
"""

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.intervals import INTERVAL_SIZE
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.moves import MOVE_CODES, WIDE, Moves
from scorestyle.extraction.views.voice_pairs import (
    AFTER,
    BEFORE,
    IS_MOTION,
    pair_motions,
)

_MELODIC = {
    "leap_down": "a fall of a fourth or more",
    "third_down": "a falling third",
    "step_down": "a falling step",
    "repeat": "a repeated note",
    "step_up": "a rising step",
    "third_up": "a rising third",
    "leap_up": "a rise of a fourth or more",
}
_VERTICAL = ("octave", "second", "third", "fourth", "fifth", "sixth", "seventh")
_VERTICAL_OF_SEMITONES = np.array([0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6])

FAMILY: Family[Texture] = Family("successions", lambda texture: texture, abridged=True)

_MOVES = digits(MOVE_CODES, MOVE_CODES) - WIDE
_FIRST, _SECOND = np.sign(_MOVES) * INTERVAL_SIZE[abs(_MOVES).clip(0, 5)] + 3
_melodic = Histogram(FAMILY, len(_FIRST), lambda texture: texture.view(Moves).pair)
_melodic.among("pairs of successive moves", (_MOVES <= WIDE).all(0))
for _first, (_name, _words) in enumerate(_MELODIC.items()):
    for _second, (_next, _then) in enumerate(_MELODIC.items()):
        _phrase, _codes = f"{_words}, then {_then}", (_first == _FIRST) & (_second == _SECOND)
        _melodic.share(f"succ_{_name}_then_{_next}", _phrase, f"that are {_phrase}", _codes)

_FROM, _TO = _VERTICAL_OF_SEMITONES[BEFORE % 12], _VERTICAL_OF_SEMITONES[AFTER % 12]
_vertical = Histogram(FAMILY, len(_FROM), None, lambda t: t.view(pair_motions))
_vertical.among("motions of two voices", IS_MOTION)
for _first, _name in enumerate(_VERTICAL):
    for _second, _next in enumerate(_VERTICAL):
        _words, _codes = f"from {_name} to {_next}", (_first == _FROM) & (_second == _TO)
        _vertical.share(f"succ_{_name}_to_{_next}", f"two voices going {_words}", _words, _codes)

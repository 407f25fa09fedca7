"""Scale degrees: of all notes, of the bass and the top, and where tendency tones lead."""

import numpy as np

from scorestyle.extraction.feature import Family
from scorestyle.extraction.histogram import Histogram, digits
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.keys import IS_CHROMATIC, Keys, degree_of, note_degrees
from scorestyle.extraction.views.moves import MOVE_CODES, NO_MOVE, WIDE, Moves
from scorestyle.extraction.views.sonorities import Sonorities

#: By semitones above the tonic. Degrees are named from the major scale, in minor too.
_NAMES = ("1", "flat_2", "2", "flat_3", "3", "4", "sharp_4", "5", "flat_6", "6", "flat_7", "7")


class _Degrees:
    def __init__(self, texture: Texture) -> None:
        self.texture = texture
        self.keys = texture.view(Keys)
        self.sonorities = texture.view(Sonorities)
        self.of_note = texture.view(note_degrees)


def _define_twelve(degrees: Histogram, prefix: str, what: str, tonic: str) -> None:
    for semitones, name in enumerate(_NAMES):
        sign = name.replace("flat_", "♭").replace("sharp_", "♯")
        condition = f"on degree {sign} ({semitones} semitones above the {tonic} tonic)"
        phrase = f"{what} on degree {sign} of the {tonic} key"
        degrees.share(f"{prefix}{name}", phrase, condition, np.arange(24) % 12 == semitones)


def _departures(degrees: _Degrees) -> np.ndarray:
    texture = degrees.texture
    return degrees.of_note[texture.lines.note] * MOVE_CODES + texture.view(Moves).code[1:]


FAMILY = Family("degrees", _Degrees, abridged=True)

_notes = Histogram(FAMILY, 24, lambda d: d.of_note)
_notes.among("notes")
_define_twelve(_notes, "d_", "notes", "local")

_home = Histogram(FAMILY, 24, lambda d: degree_of(d.texture.pitch_class, d.keys.home or 0))
_home.among("notes")
_define_twelve(_home, "d_home_", "notes", "home")

_bass = Histogram(FAMILY, 24, lambda d: degree_of(d.sonorities.bass_class, d.keys.of_attack))
_bass.among("attacks with the lowest sounding pitch")
_define_twelve(_bass, "d_bass_", "bass", "local")

_top = Histogram(FAMILY, 24, lambda d: degree_of(d.sonorities.top_class, d.keys.of_attack))
_top.among("attacks with the highest sounding pitch")
_define_twelve(_top, "d_top_", "top notes", "local")

_DEGREE, _CODE = digits(24, MOVE_CODES)
_MOVE = _CODE - WIDE
_GOES_ON = (_CODE != NO_MOVE) & (_MOVE != 0)
_moves = Histogram(FAMILY, len(_CODE), _departures)
for _name, _what, _from, _how, _to in (
    ("leading_tone", "leading tones", _DEGREE % 12 == 11, "rise by a semitone", [1]),
    ("supertonic", "second degrees", _DEGREE % 12 == 2, "fall by a whole tone", [-2]),
    ("subdominant", "fourth degrees", _DEGREE % 12 == 5, "fall by step", [-1, -2]),
    ("sharp_4", "raised fourth degrees", _DEGREE % 12 == 6, "rise by a semitone", [1]),
    ("dominant", "fifth degrees", _DEGREE % 12 == 7, "leap to the tonic", [5, -7]),
    ("flat_6", "minor sixth degrees", _DEGREE % 12 == 8, "fall by a semitone", [-1]),
    ("chromatic", "chromatic notes", IS_CHROMATIC[_DEGREE], "move by a semitone", [-1, 1]),
):
    _moves.among(f"moves from {_what} to another pitch", _from & _GOES_ON)
    _moves.share(f"d_{_name}_resolves", f"{_what} that {_how}", f"that {_how}", np.isin(_MOVE, _to))

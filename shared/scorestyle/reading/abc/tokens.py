"""The symbols in a voice's music. Each distinct one is parsed only once."""

import re
from functools import lru_cache
from typing import Any, NamedTuple

from scorestyle.reading.abc.fields import LETTERS, SHARPS

# What a token is, with the value that it has.
SOUND = 0  # Sound
BARLINE = 1
FIELD = 2  # (tag, value)
DECORATION = 3  # its name, or the one character that stands for it
GRACES = 4  # pitches
TIE = 5
BROKEN = 6  # the number of > signs, or of < signs below 0
TUPLET = 7  # p, q and r; 0 where left out
SILENT_BARS = 8  # their count, and whether their rests are printed
OVERLAY = 9
SLUR = 10  # whether it opens
ANNOTATION = 11  # its text
NOTHING = 12

_ACCIDENTAL = r"(?:[\^_][0-9]?/[0-9]{0,2}|[=^_]{1,2})"
_LENGTH = r"[0-9]{0,6}/{0,8}[0-9]{0,6}"
_NOTE = rf"{_ACCIDENTAL}?[A-Ga-g][,']{{0,9}}{_LENGTH}"
TOKEN = re.compile(
    rf"{_NOTE}|:?\[?\|[|\]:]*|::+|[zx]{_LENGTH}|\n[A-Za-z+]:.*|\[[A-Za-z]:[^\]\[\n]{{0,500}}\]"
    rf"|\[(?=[^\]\[|\n]{{0,200}}?[A-Ga-g])(?![0-9])[^\]\[|\n]{{1,200}}\]{_LENGTH}"
    r'|"[^"\n]{0,2000}"|![^!|\s]{1,24}!|\{[^{}\n]{0,500}\}'
    rf"|\+ ?(?:{_NOTE}-? {{0,4}}){{1,16}}\+{_LENGTH}|\+[^+|\s]{{1,24}}\+"
    r"|\([2-9](?::[0-9]{0,2}){0,2}|\(1[0-9](?::[0-9]{0,2}){0,2}|[ZX][0-9]{0,4}|>{1,3}|<{1,3}"
    r"|\.(?![-(|])|[-&()~H-Wh-w]"
)

_PITCH = re.compile(rf"({_ACCIDENTAL})?([A-Ga-g])([,']*)({_LENGTH})\)?(-?)")
_TEXT_IN_CHORD = re.compile(r'![^!]*!|"[^"]*"|\+[^+]*\+|\{[^}]*\}')
_PLUS_CHORD = re.compile(rf"\+(?!f{{1,4}}\+) ?(?:{_NOTE}-? *)+\+")
_SINGLE = {"-": (TIE, None), "&": (OVERLAY, None), "(": (SLUR, True), ")": (SLUR, False)}


class Pitch(NamedTuple):
    """A written pitch. Without ``sharps``, the key and the bar's earlier notes decide."""

    letter: int
    octave: int
    sharps: int | None
    is_tied: bool


class Sound(NamedTuple):
    """A note, a chord or a rest, whose length is a fraction of the unit length."""

    pitches: tuple[Pitch, ...]
    numerator: int
    denominator: int
    is_printed: bool = True


@lru_cache(maxsize=8192)
def parse_token(token: str) -> tuple[int, Any]:
    """Return the kind and the value of a match of :data:`TOKEN`."""
    first = token[0]
    if first == "\n":
        return FIELD, (token[1], token[3:])
    if first == "[" and token[2:3] == ":" and token[1].isalpha():
        return FIELD, (token[1], token[3:-1].strip())
    if token in _SINGLE:
        return _SINGLE[token]
    if first in ":|" or token.startswith("[|"):
        return BARLINE, None
    if first == "[" or _PLUS_CHORD.match(token):
        inner, _, length = token[1:].rpartition("]" if first == "[" else "+")
        return _sound(_TEXT_IN_CHORD.sub("", inner), length)
    if first in "zx":
        return SOUND, Sound((), *_length(token[1:]), is_printed=first == "z")
    if first in "=^_ABCDEFGabcdefg":
        return _sound(token, "")
    return _parse_sign(token)


def _parse_sign(token: str) -> tuple[int, Any]:
    first = token[0]
    if first == '"':
        # Without a mark of its place, the text is a chord symbol or a word such as "Andante".
        is_placed = token[1] in "^_<>@"
        return (
            (ANNOTATION, token[1 + is_placed : -1])
            if is_placed or len(token) > 5
            else (NOTHING, None)
        )
    if first == "{":
        return GRACES, tuple(
            _pitch(*note) for note in _PITCH.findall(_TEXT_IN_CHORD.sub("", token[1:]))
        )
    if first == "(":
        return TUPLET, tuple(int(number or 0) for number in f"{token[1:]}::".split(":")[:3])
    if first in "ZX":
        return SILENT_BARS, (int(token[1:] or 1), first == "Z")
    if first in "<>":
        return BROKEN, len(token) if first == ">" else -len(token)
    return DECORATION, token[1:-1] or token


def _sound(notes: str, outer_length: str) -> tuple[int, Sound | None]:
    """A chord lasts as long as its first note, times the length that follows it."""
    found = _PITCH.findall(notes)
    if not found:
        return NOTHING, None
    inner, outer = _length(found[0][3]), _length(outer_length)
    pitches = tuple(_pitch(*note) for note in found)
    return SOUND, Sound(pitches, inner[0] * outer[0], inner[1] * outer[1])


def _pitch(accidental: str, letter: str, marks: str, _: str, tie: str) -> Pitch:
    octave = 4 + letter.islower() + marks.count("'") - marks.count(",")
    sharps = SHARPS.get(accidental, SHARPS.get(accidental[-1:]))
    if "/" in accidental:  # a microtone goes to the nearest semitone, a quarter tone to the natural
        top, bottom = _length(accidental[1:])
        sharps = SHARPS[accidental[0]] * ((2 * top + bottom - 1) // (2 * bottom))
    return Pitch(LETTERS.index(letter.upper()), octave, sharps, bool(tie))


def _length(text: str) -> tuple[int, int]:
    top, slash, bottom = text.partition("/")
    if not slash:
        return int(top or 1) or 1, 1
    digits = bottom.lstrip("/")
    return int(top or 1) or 1, (int(digits or 2) or 2) << len(bottom) - len(digits)

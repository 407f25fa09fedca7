"""Data tokens of a ``**kern`` spine: notes, chords and rests.

Scores repeat the same few thousand tokens, so each is parsed once, into packed rows that numpy
reads without a step per note.
"""

import math
import re
import struct
from functools import lru_cache

import numpy as np

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.draft import (
    IN_CHORD,
    ORNAMENT,
    STEPS,
    TIE_START,
    TIE_STOP,
    Matrix,
    check_ticks,
)
from scorestyle.reading.kern.marks import sign_flags

#: A token's time in ticks, and a packed row for each of its notes.
Token = tuple[int, bytes]
_Note = tuple[int | None, int, int, int]

# Columns of a row. Only the first row of a token lacks the flag IN_CHORD.
TICKS, PITCH, SPELLING, FLAGS = range(4)
_ROW = struct.Struct("4q")
# Values of PITCH that are no MIDI number.
REST = -1
SILENT = -2

_MAX_TOKEN_LENGTH = 500
_MAX_KNOWN = 2**16
#: Joining takes 80 bytes for each token meanwhile.
_JOINED_AT_ONCE = 2**16
_VALUE = re.compile(r"([0-9]+(?:%[0-9]+)?)")
_PITCH = re.compile(r"[a-gA-G]")
_RHYTHM_ONLY = re.compile(r"[0-9%.\[\]_&|+,RqQpPxy]*")
_GRACES = frozenset("qQ")
_ORNAMENTS = frozenset("TtMmWwS$O")
#: Beams, stems, slurs and articulations: most of what makes tokens differ.
_ENGRAVING = b"LJKk/\\(){}'`~^;:<>Xn"


class CoarseTicksError(Exception):
    """A value is no whole number of ticks; one with this many per quarter would be."""

    def __init__(self, ticks_per_quarter: int) -> None:
        self.ticks_per_quarter = ticks_per_quarter


class TokenReader:
    """Parses tokens. Look one up in ``known`` first: that is far faster than a call."""

    def __init__(self, ticks_per_quarter: int, marks: bool) -> None:
        #: By text as written, and by bytes without the engraving.
        self.known: dict[str | bytes, Token] = {}
        self._ticks_per_quarter = ticks_per_quarter
        self._marks = marks
        self._read_note = lru_cache(maxsize=2**13)(self._parse_note)

    def read(self, cell: str) -> Token:
        """Parse a token, and remember it both with and without its engraving."""
        known = self.known
        if len(known) > _MAX_KNOWN:
            known.clear()
        plain = cell.encode().translate(None, _ENGRAVING)
        if (token := known.get(plain)) is None:
            token = known[plain] = self._parse(plain.decode())
        if self._marks and (signs := sign_flags(cell)):
            *first, flags = _ROW.unpack_from(token[1])
            token = token[0], _ROW.pack(*first, flags | signs) + token[1][_ROW.size :]
        if len(cell) <= _MAX_TOKEN_LENGTH:
            known[cell] = token
        return token

    def _parse(self, text: str) -> Token:
        """A chord lasts as long as its first note, and notes without a value take that one's."""
        if len(text) > _MAX_TOKEN_LENGTH:
            raise ScoreError(f"a token is longer than {_MAX_TOKEN_LENGTH:,} characters")
        notes = [] if text[:1] in "=!*" else list(map(self._read_note, text.split()))
        pitched = [note for note in notes if note[1] >= 0]
        for step, _, _, _ in pitched + notes:
            if step is not None:
                break
        else:
            step = self._ticks_per_quarter * bool(pitched)
        rows, in_chord = b"", 0
        for ticks, pitch, spelling, flags in pitched or notes[:1] or [(0, SILENT, 0, 0)]:
            ticks = step if ticks is None or not step else ticks
            rows += _ROW.pack(ticks, pitch, spelling, flags | in_chord)
            in_chord = IN_CHORD
        return step, rows

    def _parse_note(self, note: str) -> _Note:
        """Values and pitches are parsed apart, since there are few of either."""
        before, *values = _VALUE.split(note)
        try:
            if not values:
                return None if _GRACES.isdisjoint(note) else 0, *_pitch_and_flags(note, False)
            signs = before + "".join(values[1::2])
            is_grace = "q" in signs or "Q" in signs
            ticks = 0 if is_grace else _ticks(values[0], signs.count("."), self._ticks_per_quarter)
            return ticks, *_pitch_and_flags(signs.replace(".", ""), len(values) == 2)
        except LimitError:
            raise
        except ScoreError as error:
            raise ScoreError(f"{note[:60]!r} {error}") from None


#: Gives the reader for these ticks, with or without marks, that earlier files have taught.
token_reader = lru_cache(maxsize=8)(TokenReader)


def unpack_rows(tokens: list[bytes]) -> Matrix:
    """Return the rows of all the tokens, in order."""
    packed = bytearray()
    for start in range(0, len(tokens), _JOINED_AT_ONCE):
        packed += b"".join(tokens[start : start + _JOINED_AT_ONCE])
    return np.frombuffer(packed, np.int64).reshape(-1, 4)


def ticks_of(tokens: list[bytes]) -> list[int]:
    """Return the time that each packed token takes."""
    return [row[TICKS] for row in map(_ROW.unpack_from, tokens)]


@lru_cache(maxsize=1024)
def _ticks(value: str, dots: int, ticks_per_quarter: int) -> int:
    """Return a written value: 4 is a quarter, 0 a breve, 00 a long, 3%2 two thirds of a whole."""
    digits, _, multiple = value.partition("%")
    parts, wholes = int(digits), int(multiple or 1)
    if parts == 0:
        parts, wholes = 1, wholes * 2 ** len(digits)
    if wholes == 0:
        raise ScoreError("has no length")
    numerator, denominator = 4 * wholes * (2 ** (dots + 1) - 1), parts * 2**dots
    ticks, remainder = divmod(numerator * ticks_per_quarter, denominator)
    if remainder:
        raise CoarseTicksError(denominator // math.gcd(numerator, denominator))
    check_ticks(ticks)
    return ticks


@lru_cache(maxsize=4096)
def _pitch_and_flags(signs: str, has_one_value: bool) -> tuple[int, int, int]:
    """Return the MIDI number, the spelling and the flags of a note without its value."""
    flags = (
        (TIE_START if "[" in signs or "_" in signs else 0)
        | (TIE_STOP if "]" in signs or "_" in signs else 0)
        | (0 if _ORNAMENTS.isdisjoint(signs) else ORNAMENT)
    )
    letters = _PITCH.findall(signs)
    # Two letters are a slip, unless they are a stray word or two notes without a space between.
    if len(set(letters)) > 1 + has_one_value:
        raise ScoreError("is neither a note nor a rest")
    if "r" in signs:  # letters beside it only place the rest on the staff
        return SILENT if "yy" in signs else REST, 0, flags
    if not letters:
        if not _RHYTHM_ONLY.fullmatch(signs):
            raise ScoreError("has no pitch")
        return SILENT, 0, flags
    # As in Humdrum's own tools, a slip such as GB for GG is named by its first letter.
    letter = letters[0]
    semitones, fifths = STEPS[letter.upper()]
    octave = 3 + len(letters) if letter.islower() else 4 - len(letters)
    sharps = signs.count("#") - signs.count("-")
    midi = 12 * (octave + 1) + semitones + sharps
    if not 0 <= midi <= 127:
        raise ScoreError("lies outside the range of MIDI")
    return midi, fifths + 7 * sharps, flags

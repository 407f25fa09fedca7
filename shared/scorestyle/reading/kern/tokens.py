"""Data tokens of a ``**kern`` spine: notes, chords and rests.

Scores repeat the same few thousand tokens, so each is parsed once, into packed rows that numpy
reads without a step per note.
"""

import math
import re
import struct
from functools import lru_cache

import numpy as np

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import (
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
_VALUE = re.compile(r"([0-9]+)(?:%([0-9]+))?")
_PITCH = re.compile(r"[a-gA-G]")
_RHYTHM_ONLY = re.compile(r"[0-9%.\[\]_&|+,RqQpPxy]*")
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
        self.known: dict[str, Token] = {}
        self._ticks_per_quarter = ticks_per_quarter
        self._marks = marks
        self._read_note = lru_cache(maxsize=2**13)(self._parse_note)

    def read(self, cell: str) -> Token:
        """Parse a token, and remember it both with and without its engraving."""
        if len(self.known) > _MAX_KNOWN:
            self.known.clear()
        text = cell.encode().translate(None, _ENGRAVING).decode()
        # The prefix keeps it apart from the token that is written so, which may have marks.
        if (token := self.known.get(plain := "\t" + text)) is None:
            token = self.known[plain] = self._parse(text)
        if self._marks and (signs := sign_flags(cell)):
            *first, flags = _ROW.unpack_from(token[1])
            token = token[0], _ROW.pack(*first, flags | signs) + token[1][_ROW.size :]
        if len(cell) <= _MAX_TOKEN_LENGTH:
            self.known[cell] = token
        return token

    def _parse(self, text: str) -> Token:
        if len(text) > _MAX_TOKEN_LENGTH:
            raise ScoreError(f"a token is longer than {_MAX_TOKEN_LENGTH:,} characters")
        words = [] if text.startswith(("=", "!", "*")) else text.split()
        notes = list(map(self._read_note, words))
        if len(notes) == 1 and notes[0][0] is not None:
            return notes[0][0], _ROW.pack(*notes[0])
        return _pack_chord(notes, self._ticks_per_quarter)

    def _parse_note(self, text: str) -> _Note:
        ticks = 0 if "q" in text or "Q" in text else _ticks(text, self._ticks_per_quarter)
        return (ticks, *_pitch(text), _flags(text))


#: Gives the reader for these ticks, with or without marks, that earlier files have taught.
token_reader = lru_cache(maxsize=8)(TokenReader)


def unpack_rows(tokens: list[bytes]) -> Matrix:
    """Return the rows of all the tokens, in order."""
    packed = bytearray()
    for start in range(0, len(tokens), _JOINED_AT_ONCE):
        packed += b"".join(tokens[start : start + _JOINED_AT_ONCE])
    return np.frombuffer(packed, np.int64).reshape(-1, 4)


def ticks_of(token: bytes) -> int:
    """Return the time that a packed token takes."""
    return _ROW.unpack_from(token)[TICKS]


def _pack_chord(notes: list[_Note], ticks_per_quarter: int) -> Token:
    """A chord lasts as long as its first note, and notes without a value take that one's."""
    pitched = [note for note in notes if note[1] >= 0]
    values = [note[0] for note in pitched + notes if note[0] is not None]
    step = values[0] if values else ticks_per_quarter * bool(pitched)
    rows = b""
    for ticks, pitch, spelling, flags in pitched or notes[:1] or [(0, SILENT, 0, 0)]:
        ticks = step if ticks is None or not step else ticks
        rows += _ROW.pack(ticks, pitch, spelling, flags | IN_CHORD if rows else flags)
    return step, rows


def _ticks(note: str, ticks_per_quarter: int) -> int | None:
    """Return a note's written value: 4 is a quarter, 0 a breve, 00 a long, 3%2 two thirds."""
    match = _VALUE.search(note)
    if match is None:
        return None
    parts, wholes = int(match[1]), int(match[2] or 1)
    if parts == 0:
        parts, wholes = 1, wholes * 2 ** len(match[1])
    if wholes == 0:
        raise ScoreError(f"{note!r} has no length")
    dots = note.count(".")
    numerator, denominator = 4 * wholes * (2 ** (dots + 1) - 1), parts * 2**dots
    ticks, remainder = divmod(numerator * ticks_per_quarter, denominator)
    if remainder:
        raise CoarseTicksError(denominator // math.gcd(numerator, denominator))
    check_ticks(ticks)
    return ticks


def _pitch(note: str) -> tuple[int, int]:
    """Return the MIDI number and the spelling."""
    letters = _PITCH.findall(note)
    if len(set(letters)) > 1 and not _is_slip(note, letters):
        raise ScoreError(f"{note!r} is neither a note nor a rest")
    if "r" in note:  # letters beside it only place the rest on the staff
        return SILENT if "yy" in note else REST, 0
    if not letters:
        if not _RHYTHM_ONLY.fullmatch(note):
            raise ScoreError(f"{note!r} has no pitch")
        return SILENT, 0
    # As in Humdrum's own tools, a slip such as GB for GG is named by its first letter.
    letter = letters[0]
    semitones, fifths = STEPS[letter.upper()]
    octave = 3 + len(letters) if letter.islower() else 4 - len(letters)
    sharps = note.count("#") - note.count("-")
    midi = 12 * (octave + 1) + semitones + sharps
    if not 0 <= midi <= 127:
        raise ScoreError(f"the pitch of {note!r} lies outside the range of MIDI")
    return midi, fifths + 7 * sharps


def _is_slip(note: str, letters: list[str]) -> bool:
    """Tell a mistyped note from a stray word, or from two notes without a space between."""
    return len(set(letters)) == 2 and len(_VALUE.findall(note)) == 1


def _flags(note: str) -> int:
    return (
        (TIE_START if "[" in note or "_" in note else 0)
        | (TIE_STOP if "]" in note or "_" in note else 0)
        | (0 if _ORNAMENTS.isdisjoint(note) else ORNAMENT)
    )

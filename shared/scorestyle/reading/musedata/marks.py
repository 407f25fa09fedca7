"""The performance marks in the records of MuseData's stage 2."""

import re

from scorestyle.reading.clock import Time
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.tracks import Track
from scorestyle.score.marks import Articulation

# Columns of a note, and of a direction.
NOTATIONS, _LYRICS = slice(31, 43), slice(43, None)
_KINDS, _SPREAD, _WORDS = slice(16, 18), slice(20, 23), slice(24, None)

_ARTICULATIONS = {
    ".": (Articulation.STACCATO,),
    "_": (Articulation.TENUTO,),
    "=": (Articulation.STACCATO, Articulation.TENUTO),
    "i": (Articulation.STACCATISSIMO,),
    ">": (Articulation.ACCENT,),
    "A": (Articulation.MARCATO,),
    "V": (Articulation.MARCATO,),
}
_SLUR_STARTS = {")": "(", "]": "[", "}": "{", "x": "z"}
_DYNAMIC = re.compile(r"[ZR]p?|m?[pf]+")
_ACCENTS = {"Z": "sfz", "Zp": "sfp", "R": "rfz"}
_FONT_CHANGE = re.compile(r"![0-9]+\|?")


class MuseDataMarks:
    """Gathers a part's marks into its track."""

    def __init__(self, track: Track) -> None:
        self._marks = track.marks = MarkDraft()
        self._slurs: dict[str, tuple[Time, int]] = {}
        self._wedge: tuple[Time, int, int] | None = None

    def add_notations(self, record: str, onset: Time, staff: int) -> None:
        """Add the signs and syllables of a note or rest."""
        marks = self._marks
        for sign in record[NOTATIONS]:
            marks.articulations += [(onset, staff, kind) for kind in _ARTICULATIONS.get(sign, ())]
            if sign in "EF":
                marks.fermatas.append((onset, staff))
            elif sign in _SLUR_STARTS.values():
                self._slurs[sign] = (onset, staff)
            elif start := self._slurs.pop(_SLUR_STARTS.get(sign, ""), None):
                marks.slurs.append((*start, onset))
        if dynamic := _DYNAMIC.search(record[NOTATIONS]):
            marks.add_text(onset, staff, _ACCENTS.get(dynamic[0], dynamic[0]))
        for verse, text in enumerate(record[_LYRICS].strip().split("|")):
            marks.lyrics.append((onset, staff, verse, text, not text.endswith("-")))

    def add_direction(self, record: str, onset: Time, staff: int) -> None:
        """Add words, a dynamic, or one end of a hairpin, which gives its spread there."""
        kinds, spread = record[_KINDS], record[_SPREAD].strip()
        width = int(spread) if spread.isdecimal() else 0
        if "F" in kinds and self._wedge:
            start, first_staff, first_width = self._wedge
            direction = 1 if width > first_width or not first_width else -1
            self._marks.hairpins.append((start, first_staff, onset, direction, False))
            self._wedge = None
        if "E" in kinds:
            self._wedge = (onset, staff, width)
        text = _FONT_CHANGE.sub("", record[_WORDS]).strip()
        self._marks.add_text(onset, staff, _ACCENTS.get(text, text))

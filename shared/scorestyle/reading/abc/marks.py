"""The performance marks of one voice: decorations, slurs, annotations, tempos and lyrics."""

import re
from bisect import bisect_left, bisect_right
from typing import Any

from scorestyle.reading.abc import tokens
from scorestyle.reading.abc.fields import plain_text, tempo_of
from scorestyle.reading.clock import Time
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.tracks import Track
from scorestyle.score.marks import Articulation

_ARTICULATIONS = {
    "staccato": Articulation.STACCATO,
    "wedge": Articulation.STACCATISSIMO,
    "tenuto": Articulation.TENUTO,
    "marcato": Articulation.MARCATO,
    "^": Articulation.MARCATO,
    **dict.fromkeys(("accent", "emphasis", ">"), Articulation.ACCENT),
}
_HAIRPINS = {"<": 1, "crescendo": 1, ">": -1, "diminuendo": -1}
#: A syllable with the hyphen that joins it to the next, or a sign that passes over notes.
_LYRIC = re.compile(r"((?:\\.|[^-_*|\s\\])+)(-?)|([-_*|])")


class VoiceMarks:
    """Gathers marks into a track. A decoration has the time of the note that follows it."""

    def __init__(self, track: Track, staff: int) -> None:
        self._marks = track.marks = MarkDraft()
        self._barlines = track.barlines
        self._staff = staff
        self._latest: Time = 0
        self._slurs: list[Time] = []
        self._hairpins: dict[int, int] = {}  # the row of each that is open, by direction
        #: The onsets of the notes that are still without words.
        self._unsung: list[Time] = []
        #: Those that the verses in hand are for, the verse, and how far it has come.
        self._sung: list[Time] = []
        self._verse = self._place = 0

    def reach(self, onset: Time, *, is_note: bool) -> None:
        """Take note of a note or rest."""
        self._latest = onset
        if is_note and (not self._unsung or onset > self._unsung[-1]):
            self._unsung.append(onset)

    def add(self, kind: int, value: Any, time: Time, unit: tuple[int, int]) -> None:
        """Add what a token says, under this unit length."""
        marks = self._marks
        if kind == tokens.DECORATION:
            self._decorate(value, time)
        elif kind == tokens.ANNOTATION:
            marks.add_text(time, self._staff, plain_text(value))
        elif kind == tokens.SLUR and value:
            self._slurs.append(time)
        elif kind == tokens.SLUR and self._slurs:
            marks.slurs.append((self._slurs.pop(), self._staff, self._latest))
        elif kind == tokens.FIELD and value[0] == "Q":
            words, speed = tempo_of(value[1], 4 * unit[0] / unit[1])
            marks.add_text(time, self._staff, words, is_tempo=True)
            marks.metronomes.append((time, speed, True))
        elif kind == tokens.FIELD and value[0] in "w+":
            self._sing(value[1], goes_on=value[0] == "+")

    def _decorate(self, name: str, time: Time) -> None:
        marks, staff = self._marks, self._staff
        direction = _HAIRPINS.get(name[:-1], 0)
        if name in _ARTICULATIONS:
            marks.articulations.append((time, staff, _ARTICULATIONS[name]))
        elif name.endswith("fermata"):
            marks.fermatas.append((time, staff))
        elif direction and name[-1] == "(":
            self._hairpins[direction] = len(marks.hairpins)
            marks.hairpins.append((time, staff, time, direction, False))
        elif direction and name[-1] == ")":
            if (row := self._hairpins.pop(direction, None)) is not None:
                marks.end_hairpin(row, time)
        else:
            marks.add_text(time, staff, name)

    def _sing(self, text: str, *, goes_on: bool) -> None:
        """Set a w field under the notes since the last. With none, it is a further verse."""
        if self._unsung and not goes_on:
            self._sung, self._unsung, self._verse, self._place = self._unsung, [], 0, 0
        elif not goes_on:
            self._verse, self._place = self._verse + 1, 0
        notes = self._sung
        for syllable, hyphen, sign in _LYRIC.findall(text):
            if self._place >= len(notes):
                break
            if sign == "|":  # on to the next bar, unless the words have just reached it
                bar = bisect_right(self._barlines, notes[max(self._place - 1, 0)])
                self._place = bisect_left(notes, (self._barlines[bar : bar + 1] or notes[-1:])[0])
                continue
            if syllable:
                words = plain_text(syllable.replace("\\-", "-")).replace("~", " ")
                row = (notes[self._place], self._staff, self._verse, words, not hyphen)
                self._marks.lyrics.append(row)
            self._place += 1

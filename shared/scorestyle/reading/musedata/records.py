"""The records of one MuseData part. Each field has its fixed columns."""

import re
from collections.abc import Iterable
from fractions import Fraction

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import QUARTER, Clock, Time
from scorestyle.reading.draft import IN_CHORD, ORNAMENT, STEPS, TIE_START, TIE_STOP
from scorestyle.reading.musedata.marks import NOTATIONS, MuseDataMarks
from scorestyle.reading.signatures import concert_key
from scorestyle.reading.tracks import Track

_PITCH = re.compile(r"g? ?([A-G])([#f]{0,3})([0-9])")
_ATTRIBUTE = re.compile(r"\b([KQTX]):(-?[0-9]{1,6})(?:/([0-9]{1,6}))?")
_BAR_NUMBER = re.compile(r"m\w* +([0-9]{1,9})")
_METER_SIGNS = {(1, 1): (4, 4), (0, 0): (2, 2)}  # common and cut time
#: Trill, turns, shake, trill line, mordent, slide and tremolo.
_ORNAMENTS = frozenset("trkw~MjT")
_STAFF = slice(23, 24)
#: Transpositions are in base 40, where an octave is 40 and a fifth 23.
_FIFTHS_IN_BASE_40 = {23 * fifths % 40: fifths for fifths in range(-17, 18)}


class Part:
    """Reads a part's records into a track."""

    def __init__(self, first_staff: int, clock: Clock, marks: bool) -> None:
        self.track = Track()
        self.staff_count = 1
        self._first_staff, self._clock = first_staff, clock
        self._marks = MuseDataMarks(self.track) if marks else None
        self._duration_columns, self._tie_column = slice(5, 8), 8
        self._divisions = Fraction(0)
        self._time: Time = 0
        self._bar_end: Time = 0
        self._chord: tuple[Time, Time] = (0, 0)  # the onset and duration of the latest note
        self._voice = self._semitones = self._fifths = self._key = 0
        self._keys: list[tuple[Time, int]] = []
        self._tied: set[int] = set()

    def start_stage_1(self, key: int, divisions_in_bar: int, beats: int, unit: int) -> None:
        """Take in what the header of a stage 1 file has in place of a ``$`` record."""
        beats, unit = (4, 4) if (beats, unit) == (1, 1) or not beats * unit else (beats, unit)
        self._duration_columns, self._tie_column = slice(5, 7), 7
        self._divisions = Fraction(divisions_in_bar * unit, 4 * beats)
        self._keys.append((0, key))
        self.track.meters.append((0, beats, unit))

    def read(self, records: Iterable[str]) -> None:
        """Read the records, up to the footnotes."""
        for record in records:
            if record.startswith("/FINE"):
                break
            self._read_record(record)
        self._end_bar()
        staves = range(self._first_staff, self._first_staff + self.staff_count)
        self.track.keys = [(at, staff, fifths) for at, fifths in self._keys for staff in staves]

    def _read_record(self, record: str) -> None:
        first = record[:1]
        if first == "$":
            self._set_attributes(record)
        elif first == "m":
            self._end_bar()
            if number := _BAR_NUMBER.match(record):
                self.track.numbers[len(self.track.barlines) - 1] = int(number[1])
        elif first == "b":
            self._time = max(self._time - self._duration(record), self.track.barlines[-1])
            self._voice += 1
        elif first == "*" and self._marks:
            is_delayed = record[self._duration_columns].strip().isdecimal()
            delay = self._duration(record) if is_delayed else 0
            self._marks.add_direction(record, self._time + delay, self._staff(record))
        elif first == " " and _PITCH.match(record):
            onset, duration = self._chord
            has_own = record[self._duration_columns].strip()
            self._add(record, onset, self._duration(record) if has_own else duration, IN_CHORD)
        elif first == "g" and _PITCH.match(record):
            self._add(record, self._time, 0, 0)
        elif first in (*STEPS, "r", "i"):
            self._chord = (self._time, self._duration(record))
            if first != "i":  # an invisible rest
                self._add(record, *self._chord, 0)
            self._time += self._chord[1]
            self._bar_end = max(self._bar_end, self._time)

    def _end_bar(self) -> None:
        self._time, self._voice = self._bar_end, 0
        if self._time > self.track.barlines[-1]:
            self.track.barlines.append(self._time)

    def _set_attributes(self, record: str) -> None:
        settings, _, directive = record.partition("D:")
        for tag, upper, lower in _ATTRIBUTE.findall(settings):
            number = int(upper)
            if tag == "Q":
                self._divisions = Fraction(number)
            elif tag == "K":
                self._key = number
            elif tag == "T" and lower:
                meter = _METER_SIGNS.get((number, int(lower)), (number, int(lower)))
                self.track.meters += [(self._time, *meter)] if min(meter) > 0 else []
            elif tag == "X":
                interval = (number + 500) % 1000 - 500  # 1000 more asks for a doubling below
                self._fifths = _FIFTHS_IN_BASE_40.get(interval % 40, 0)
                self._semitones = 7 * self._fifths + (interval - 23 * self._fifths) // 40 * 12
        self._keys.append((self._time, concert_key(self._key, self._fifths)))
        if self.track.marks:
            self.track.marks.add_text(self._time, self._first_staff, directive, is_tempo=True)

    def _duration(self, record: str) -> Time:
        digits = record[self._duration_columns].strip()
        if not digits.isdecimal():
            raise ScoreError(f"{record[:12].strip()!r} has no duration in its columns 6 to 8")
        if self._divisions <= 0:
            raise ScoreError("a note comes before the divisions of a quarter note are given")
        ticks = int(digits) * QUARTER * self._divisions.denominator
        return self._clock.ticks(ticks, self._divisions.numerator)

    def _staff(self, record: str) -> int:
        number = max(int(record[_STAFF]), 1) if record[_STAFF].isdecimal() else 1
        self.staff_count = max(self.staff_count, number)
        return self._first_staff + number - 1

    def _add(self, record: str, onset: Time, duration: Time, flags: int) -> None:
        staff = self._staff(record)
        if self._marks:
            self._marks.add_notations(record, onset, staff)
        if record[0] == "r":
            self.track.rests += (onset, duration, staff, self._voice)
            return
        match = _PITCH.match(record)
        if match is None:
            raise ScoreError(f"{record[:4].strip()!r} is not a MuseData pitch")
        sharps = match[2].count("#") - match[2].count("f")
        semitones, fifths = STEPS[match[1]]
        midi = 12 * int(match[3]) + 12 + semitones + sharps + self._semitones
        if duration and midi in self._tied:
            flags |= TIE_STOP
            self._tied.remove(midi)
        if duration and record.startswith("-", self._tie_column):
            flags |= TIE_START
            self._tied.add(midi)
        flags |= 0 if _ORNAMENTS.isdisjoint(record[NOTATIONS]) else ORNAMENT
        spelling = fifths + 7 * sharps + self._fifths
        self.track.notes += (onset, duration, midi, spelling, staff, self._voice, flags)

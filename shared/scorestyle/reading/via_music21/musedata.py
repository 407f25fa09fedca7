"""MuseData, stages 1 and 2.

music21 finds the parts and reads their records. Its own translation drops grace notes, invisible
rests, double sharps and every change of divisions, key or metre, so the records are placed here.
"""

import re
from dataclasses import replace
from fractions import Fraction
from typing import Any

from music21 import musedata
from music21.musedata.base40 import base40DeltaToInterval

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import IN_CHORD, ORNAMENT, TIE_START, TIE_STOP
from scorestyle.reading.text import decode_text
from scorestyle.reading.via_music21 import check_size, parsing
from scorestyle.reading.via_music21.bars import (
    Bar,
    Event,
    Pitch,
    Staff,
    assemble_movements,
    transposition_of,
)
from scorestyle.score.tables import Header, Score

_PITCH = re.compile(r"g? ?([A-G])([#f]*)([0-9])")
_ATTRIBUTE = re.compile(r"\b([KQTX]):(-?[0-9]+)(?:/([0-9]+))?")
_BAR_NUMBER = re.compile(r"m\w* +([0-9]+)")
_PART_END = re.compile(r"^/?END", re.MULTILINE)
_SYMBOL_METERS = {(1, 1): (4, 4), (0, 0): (2, 2)}  # common and cut time
# Columns of a stage 2 record.
_STAFF = slice(23, 24)
_NOTATIONS = slice(31, 43)


def read_musedata(data: bytes, *, marks: bool = False) -> Score:
    """Read the parts that a MuseData file holds."""
    text = decode_text(data)
    check_size(text.count("\n"), "MuseData")
    *finished, rest = _PART_END.split(text)
    if not finished or re.search(r"^measure ", rest, re.MULTILINE):
        raise ScoreError("the file seems cut short, or is not MuseData: a part must end with /END")
    with parsing("MuseData"):
        file = musedata.MuseDataFile()
        file.readstr(text)
        staves = [staff for part in file.parts for staff in _Part(part).staves()]
        first = file.parts[0]
        work, movement = first.getWorkTitle().strip(), (first.getMovementTitle() or "").strip()
        fields = {"WK#": first.getWorkNumber(), "MV#": first.getMovementNumber()}
    header = Header(title=movement or work, work_title=work, fields=fields)
    return assemble_movements([staves], "musedata", header, marks=marks)


class _Part:
    """Reads one part's records into bars, each for all of its staves."""

    def __init__(self, part: Any) -> None:
        self._part = part
        self._divisions = Fraction(part.getDivisionsPerQuarterNote())
        self._bars = [Bar()]
        self._staff_events: dict[str, dict[int, list[Event]]] = {}
        self._offset = self._chord_offset = self._chord_length = Fraction(0)
        self._voice = 0
        self._tied: set[Pitch] = set()
        if part.stage == 1:
            meter = part.getTimeSignatureObject()
            self._bars[0].meter = (meter.numerator, meter.denominator)
            self._bars[0].keys.append((self._offset, part.getKeyParameters(), {}))
        opening = "m" if part.stage == 1 else "$"
        first = next(at for at, line in enumerate(part.src) if at > 7 and line.startswith(opening))
        for line in part.src[first:]:
            if line.startswith("/FINE"):
                break
            self._read(line)

    def staves(self) -> list[Staff]:
        """Return the part's staves from the top."""
        bars = [(index, bar) for index, bar in enumerate(self._bars) if bar.length]
        return [
            Staff(
                id(self._part),
                self._part.getPartName() or "",
                [replace(bar, events=events.get(index, [])) for index, bar in bars],
            )
            for _, events in sorted(self._staff_events.items())
        ]

    def _read(self, line: str) -> None:
        record = musedata.MuseDataRecord(line)
        record.stage = self._part.stage
        bar = self._bars[-1]
        if line.startswith("$"):
            self._read_attributes(line.partition("D:")[0], bar)
        elif line.startswith("m"):
            if bar.length:
                self._bars.append(bar := Bar(transposition=bar.transposition))
            if number := _BAR_NUMBER.match(line):
                bar.number = int(number[1])
            self._offset, self._voice = Fraction(0), 0
        elif record.isBack():
            self._offset = max(self._offset - self._length(record), Fraction(0))
            self._voice += 1
        elif record.isChord():
            length = self._length(record) if line[5:8].strip() else self._chord_length
            self._add(record, self._chord_offset, length, IN_CHORD)
        elif line.startswith("g") and _PITCH.match(line):
            self._add(record, self._offset, Fraction(0))
        elif record.isNote() or record.isRest() or line.startswith(("irest", "irst")):
            self._chord_offset, self._chord_length = self._offset, self._length(record)
            if not line.startswith("i"):
                self._add(record, self._offset, self._chord_length)
            self._offset += self._chord_length
            bar.length = max(bar.length, self._offset)

    def _read_attributes(self, line: str, bar: Bar) -> None:
        for tag, number, lower in _ATTRIBUTE.findall(line):
            if tag == "Q":
                self._divisions = Fraction(number)
            elif tag == "K":
                bar.keys.append((self._offset, int(number), {}))
            elif tag == "T" and lower:
                meter = _SYMBOL_METERS.get((int(number), int(lower)), (int(number), int(lower)))
                bar.meter = meter if min(meter) > 0 else None
            elif tag == "X":  # 1000 more asks for doubling an octave below
                interval = base40DeltaToInterval((int(number) + 500) % 1000 - 500)
                bar.transposition = transposition_of(interval)

    def _length(self, record: Any) -> Fraction:
        return Fraction(record.src[5 : 7 if record.stage == 1 else 8]) / self._divisions

    def _add(self, record: Any, offset: Fraction, length: Fraction, flags: int = 0) -> None:
        line, pitch = record.src, None
        if not record.isRest():
            match = _PITCH.match(line)
            if match is None:
                raise ScoreError(f"{line[:8].strip()!r} is not a MuseData pitch")
            pitch = Pitch(match[1], int(match[3]), match[2].count("#") - match[2].count("f"))
            if length and pitch in self._tied:
                flags |= TIE_STOP
                self._tied.remove(pitch)
            if length and record.isTied():
                flags |= TIE_START
                self._tied.add(pitch)
            if set(line[_NOTATIONS]) & set("trkwM"):
                flags |= ORNAMENT
        staff = line[_STAFF] if line[_STAFF].isdigit() else "1"
        events = self._staff_events.setdefault(staff, {}).setdefault(len(self._bars) - 1, [])
        events.append(Event(offset, length, pitch, self._voice, flags))

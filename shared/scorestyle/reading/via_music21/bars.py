"""Music gathered bar by bar, in fractions of a quarter, and its way into a Score."""

import math
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import accumulate
from typing import Any, NamedTuple

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import STEPS, TIE_START, TIE_STOP, Draft, assemble, check_ticks
from scorestyle.score.tables import Header, Score


class Pitch(NamedTuple):
    """A written pitch. Without ``sharps``, the key and the bar's earlier notes decide."""

    letter: str
    octave: int
    sharps: int | None


class Event(NamedTuple):
    """A note or, without a pitch, a printed rest."""

    offset: Fraction
    duration: Fraction
    pitch: Pitch | None
    voice: int = 0
    flags: int = 0


@dataclass
class Bar:
    """One bar of one staff."""

    number: int | None = None
    length: Fraction = Fraction(0)
    events: list[Event] = field(default_factory=list)
    meter: tuple[int, int] | None = None
    #: A new written key: its offset, its fifths, and further sharps or flats by letter.
    keys: list[tuple[Fraction, int, dict[str, int]]] = field(default_factory=list)
    #: Semitones and fifths from written to sounding pitch.
    transposition: tuple[int, int] = (0, 0)


@dataclass
class Staff:
    """A staff's bars. Neighbours with the same ``part`` are one instrument."""

    part: object
    name: str = ""
    bars: list[Bar] = field(default_factory=list)


def transposition_of(interval: Any) -> tuple[int, int]:
    """Return a music21 interval as semitones and fifths."""
    semitones = int(interval.semitones)
    return semitones, 7 * semitones - 12 * interval.generic.staffDistance


def assemble_movements(
    movements: list[list[Staff]],
    format_name: str,
    header: Header,
    *,
    marks: bool,
    all_octaves: bool = False,
) -> Score:
    """Return the movements as one score. ``all_octaves`` is how far an accidental reaches."""
    unit = 1
    for bar in (bar for staves in movements for staff in staves for bar in staff.bars):
        times = [time for event in bar.events for time in event[:2]] + [key[0] for key in bar.keys]
        unit = math.lcm(unit, bar.length.denominator, *(time.denominator for time in times))
        check_ticks(unit)
    widest = max(movements, key=len, default=[])
    parts = list(dict.fromkeys(staff.part for staff in widest))
    names = {staff.part: staff.name for staff in reversed(widest)}
    writer = _Writer(unit, all_octaves)
    for staves in movements:
        writer.add_movement(staves)
    if not writer.notes and not writer.rests:
        raise ScoreError("the file has no notes")
    return assemble(
        Draft(
            format=format_name,
            ticks_per_quarter=unit,
            notes=writer.notes,
            rests=writer.rests,
            bars=writer.bars,
            meters=writer.meters,
            keys=writer.keys,
            staff_parts=[parts.index(staff.part) for staff in widest],
            length_ticks=writer.end,
            header=replace(header, instruments=tuple(names[part] for part in parts)),
        ),
        marks=marks,
    )


class _Writer:
    """The rows of a draft."""

    def __init__(self, unit: int, all_octaves: bool) -> None:
        self.notes: list[tuple[int, ...]] = []
        self.rests: list[tuple[int, ...]] = []
        self.bars: list[tuple[int, ...]] = []
        self.meters: list[tuple[int, ...]] = []
        self.keys: list[tuple[int, ...]] = []
        self.end = 0
        self._unit = unit
        self._all_octaves = all_octaves

    def add_movement(self, staves: list[Staff]) -> None:
        """Staves with as many bars meet at every barline; otherwise each keeps its own count."""
        if not staves:
            return
        lengths = [[self._ticks(bar.length) for bar in staff.bars] for staff in staves]
        if len({len(each) for each in lengths}) == 1:
            lengths = [[max(column) for column in zip(*lengths, strict=True)]] * len(staves)
        starts = [list(accumulate(each, initial=self.end)) for each in lengths]
        for index, staff in enumerate(staves):
            self._add_staff(staff, index, starts[index])
        lead = max(range(len(staves)), key=lambda index: starts[index][-1])
        self._add_bars(staves[lead].bars, starts[lead])
        self.end = starts[lead][-1]

    def _ticks(self, time: Fraction) -> int:
        return time.numerator * self._unit // time.denominator

    def _add_bars(self, bars: list[Bar], starts: list[int]) -> None:
        for count, (bar, start) in enumerate(zip(bars, starts, strict=False)):
            if count == 0:
                full = Fraction(4 * bar.meter[0], bar.meter[1]) if bar.meter else 0
                first_number = int(bar.length >= full)
            self.bars.append((start, first_number + count if bar.number is None else bar.number))
            if bar.meter:
                self.meters.append((start, *bar.meter))

    def _add_staff(self, staff: Staff, index: int, starts: list[int]) -> None:
        signature: dict[str, int] = {}
        tied: dict[tuple[str, int], int] = {}  # a tie carries its accidental over the barline
        for bar, start in zip(staff.bars, starts, strict=False):
            semitones, fifths = bar.transposition
            signatures = [(Fraction(0), signature)]
            for offset, key, others in bar.keys:
                self.keys.append((start + self._ticks(offset), index, key + fifths))
                signature = {
                    name: (key + 5 - step[1]) // 7 for name, step in STEPS.items()
                } | others
                signatures.append((offset, signature))
            signatures.reverse()  # the last is in force
            accidentals: dict[tuple[str, int], int] = {}
            for event in sorted(bar.events, key=lambda event: event.offset):
                onset, duration = start + self._ticks(event.offset), self._ticks(event.duration)
                if event.pitch is None:
                    self.rests.append((onset, duration, index, event.voice))
                    continue
                while len(signatures) > 1 and signatures[-2][0] <= event.offset:
                    signatures.pop()
                letter, octave, sharps = event.pitch
                reach = (letter, 0 if self._all_octaves else octave)
                if sharps is not None:
                    accidentals[reach] = sharps
                elif event.flags & TIE_STOP and (letter, octave) in tied:
                    sharps = tied.pop((letter, octave))
                else:
                    sharps = accidentals.get(reach, signatures[-1][1].get(letter, 0))
                if event.flags & TIE_START:
                    tied[letter, octave] = sharps
                midi = 12 * (octave + 1) + STEPS[letter][0] + sharps + semitones
                spelling = STEPS[letter][1] + 7 * sharps + fifths
                self.notes.append(
                    (onset, duration, midi, spelling, index, event.voice, event.flags)
                )

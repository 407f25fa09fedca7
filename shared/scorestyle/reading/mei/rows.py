"""Timed events as the rows of a strand: sounding pitches, keys, and repeat signs written out."""

from bisect import bisect_left, insort
from collections import Counter
from collections.abc import Sequence
from operator import attrgetter, itemgetter
from typing import Any

from scorestyle.reading.clock import Time
from scorestyle.reading.draft import (
    DURATION,
    ONSET,
    STAFF,
    TIE_START,
    TIE_STOP,
    VOICE,
    check_note_count,
)
from scorestyle.reading.mei import events as kinds
from scorestyle.reading.mei.definitions import Setting
from scorestyle.reading.mei.events import BAR_REPEAT, BAR_REST, NOTE, REPEAT, Event, Layer
from scorestyle.reading.mei.measures import Measure
from scorestyle.reading.mei.rhythm import meter_length
from scorestyle.reading.signatures import NATURALS, concert_key
from scorestyle.reading.strands import BAR, REST, ROW_WIDTH, Strand

_MIDDLE_OCTAVE = 4
_Tie = tuple[Time, int, int]  # the end, the voice and the sharps of its first note


class RowWriter:
    """Fills a strand with the bars, metres, keys, notes and rests of all staves."""

    def __init__(self, strand: Strand) -> None:
        self._strand = strand
        self._has_repeats = False
        self._settings: dict[int, Setting] = {}
        #: The latest notes that start ties, by staff, letter and octave.
        self._tied: dict[tuple[int, int, int], list[_Tie]] = {}
        self._octaves: dict[tuple[int, int], int] = {}

    def write(self, measures: Sequence[Measure]) -> None:
        """Add the next measures."""
        strand, first_row = self._strand, len(self._strand.rows)
        self._has_repeats = False
        for measure in measures:
            bar = strand.begin_bar(self._number_of(measure))
            if measure.meter and (not strand.meters or strand.meters[-1][2:] != measure.meter):
                strand.meters.append((bar, 0, *measure.meter))
            self._inherit_octaves(measure.layers)
            self._write_bar(measure, bar)
        if self._has_repeats:
            _write_out_repeats(measures, strand, first_row)

    def _number_of(self, measure: Measure) -> int:
        """Count on where a measure has no number. A pickup is bar 0."""
        if measure.number is not None:
            return measure.number
        numbers = self._strand.numbers
        return numbers[-1] + 1 if numbers else int(measure.length >= meter_length(measure.meter))

    def _write_bar(self, measure: Measure, bar: int) -> None:
        """Add a bar's rows. An accidental holds for the later notes of all its staff's layers."""
        rows, settings, tied = self._strand.rows, self._settings, self._tied
        printed: dict[tuple[int, int, int], int] = {}
        events: list[Event] = []
        for layer in measure.layers:
            events += layer.events
        events.sort(key=attrgetter("onset"))
        for event in events:
            staff, voice, setting = event.line
            if settings.get(staff) is not setting:
                settings[staff] = setting
                key = concert_key(setting.key.fifths, setting.fifths)
                self._strand.keys.append((bar, event.onset, staff, key))
            symbol, flags = event.symbol, event.flags
            if event.kind != NOTE or symbol.is_cue or setting.is_percussion:
                self._write_other(event, bar)
                continue
            letter, octave, sharps = symbol.letter, symbol.octave, symbol.sharps
            if letter is None or octave is None:
                if (midi := symbol.midi) is not None:
                    spelling = (7 * midi + 3) % 12 - 3
                    rows += (event.onset, event.duration, midi, spelling, staff, voice, flags, bar)
                continue
            place = (staff, letter, octave)
            if sharps is None:
                sharps = printed.get(place, setting.key.sharps[letter])
                if place in tied:
                    sharps = _carried(tied[place], event, measure.start, sharps)
            elif symbol.is_printed:
                printed[place] = sharps
            if flags & TIE_START:
                end = measure.start + event.onset + event.duration
                tied[place] = [*tied.get(place, ())[-3:], (end, voice, sharps)]
            semitones, fifths = NATURALS[letter]
            octave = (
                octave + event.octaves if symbol.sounding_octave is None else symbol.sounding_octave
            )
            midi = 12 * octave + 12 + semitones + sharps + setting.semitones
            spelling = fifths + 7 * sharps + setting.fifths
            rows += (event.onset, event.duration, midi, spelling, staff, voice, flags, bar)

    def _write_other(self, event: Event, bar: int) -> None:
        staff, voice, setting = event.line
        if event.kind in (kinds.REST, BAR_REST):
            if not event.symbol.is_hidden and not setting.is_percussion:
                self._strand.rows += (event.onset, event.duration, 0, 0, staff, voice, REST, bar)
        elif event.kind in (REPEAT, BAR_REPEAT):
            self._has_repeats = True

    def _inherit_octaves(self, layers: list[Layer]) -> None:
        """Give a note without an octave that of the note before, or at first the default."""
        for layer in layers:
            default = layer.line[2].octave
            octave = (
                self._octaves.get(layer.line[:2], _MIDDLE_OCTAVE) if default is None else default
            )
            for event in layer.events:
                if event.symbol.octave is not None:
                    octave = event.symbol.octave
                elif event.kind == NOTE:
                    event.symbol = event.symbol._replace(octave=octave)
            self._octaves[layer.line[:2]] = octave


def _carried(ties: list[_Tie], note: Event, barline: Time, otherwise: int) -> int:
    """Return the sharps that a tie carries to a note. The file need not mark the tie's end."""
    onset = barline + note.onset
    for end, voice, sharps in ties:
        if end == onset and voice == note.line[1] and note.duration:
            return sharps
    return ties[-1][2] if note.flags & TIE_STOP else otherwise


def _write_out_repeats(measures: Sequence[Measure], strand: Strand, first_row: int) -> None:
    """Copy what each repeat sign stands for: its own voice, or its staff if it stands alone."""
    staves: dict[int, list[tuple[Time, list[Any]]]] = {}
    first_bar = len(strand.numbers) - len(measures)
    for at in range(first_row, len(strand.rows), ROW_WIDTH):
        row = strand.rows[at : at + ROW_WIDTH]
        time = measures[row[BAR] - first_bar].start + row[ONSET]
        staves.setdefault(row[STAFF], []).append((time, row))
    for bar, measure in enumerate(measures):
        written = Counter(layer.line[0] for layer in measure.layers if _is_written(layer))
        for layer in measure.layers:
            staff, voice, _ = layer.line
            placed = staves.get(staff, [])
            for sign in layer.events:
                if sign.kind == REPEAT:
                    source = measure.start + sign.onset - sign.duration
                elif sign.kind == BAR_REPEAT and bar >= layer.bar_count:
                    source = measures[bar - layer.bar_count].start
                else:
                    continue
                first, stop = (
                    bisect_left(placed, time, key=itemgetter(0))
                    for time in (source, source + sign.duration)
                )
                for time, row in placed[first:stop]:
                    if row[VOICE] == voice or (written[staff] == 1 and sign.kind == BAR_REPEAT):
                        copy = [sign.onset + time - source, *row[DURATION:BAR], first_bar + bar]
                        insort(placed, (measure.start + copy[ONSET], copy), key=itemgetter(0))
                        strand.rows += copy
                check_note_count(strand.row_count)


def _is_written(layer: Layer) -> bool:
    return any(event.kind not in (kinds.SPACE, kinds.BAR_SPACE) for event in layer.events)

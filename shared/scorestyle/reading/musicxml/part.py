"""The measures of one MusicXML part."""

import re
from functools import lru_cache

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import Time
from scorestyle.reading.draft import IN_CHORD
from scorestyle.reading.musicxml.attributes import Attributes
from scorestyle.reading.musicxml.barlines import Extent
from scorestyle.reading.musicxml.marks import PartMarks, has_marks
from scorestyle.reading.musicxml.notes import (
    PITCHED,
    PRINTED_BAR_REST,
    PRINTED_REST,
    SILENT,
    known_rhythms,
    parse_flags,
    parse_pitch,
    read_rhythm,
    summarise_briefly,
    summarise_flags,
    summarise_pitch,
    summarise_rhythm,
)
from scorestyle.reading.strands import REST, Strand
from scorestyle.reading.xml_document import Node, parse_fraction, query

_BAR_NUMBER = re.compile(r" *\d{1,9}")
_summarise_measure = query("substring(@number,1,20)", "@implicit='yes'")


@lru_cache(maxsize=2048)
def _parse_measure(summary: str) -> tuple[str, int | None, bool]:
    """Return a measure's label, the number that it starts with, and whether it is implicit."""
    label, _, is_implicit = summary.rpartition("|")
    digits = _BAR_NUMBER.match(label)
    return label, int(digits[0]) if digits else None, is_implicit == "true"


class PartReader:
    """Reads a part's measures into a strand, on staves that count from 0 within the part."""

    def __init__(self, *, marks: bool) -> None:
        self.strand = Strand()
        self.attributes = Attributes(self.strand)
        self.marks = PartMarks(self.attributes) if marks else None
        #: Each bar's number as written, and how it is filled.
        self.labels: list[str] = []
        self.extents: list[Extent] = []
        self._number = 0
        self._rhythms = known_rhythms(self.attributes)
        self._steps: dict[str, Time] = {}

    def read(self, measure: Node, music: Node) -> None:
        """Read the next measure, whose music is in itself or, in a timewise score, in a part."""
        label, number, is_implicit = _parse_measure(_summarise_measure(measure))
        self._number = number = self._number + (not is_implicit) if number is None else number
        bar, extents = self.strand.begin_bar(number), self.extents
        try:
            extent = self._read_music(music, bar, is_implicit or not bar)
        except ScoreError as error:
            raise type(error)(f"bar {label or number}: {error}") from None
        extents.append(extents[-1] if bar and extents[-1] == extent else extent)  # saves memory
        self.labels.append(label)
        if self.attributes.repeats:
            self._fill_repeats()

    def _read_music(self, music: Node, bar: int, may_be_short: bool) -> Extent:
        """Add a measure's rows, and return how it is filled."""
        attributes, rows, rhythms = self.attributes, self.strand.rows, self._rhythms
        marks = self.marks
        time: Time = 0
        onset: Time = -1  # of the chord in hand
        notes_end = rests_end = bar_rest = time
        drift = slack = time  # from rounded durations: since the last move, and at most in the bar
        staff, voice, flags = 0, 1, 0
        layers: dict[int, int] = {}  # stand in for voices that are not named
        for element in music.children():
            name = element.name
            if name == "note":
                pitch = summarise_pitch(element)
                key = summarise_rhythm(element) if pitch[0] == "|" else summarise_briefly(element)
                if (rhythm := rhythms.get(key)) is None:
                    rhythm = read_rhythm(element, key, rhythms, attributes, self.strand)
                duration, rounding, own_staff, own_voice, in_chord, kind, shift = rhythm
                if in_chord and onset >= 0:
                    staff = staff if own_staff is None else own_staff
                    duration = duration or time - onset
                else:
                    staff = own_staff or 0
                    voice = layers.get(staff, 1) if own_voice is None else own_voice
                    onset, flags = time, 0
                    time += duration
                    if rounding:
                        drift, slack = drift + rounding, slack + max(rounding, -rounding)
                if kind == PITCHED:
                    midi, spelling, is_marked = parse_pitch(pitch)
                    if is_marked:
                        flags |= parse_flags(summarise_flags(element))
                    if shift:
                        midi, spelling = midi + shift[0], spelling + shift[1]
                    rows += (onset, duration, midi, spelling, staff, voice, flags, bar)
                    flags = IN_CHORD
                elif kind in (PRINTED_REST, PRINTED_BAR_REST):
                    rows += (onset, duration, 0, 0, staff, voice, REST, bar)
                if marks and kind != SILENT and has_marks(element):
                    marks.read_note(element, (bar, onset), staff)
                if kind <= SILENT:
                    if time > notes_end:
                        notes_end = time
                elif kind >= PRINTED_BAR_REST and not onset:
                    bar_rest = max(bar_rest, duration)
                elif time > rests_end:
                    rests_end = time
            elif name == "backup":
                time = self._moved(time - self._step(element), drift, slack)
                layers[staff], drift, onset = layers.get(staff, 1) + 1, 0, -1
            elif name == "forward":
                time, drift, onset = self._moved(time + self._step(element), drift, slack), 0, -1
                rests_end = max(rests_end, min(time, attributes.meter_length or time))
            elif name == "attributes" and attributes.update(element, bar, time):
                rhythms = self._rhythms = known_rhythms(attributes)
                self._steps.clear()
            elif marks:
                marks.read_between_notes(element, name, (bar, time))
        meter = attributes.meter_length
        if slack:
            notes_end = meter if meter - slack <= notes_end <= meter + slack else notes_end
            rests_end = meter if meter - slack <= rests_end <= meter + slack else rests_end
        return notes_end, rests_end, bar_rest, meter, may_be_short

    def _fill_repeats(self) -> None:
        """Fill the bars under repeat signs. Written notes end a sign that has no marked end."""
        for staff, bars_back in list(self.attributes.repeats.items()):
            if not self.strand.repeat_bar(bars_back, staff):
                del self.attributes.repeats[staff]

    def _step(self, move: Node) -> Time:
        duration = move.child_value("duration") or "0"
        if duration not in self._steps:
            self._steps[duration] = self.attributes.ticks(*parse_fraction(duration, "a duration"))
        return self._steps[duration]

    def _moved(self, time: Time, drift: Time, slack: Time) -> Time:
        """Return where a ``backup`` or ``forward`` leads, which is never before the barline.

        After rounded durations, programs differ on whether the move is rounded likewise.
        """
        if slack:
            time = self.strand.nearest_time(
                [time - drift, time], slack, self.attributes.meter_length
            )
        return time if time > 0 else 0

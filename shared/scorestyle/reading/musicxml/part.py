"""The measures of one MusicXML part."""

import re
from collections.abc import Sequence
from functools import lru_cache

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import IN_CHORD
from scorestyle.reading.musicxml.attributes import Attributes
from scorestyle.reading.musicxml.barlines import Extent
from scorestyle.reading.musicxml.notes import (
    PITCHED,
    PRINTED_BAR_REST,
    PRINTED_REST,
    SILENT,
    Rhythm,
    parse_marks,
    parse_pitch,
    parse_rhythm,
    summarise_marks,
    summarise_pitch,
    summarise_rhythm,
)
from scorestyle.reading.strands import REST, Strand, Time
from scorestyle.reading.xml_document import Node, query, ratio

#: The ``measure`` element, and the one that holds the music: in a timewise score, its ``part``.
Measure = tuple[Node, Node]

_BAR_NUMBER = re.compile(r" *\d{1,9}")
_summarise_measure = query("substring(@number,1,20)", "@implicit='yes'")


@lru_cache(maxsize=2048)
def _parse_measure(summary: str) -> tuple[str, int | None, bool]:
    """Return a measure's label, the number that it starts with, and whether it is implicit."""
    label, _, is_implicit = summary.rpartition("|")
    digits = _BAR_NUMBER.match(label)
    return label, int(digits[0]) if digits else None, is_implicit == "true"


class PartReader:
    """Reads a part's measures into a strand."""

    def __init__(self, first_staff: int) -> None:
        self.strand = Strand()
        self.attributes = Attributes(self.strand, first_staff)
        self.extents: list[Extent] = []
        self._rhythms: dict[str, Rhythm] = {}
        self._steps: dict[str, Time] = {}

    def read(self, measures: Sequence[Measure]) -> None:
        """Read every measure."""
        number = 0
        for bar, (measure, music) in enumerate(measures):
            label, own_number, is_implicit = _parse_measure(_summarise_measure(measure))
            number = number + (not is_implicit) if own_number is None else own_number
            self.strand.begin_bar(number)
            try:
                self.extents.append(self._read_music(music, bar, label, is_implicit or not bar))
            except ScoreError as error:
                raise type(error)(f"bar {label or number}: {error}") from None
            if self.attributes.repeats:
                self._fill_repeats()
        self.strand.keys = self.attributes.concert_keys()

    def _read_music(self, music: Node, bar: int, label: str, may_be_short: bool) -> Extent:
        """Add a measure's rows, and return how it is filled."""
        attributes, rows, rhythms = self.attributes, self.strand.rows, self._rhythms
        time: Time = 0
        onset: Time = -1  # of the chord in hand
        notes_end = rests_end = bar_rest = time
        drift = slack = time  # from rounded durations: since the last move, and at most in the bar
        staff = first_staff = attributes.first_staff
        voice, flags = 1, 0
        layers: dict[int, int] = {}  # stand in for voices that are not named
        for element in music.children():
            name = element.name
            if name == "note":
                summary = summarise_rhythm(element)
                if summary not in rhythms:
                    rhythms[summary] = parse_rhythm(summary, attributes, self.strand)
                duration, rounding, own_staff, own_voice, in_chord, kind, shift = rhythms[summary]
                if in_chord and onset >= 0:
                    staff = staff if own_staff is None else own_staff
                    duration = duration or time - onset
                else:
                    staff = first_staff if own_staff is None else own_staff
                    voice = layers.get(staff, 1) if own_voice is None else own_voice
                    onset, flags = time, 0
                    time += duration
                    if rounding:
                        drift, slack = drift + rounding, slack + max(rounding, -rounding)
                if kind == PITCHED:
                    midi, spelling, is_marked = parse_pitch(summarise_pitch(element))
                    if is_marked:
                        flags |= parse_marks(summarise_marks(element))
                    if shift:
                        midi, spelling = midi + shift[0], spelling + shift[1]
                    rows += (onset, duration, midi, spelling, staff, voice, flags, bar)
                    flags = IN_CHORD
                elif kind in (PRINTED_REST, PRINTED_BAR_REST):
                    rows += (onset, duration, 0, 0, staff, voice, REST, bar)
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
                rhythms.clear()
                self._steps.clear()
        meter = attributes.meter_length
        if slack:
            notes_end = meter if meter - slack <= notes_end <= meter + slack else notes_end
            rests_end = meter if meter - slack <= rests_end <= meter + slack else rests_end
        return label, notes_end, rests_end, bar_rest, meter, may_be_short

    def _fill_repeats(self) -> None:
        """Fill the bars under repeat signs. Written notes end a sign that has no marked end."""
        for staff, bars_back in list(self.attributes.repeats.items()):
            if not self.strand.repeat_bar(bars_back, self.attributes.first_staff + staff):
                del self.attributes.repeats[staff]

    def _step(self, move: Node) -> Time:
        duration = move.child_value("duration") or "0"
        if duration not in self._steps:
            self._steps[duration] = self.attributes.ticks(*ratio(duration, "a duration"))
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

"""The bars of one MuseScore staff.

Versions 3 and 4 give each voice of a bar an element. Version 2 lists a bar's voices in one run:
``tick`` moves the clock, and each chord names its track and tuplet.
"""

from functools import lru_cache

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import QUARTER, Time
from scorestyle.reading.draft import IN_CHORD, ONSET
from scorestyle.reading.musescore.chords import (
    SUMMARIES,
    VERSION2_SUMMARIES,
    Summaries,
    parse_chord,
    parse_note,
)
from scorestyle.reading.musescore.marks import MARK_READERS, StaffMarks, has_marks
from scorestyle.reading.musescore.parts import StaffSetup
from scorestyle.reading.musescore.signatures import SIGNATURE_READERS, Ratio, Signatures
from scorestyle.reading.strands import REST, ROW_WIDTH, Strand
from scorestyle.reading.xml_document import Node, any_of, integer, positive, query, split_summary

_MAX_TUPLET_RATIO = 2**32
#: Version 2 rounds the notes of a tuplet to its ticks; this is a few of them.
_TICK_ROUNDING = QUARTER // 100
_MAX_REPEAT_GROUP = 4

_summarise_measure = query(
    "name()",
    any_of("multiMeasureRest"),
    "name(irregular),irregular",
    "noOffset",
    "@len",
    "measureRepeatCount",
    any_of("voice/RepeatMeasure", "voice/MeasureRepeat", "RepeatMeasure"),
)


@lru_cache
def _parse_measure(summary: str) -> tuple[int, str, int] | None:
    """Return the step in bar numbers, any stated length, and the place under a repeat sign.

    None stands for a frame, or the extra measure that draws a multi-bar rest.
    """
    name, is_extra, irregular, offset, length, place, sign = split_summary(summary, 7)
    if name != "Measure" or is_extra:
        return None
    step = (irregular in ("", "irregular0")) + integer(offset, "a bar number's offset", 0)
    return step, length, integer(place, "a repeated bar's count", 0) or bool(sign)


class StaffReader:
    """Reads a ``Staff`` element into a strand."""

    def __init__(self, staff: int, setup: StaffSetup, *, marks: bool) -> None:
        self.setup = setup
        self.strand = Strand()
        self.signatures = Signatures(self.strand, staff, setup)
        self.marks = StaffMarks() if marks else None
        self.bar_lengths: list[Time] = []
        #: The rows of grace notes that follow their chord, though the file lists them before it.
        self.graces_after: list[int] = []
        self._staff = staff
        self._number = 0
        self._bar_start: Time = 0
        self._stated_length: Time = 0
        self._tuplets_by_id: dict[str, Ratio] = {}

    def read(self, staff: Node) -> None:
        """Read the bars of the element, or of its next piece."""
        for measure in staff.children():
            try:
                if parsed := _parse_measure(_summarise_measure(measure)):
                    step, length, repeat_place = parsed
                    self._number += step
                    self._read_measure(measure, self._number, length, repeat_place)
            except ScoreError as error:
                raise type(error)(f"bar {self._number}: {error}") from None

    def _read_measure(self, measure: Node, number: int, length: str, repeat_place: int) -> None:
        bar = self.strand.begin_bar(number)
        self.signatures.begin_bar(bar)
        self._stated_length = self.signatures.ticks(length) if length else 0
        if self._stated_length < 0:
            raise ScoreError("the bar has a negative length")
        voice = 0
        for child in measure.children():
            if child.name == "voice":
                self._read_voice(child, bar, voice, SUMMARIES)
                voice += 1
        if not voice:
            self._read_voice(measure, bar, 0, VERSION2_SUMMARIES)
        if repeat_place:
            self._fill_repeat(measure, repeat_place)
        self.bar_lengths.append(self._stated_length or self.signatures.meter_length)
        self._bar_start += self.bar_lengths[-1]

    def _read_voice(self, container: Node, bar: int, own_voice: int, summaries: Summaries) -> None:
        summarise_chord, summarise_note = summaries
        rows, staff, signatures = self.strand.rows, self._staff, self.signatures
        marks = self.marks
        time: Time = 0
        duration: Time
        tuplets: list[Ratio] = []
        waiting_graces: list[int] = []
        for element in container.children():
            name = element.name
            if name == "Chord" or name == "Rest":
                if marks and has_marks(element):
                    marks.read(element.children(), (bar, time))
                chord = parse_chord(summarise_chord(element))
                duration, per, chord_flags, is_visible, is_grace_after, voice, tuplet_id = chord
                if per != 1 or tuplets or tuplet_id or signatures.stretch:
                    duration = self._scaled(duration, per, self._tuplet(tuplet_id, tuplets))
                if voice is None:
                    voice = own_voice
                if signatures.pending_flags and duration:
                    chord_flags |= signatures.pending_flags
                    signatures.pending_flags = 0
                # A chord may be filed under a later bar than its own, where MuseScore plays it.
                if time < 0 and time < -self._bar_start:
                    raise ScoreError("a note or rest stands before the start of the score")
                if name == "Chord":
                    note = element.child("Note")
                    while note:
                        if parsed := parse_note(summarise_note(note)):
                            midi, spelling, flags = parsed
                            flags, chord_flags = flags | chord_flags, IN_CHORD
                            if is_grace_after:
                                waiting_graces.append(len(rows))
                            rows += (time, duration, midi, spelling, staff, voice, flags, bar)
                        note = note.next_sibling
                elif is_visible:
                    rows += (time, duration, 0, 0, staff, voice, REST, bar)
                time += duration
                if waiting_graces and duration:
                    self._place_graces(waiting_graces, time)
                continue
            if marks and name in MARK_READERS:
                marks.read([element], (bar, time))
            if name == "location":
                time += signatures.ticks(element.child_value("fractions") or "0")
            elif name in SIGNATURE_READERS:
                SIGNATURE_READERS[name](signatures, element, (bar, time))
            elif name == "Tuplet":
                self._open_tuplet(element, tuplets, by_id=summaries is VERSION2_SUMMARIES)
            elif name == "endTuplet":
                del tuplets[-1:]
            elif name == "tick":
                time = self._time_of_tick(element, time)
            elif name == "move":
                time = signatures.ticks(element.child_value())

    def _tuplet(self, tuplet_id: str | None, open_tuplets: list[Ratio]) -> Ratio:
        if open_tuplets:
            return open_tuplets[-1]
        return self._tuplets_by_id.get(tuplet_id or "", (1, 1))

    def _open_tuplet(self, tuplet: Node, open_tuplets: list[Ratio], *, by_id: bool) -> None:
        normal, actual = self._tuplet(tuplet.child_value("Tuplet"), open_tuplets)
        normal *= positive(tuplet.child_value("normalNotes"), "a tuplet's length")
        actual *= positive(tuplet.child_value("actualNotes"), "a tuplet's count")
        if normal > _MAX_TUPLET_RATIO or actual > _MAX_TUPLET_RATIO:
            raise ScoreError("tuplets are nested too deeply, or are never closed")
        if by_id:
            self._tuplets_by_id[tuplet.attribute("id").value or "?"] = (normal, actual)
        else:
            open_tuplets.append((normal, actual))

    def _scaled(self, ticks: Time, per: int, tuplet: Ratio) -> Time:
        if not per:
            return self._stated_length or self.signatures.meter_length
        normal, actual = self.signatures.stretch or (1, 1)
        return self.strand.ticks(ticks * tuplet[0] * normal, per * tuplet[1] * actual)

    def _place_graces(self, waiting: list[int], time: Time) -> None:
        rows = self.strand.rows
        for offset in waiting:
            rows[offset + ONSET] = time
            self.graces_after.append(self.strand.row_count - (len(rows) - offset) // ROW_WIDTH)
        waiting.clear()

    def _time_of_tick(self, tick: Node, now: Time) -> Time:
        """Return the time within the bar that version 2's absolute ``tick`` means."""
        count = integer(tick.child_value(), "a tick")
        time = self.strand.ticks(count * QUARTER, self.setup.division) - self._bar_start
        if -_TICK_ROUNDING <= time - now <= _TICK_ROUNDING:
            return now
        bar_length = self._stated_length or self.signatures.meter_length
        return time and self.strand.nearest_time([time], _TICK_ROUNDING, bar_length)

    def _fill_repeat(self, measure: Node, place: int) -> None:
        """Fill one of the bars under a sign that repeats one, two or four bars."""
        group_size, later = place, measure.next_element_sibling
        while later and group_size < _MAX_REPEAT_GROUP:
            if later.child_value("measureRepeatCount") != str(group_size + 1):
                break
            group_size, later = group_size + 1, later.next_element_sibling
        self.strand.repeat_bar(group_size, self._staff)

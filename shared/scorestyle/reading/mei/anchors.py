"""Where a slur, tie, octave line or other control event starts and ends."""

import re
from bisect import bisect_left, bisect_right
from fractions import Fraction
from functools import cached_property, lru_cache
from operator import itemgetter
from typing import NamedTuple

from scorestyle.errors import LimitError
from scorestyle.reading.clock import QUARTER, WHOLE, Time
from scorestyle.reading.mei.definitions import Definitions
from scorestyle.reading.mei.events import NOTE, Event, Extent, Layer
from scorestyle.reading.mei.measures import Music
from scorestyle.reading.mei.symbols import VALUES, whole_number
from scorestyle.reading.mei.tree import target
from scorestyle.reading.xml_document import Node, query
from scorestyle.score.limits import MAX_NOTES

MAX_COVERED_NOTES = 2 * MAX_NOTES
#: Time stamps are decimals, so a triplet's are rounded.
SLACK = QUARTER // 24

_STAMP = re.compile(r"\s*(?:([0-9]{1,6})m\s*\+\s*)?([0-9]{1,6}(?:\.[0-9]{0,18})?|\.[0-9]{1,18})\s*")
_PLACES = ("startid", "endid", "tstamp", "tstamp2", "staff", "layer", "plist", "dur")
_summarise = query(*(f"translate(@{name},'|','')" for name in _PLACES))


class Anchors(NamedTuple):
    """What a control event says of its place."""

    #: The bar in which it is encoded.
    bar: int
    #: What its ids name.
    first: Extent | None
    last: Extent | None
    #: What its time stamps name, as a bar and the ticks after that barline.
    stamp: tuple[int, Time] | None
    end_stamp: tuple[int, Time] | None
    staves: list[int]
    voice: int | None


class Locator:
    """Finds the events to which control events refer."""

    def __init__(self, music: Music) -> None:
        self.music = music
        self._placed: dict[int, tuple[list[Time], list[Event]]] = {}

    def anchors(self, node: Node, bar: int, definitions: Definitions) -> Anchors:
        """Return the anchors of a control event that stands in this bar."""
        start, end, stamp, end_stamp, numbers, voice, members, value = _summarise(node).split("|")
        listed = members.split() or [""]
        first, last = self.extent(start or listed[0]), self.extent(end or listed[-1])
        known = definitions.by_number
        staves = [known[number].index for number in numbers.split() if number in known]
        if first and len(staves) < 2:
            staves = [first[0].line[0]]
        elif not numbers:
            staves = [staff.index for staff in known.values()][:1]
        opening, closing = self._stamp(stamp, bar), self._stamp(end_stamp, bar)
        if opening and not closing and value in VALUES:
            closing = (bar, opening[1] + VALUES[value])
        return Anchors(bar, first, last, opening, closing, staves, whole_number(voice))

    def extent(self, reference: str) -> Extent | None:
        """Return the events that a reference names, if it names any."""
        extent = self.music.layers.ids.get(target(reference)) if reference else None
        return extent if extent and extent[1] < extent[2] else None

    def start(self, anchors: Anchors) -> Time | None:
        """Return when a control event starts. An id counts for more than a time stamp."""
        return self._time(anchors.first, 0, anchors.stamp, anchors)

    def end(self, anchors: Anchors) -> Time | None:
        """Return the onset of the last event that it covers."""
        return self._time(anchors.last, -1, anchors.end_stamp, anchors)

    def notes(self, anchors: Anchors, *, at_end: bool = False) -> list[Event]:
        """Return the notes on which a control event starts, or ends."""
        if extent := anchors.last if at_end else anchors.first:
            layer, first, stop = extent
            return [event for event in layer.events[first:stop] if event.kind == NOTE]
        time = self.end(anchors) if at_end else self.start(anchors)
        found = [] if time is None else self.notes_between(anchors, time, time)
        return [note for note in found if note.duration] or found

    def notes_between(self, anchors: Anchors, start: Time, end: Time) -> list[Event]:
        """Return the notes in a control event's staves and layer with onsets in this span."""
        found = []
        for staff in anchors.staves:
            times, notes = self._notes_of(staff)
            found += notes[bisect_left(times, start) : bisect_right(times, end)]
        self.count_covered(len(found))
        return [note for note in found if anchors.voice in (None, note.line[1])]

    def count_covered(self, notes: int) -> None:
        """Refuse a file whose control events each send us through most of its notes."""
        self.music.covered_notes += notes
        if self.music.covered_notes > MAX_COVERED_NOTES:
            raise LimitError(
                f"ties, lines and spans cover more than the limit of {MAX_COVERED_NOTES:,} notes"
            )

    def _stamp(self, text: str, bar: int) -> tuple[int, Time] | None:
        if not text or not (parsed := _parse_stamp(text)):
            return None
        bar = min(bar + parsed[0], len(self.music.measures) - 1)
        return bar, parsed[1] // (self.music.measures[bar].meter or (4, 4))[1]

    def _time(
        self, extent: Extent | None, which: int, stamp: tuple[int, Time] | None, anchors: Anchors
    ) -> Time | None:
        if extent:
            layer, first, stop = extent
            event = layer.events[stop - 1 if which else first]
            return self.music.measures[layer.bar].start + event.onset
        if not stamp:
            return None
        time = self.music.measures[stamp[0]].start + stamp[1]
        times = self._notes_of(anchors.staves[0])[0] if anchors.staves else []
        after = bisect_left(times, time)
        near = [at for at in times[max(after - 1, 0) : after + 1] if -SLACK <= at - time <= SLACK]
        return min(near, key=lambda at: max(at - time, time - at), default=time)

    def _notes_of(self, staff: int) -> tuple[list[Time], list[Event]]:
        """Return a staff's onsets in order, and the note at each."""
        if staff not in self._placed:
            pairs = [
                (self.music.measures[layer.bar].start + event.onset, event)
                for layer in self._layers_by_staff.get(staff, ())
                for event in layer.events
                if event.kind == NOTE
            ]
            pairs.sort(key=itemgetter(0))
            self._placed[staff] = [time for time, _ in pairs], [note for _, note in pairs]
        return self._placed[staff]

    @cached_property
    def _layers_by_staff(self) -> dict[int, list[Layer]]:
        layers: dict[int, list[Layer]] = {}
        for measure in self.music.measures:
            for layer in measure.layers:
                layers.setdefault(layer.line[0], []).append(layer)
        return layers


@lru_cache(maxsize=1024)
def _parse_stamp(text: str) -> tuple[int, int] | None:
    """Return the barlines to cross, and the ticks after the last if a beat were a whole note."""
    match = _STAMP.fullmatch(text)
    return (int(match[1] or 0), max(round((Fraction(match[2]) - 1) * WHOLE), 0)) if match else None

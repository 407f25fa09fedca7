"""The control events that change notes: tuplet spans, ties, ornaments and octave lines."""

from collections.abc import Iterator
from itertools import islice

from scorestyle.reading.clock import Clock, Time
from scorestyle.reading.draft import IN_CHORD, ORNAMENT, TIE_START, TIE_STOP
from scorestyle.reading.mei.anchors import SLACK, Anchors, Locator
from scorestyle.reading.mei.events import Event, Extent, Layer, Tuplet
from scorestyle.reading.mei.measures import Measure
from scorestyle.reading.mei.rhythm import stated_durations, usual_base
from scorestyle.reading.mei.symbols import whole_number
from scorestyle.reading.mei.tree import attribute
from scorestyle.reading.xml_document import Node

_ORNAMENTS = ("trill", "mordent", "turn", "ornam")
NOTE_CONTROLS = ("tupletSpan", "tie", "octave", *_ORNAMENTS)
_OCTAVES = {"8": 1, "15": 2, "22": 3}
#: The bars over which one tuplet may reach.
_MAX_TUPLET_BARS = 8


def controls_named(locator: Locator, *names: str) -> Iterator[tuple[str, Node, Anchors]]:
    """Yield the control events with these names, in the order of the file."""
    for bar, measure in enumerate(locator.music.measures):
        for name, definitions, node in measure.controls:
            if name in names:
                yield name, node, locator.anchors(node, bar, definitions)


def add_tuplet_spans(locator: Locator, clock: Clock) -> None:
    """Add each ``tupletSpan`` to the tuplets of its layers, unless they have it already."""
    measures = locator.music.measures
    spans = [(node, anchors) for _, node, anchors in controls_named(locator, "tupletSpan")]
    # A time stamp can be found only when the tuplets before it are known.
    spans.sort(key=lambda span: (0, 0) if span[1].first else span[1].stamp or (0, 0))
    for node, anchors in spans:
        count, base = (max(whole_number(attribute(node, n)) or 0, 0) for n in ("num", "numbase"))
        base = base or (usual_base(count) if count else 0)
        if not (extents := _span_by_ids(anchors, measures)):
            locator.count_covered(sum(len(layer.events) for layer in measures[anchors.bar].layers))
            extents = _span_by_time(anchors, measures, (count or 3, base or 2), clock)
        for layer, first, stop in extents:
            own = _timed_range(layer.events, first, stop)
            others = (_timed_range(layer.events, each.first, each.stop) for each in layer.tuplets)
            if own not in islice(others, 256):
                layer.add_tuplet(Tuplet(*own, count, base))


def apply_to_notes(locator: Locator) -> None:
    """Flag the notes under ties and ornaments, and shift those under octave lines."""
    for name, node, anchors in controls_named(locator, "tie", "octave", *_ORNAMENTS):
        if name == "tie":
            _tie(locator.notes(anchors), locator.notes(anchors, at_end=True))
        elif name == "octave":
            _shift(node, anchors, locator)
        elif notes := locator.notes(anchors):
            notes[0].flags |= ORNAMENT


def _tie(firsts: list[Event], lasts: list[Event]) -> None:
    """Tie the notes that both ends have. Single notes may differ in name, as G sharp and A flat."""
    if lasts and len(firsts) + len(lasts) > 2:
        shared = set(map(_name, firsts)) & set(map(_name, lasts))
        firsts, lasts = ([each for each in end if _name(each) in shared] for end in (firsts, lasts))
    for note in firsts:
        note.flags |= TIE_START
    for note in lasts:
        note.flags |= TIE_STOP


def _name(note: Event) -> tuple[int | None, int | None]:
    return note.symbol.letter, note.symbol.octave


def _shift(line: Node, anchors: Anchors, locator: Locator) -> None:
    start, end = locator.start(anchors), locator.end(anchors)
    if start is None or attribute(line, "coll"):  # coll'ottava doubles the notes as they stand
        return
    notes = locator.notes_between(anchors, start, start if end is None else end)
    place = attribute(line, "dis.place") or attribute(line, "place")
    if not place and notes:
        place = "above" if (notes[0].symbol.octave or 0) >= 4 else "below"
    octaves = _OCTAVES.get(attribute(line, "dis"), 1)
    for note in notes:
        note.octaves = -octaves if place == "below" else octaves


def _timed_range(events: list[Event], first: int, stop: int) -> tuple[int, int]:
    """Widen a range to whole chords, and drop the grace notes at its ends."""
    while first and events[first].flags & IN_CHORD:
        first -= 1
    while stop < len(events) and events[stop].flags & IN_CHORD:
        stop += 1
    while first < stop - 1 and events[first].symbol.is_grace:
        first += 1
    while first < stop - 1 and events[stop - 1].symbol.is_grace:
        stop -= 1
    return first, stop


def _voice_from(layer: Layer, measures: list[Measure]) -> Iterator[Layer]:
    """Yield a layer, and the same voice in the next bars."""
    yield layer
    for measure in measures[layer.bar + 1 : layer.bar + _MAX_TUPLET_BARS]:
        yield from (
            each for each in measure.layers if each.line[:2] == layer.line[:2] and each.events
        )


def _span_by_ids(anchors: Anchors, measures: list[Measure]) -> list[Extent]:
    if not anchors.first or not anchors.last:
        return []
    (start_layer, first, _), (end_layer, _, stop) = anchors.first, anchors.last
    extents: list[Extent] = []
    for layer in _voice_from(start_layer, measures):
        if layer is end_layer:
            return [*extents, (layer, first, stop)] if first < stop else []
        extents.append((layer, first, len(layer.events)))
        first = 0
    return []


def _span_by_time(
    anchors: Anchors, measures: list[Measure], ratio: tuple[int, int], clock: Clock
) -> list[Extent]:
    """Follow a voice from the span's start to its end, or else until the tuplet is complete."""
    start = anchors.first or _event_at_stamp(anchors, measures, clock)
    if not start:
        return []
    count, base = ratio
    start_layer, first, _ = start
    extents: list[Extent] = []
    total: Time = 0
    shortest: Time = 0
    for layer in _voice_from(start_layer, measures):
        time: Time = 0
        for index, duration in _timed_events(layer, clock):
            if index < first:
                time += duration
                continue
            if anchors.end_stamp:
                bar, onset = anchors.end_stamp
                is_over = layer.bar > bar or (layer.bar == bar and time > onset + SLACK)
            else:
                is_over = bool(total) and total >= count * shortest and total % count == 0
            if is_over and total:
                return [*extents, (layer, first, index)] if first < index else extents
            total, shortest = total + duration, min(shortest or duration, duration)
            time += duration * base // count
        extents.append((layer, first, len(layer.events)))
        first = 0
    return extents


def _timed_events(layer: Layer, clock: Clock) -> Iterator[tuple[int, Time]]:
    """Yield the index and duration of each event that takes time, under the tuplets so far."""
    for index, duration in enumerate(stated_durations(layer, clock)):
        if duration and not layer.events[index].flags & IN_CHORD:
            yield index, duration


def _event_at_stamp(anchors: Anchors, measures: list[Measure], clock: Clock) -> Extent | None:
    if not anchors.stamp:
        return None
    bar, onset = anchors.stamp
    for layer in measures[bar].layers:
        if layer.line[0] in anchors.staves and anchors.voice in (None, layer.line[1]):
            time: Time = 0
            for index, duration in _timed_events(layer, clock):
                if onset - SLACK <= time <= onset + SLACK:
                    return layer, index, index + 1
                time += duration
    return None

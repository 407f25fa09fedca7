"""The onset of each event, and the length of each bar."""

from collections.abc import Sequence
from itertools import pairwise

from scorestyle.reading.clock import QUARTER, WHOLE, Clock, Time
from scorestyle.reading.draft import IN_CHORD
from scorestyle.reading.mei.events import BAR_REPEAT, BAR_REST, REST, SPACE, Event, Layer
from scorestyle.reading.mei.measures import Measure
from scorestyle.reading.mei.rhythm import fit_beams, meter_length, settle_durations

#: The finest value that events are given when they share out what their layer lacks.
_FINEST_SHARE = QUARTER // 96


def time_measures(measures: Sequence[Measure], before: Measure, clock: Clock) -> None:
    """Set the start and length of each measure, and the onset and duration of its events."""
    for measure in measures:
        full = meter_length(measure.meter)
        may_be_short = measure.may_be_short or before.length < meter_length(before.meter)
        open_layers: set[Layer] = set()
        fillers: list[tuple[Layer, Event]] = []
        for layer in measure.layers:
            if layer.is_irregular:
                earlier_value = _last_value(before.layers, layer)
                settle_durations(layer, earlier_value, clock, may_be_short=may_be_short)
                if any(map(_is_open, layer.events)):
                    open_layers.add(layer)
            _place(layer, fillers)
        ends = {layer.end for layer in measure.layers}
        length = max(ends, default=0)
        if length > full > 0 and (full in ends or fillers):
            length = _overfull_length(measure, full, clock)
        elif not length:
            length = _repeated_length(fillers, measures) or full or WHOLE * bool(fillers)
        elif length < full and (fillers or open_layers):
            is_known = any(each.end == length for each in set(measure.layers) - open_layers)
            if not (is_known and may_be_short):
                length = full
        for layer in open_layers:
            _share_out(layer, length)
        for _, event in fillers:
            event.duration = max(length - event.onset, 0)
        measure.start, measure.length = before.start + before.length, length
        before = measure


def _place(layer: Layer, fillers: list[tuple[Layer, Event]]) -> None:
    """Set the onsets and the layer's end, and add its signs for the whole bar to ``fillers``."""
    time: Time = 0
    onset = time
    for event in layer.events:
        if event.flags & IN_CHORD:
            event.onset = onset
        elif event.kind < BAR_REST:
            event.onset = onset = time
            time += event.duration
        else:
            event.onset = time
            fillers.append((layer, event))
    layer.end = time


def _overfull_length(measure: Measure, full: int, clock: Clock) -> Time:
    """Rests that overrun a bar that another layer fills are a slip; notes need the room."""
    length: Time = full
    for layer in measure.layers:
        if layer.end > full:
            fit_beams(layer, full, clock)
            _place(layer, [])
            notes = [
                each for each in layer.events if each.kind < REST and not each.flags & IN_CHORD
            ]
            length = max([length, *(note.onset + note.duration for note in notes)])
    return length


def _last_value(earlier: list[Layer], layer: Layer) -> int:
    """Return the last value of this voice in the bar before, if its first event may need it."""
    if layer.events[0].duration:
        return 0
    events = (event for each in earlier if each.line[:2] == layer.line[:2] for event in each.events)
    values = [event.symbol.value or int(event.duration) for event in events if event.kind <= REST]
    return next(filter(None, reversed(values)), 0)


def _repeated_length(fillers: list[tuple[Layer, Event]], measures: Sequence[Measure]) -> Time:
    for layer, event in fillers:
        if event.kind == BAR_REPEAT and layer.bar >= layer.bar_count:
            return measures[layer.bar - layer.bar_count].length
    return 0


def _is_open(event: Event) -> bool:
    """Tell whether an event takes time, but nothing says how much."""
    is_timed = event.kind <= SPACE and not event.flags & IN_CHORD and not event.symbol.is_grace
    return is_timed and not event.duration


def _share_out(layer: Layer, length: Time) -> None:
    """Share out what a layer lacks among its events that have no value.

    One under a beam has the value of the notes there, if that leaves time for the others.
    """
    events = list(filter(_is_open, layer.events))
    lacking = length - layer.end
    if lacking <= 0:
        return
    beams = {each.beam: each.duration for each in reversed(layer.events) if each.duration}
    beams[0] = 0
    values = [beams.get(event.beam, 0) for event in events]
    left, others = lacking - sum(values), values.count(0)
    if left < 0 or (left > 0) != (others > 0):
        values, left, others = [0] * len(events), lacking, len(events)
    share = left // (others or 1) // _FINEST_SHARE * _FINEST_SHARE
    remainder = left - share * others
    for event, value in zip(events, values, strict=True):
        event.duration = value or share + remainder
        remainder = remainder if value else 0
    for before, event in pairwise(layer.events):
        if event.flags & IN_CHORD and not event.symbol.is_grace:
            event.duration = event.duration or before.duration
    _place(layer, [])

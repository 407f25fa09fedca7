"""The durations of a layer that has grace notes, tuplets, or events without a value."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from math import gcd

from scorestyle.reading.clock import QUARTER, WHOLE, Clock, Time
from scorestyle.reading.draft import IN_CHORD
from scorestyle.reading.mei.events import BAR_REST, REST, SPACE, Event, Layer, Tuplet
from scorestyle.reading.mei.symbols import VALUES, with_dots

#: Tuplets around one note. More are taken for copies of each other.
_MAX_NESTING = 8
#: Tuplets of one layer that are searched for slips.
_MAX_GROUPS = 256


def meter_length(meter: tuple[int, int] | None) -> int:
    """Return the ticks in a full bar, or 0 without a metre."""
    return WHOLE * meter[0] // meter[1] if meter else 0


def settle_durations(layer: Layer, earlier_value: int, clock: Clock, *, may_be_short: bool) -> None:
    """Set each event's duration, but leave 0 for those that must take what the layer lacks.

    Where the file can be read in several ways, the first that fills the bar is taken, or else
    the guidelines' own. ``earlier_value`` is the last value of the same voice in the bar before.
    """
    events, setting = layer.events, layer.line[2]
    full = meter_length(setting.meter)
    opening = setting.value or earlier_value or QUARTER
    stated = [*layer.tuplets, *_own_ratios(events)]
    tuplets = [*stated, *_marked_by_attributes(events, stated)]
    values = _values(layer, opening)
    durations = _scaled(layer, values, tuplets, clock)
    if full and (length := _length(events, durations)) != full:
        is_wrong = length > full or not may_be_short or setting.value
        others = _other_readings(layer, values, tuplets, stated, clock) if is_wrong else ()
        fitting = next((each for each in others if _length(events, each) == full), None)
        written = _scaled(layer, _values(layer, 0), tuplets, clock)
        # An event that opens a bar, beside others that give their values, inherits from nothing.
        is_orphan = (
            not written[0] and (any(written) or events[0].kind == REST) and not setting.value
        )
        if fitting and not any(map(_is_open_space, events)):
            durations = fitting
        elif (length > full or is_orphan) and _length(events, written) < full:
            durations = written
    for event, duration in zip(events, durations, strict=True):
        event.duration = duration


def _is_open_space(event: Event) -> bool:
    """Tell whether an event is a space with no value."""
    return event.kind == SPACE and not event.duration


def stated_durations(layer: Layer, clock: Clock) -> list[Time]:
    """Return the durations of the events under the tuplets that the layer has so far."""
    return _scaled(layer, _values(layer, layer.line[2].value or QUARTER), layer.tuplets, clock)


def fit_beams(layer: Layer, length: Time, clock: Clock) -> None:
    """Read beams of 3, 5, 6 or more equal notes as tuplets, if that gives a layer this length.

    Engravers leave the number out once a figure is established, and encoders follow them.
    """
    events, tuplets = layer.events, []
    for _, group in groupby(_chords(events), key=lambda chord: events[chord[0]].beam):
        chords = [chord for chord in group if events[chord[0]].duration]
        values = {events[first].duration for first, _ in chords}
        is_odd = len(values) == 1 and len(chords) & len(chords) - 1
        if is_odd and events[chords[0][0]].beam:
            tuplets.append(Tuplet(chords[0][0], chords[-1][1]))
    durations = _scaled(layer, [event.duration for event in events], tuplets, clock)
    if _length(events, durations) == length:
        for event, duration in zip(events, durations, strict=True):
            event.duration = duration


def _length(events: list[Event], durations: Sequence[Time]) -> Time:
    pairs = zip(events, durations, strict=True)
    return sum(duration for event, duration in pairs if not event.flags & IN_CHORD)


def _other_readings(
    layer: Layer, values: list[Time], tuplets: list[Tuplet], stated: list[Tuplet], clock: Clock
) -> Iterator[list[Time]]:
    """Yield readings for the slips of converters, which get ratios and the ends of groups wrong."""
    if default := layer.line[2].value:
        yield _scaled(layer, _values(layer, default, inherit=False), tuplets, clock)
    marked = {index for each in tuplets[:_MAX_GROUPS] for index in range(each.first, each.stop)}
    for first, stop in _chords(layer.events):
        marked.update(range(first, stop) if layer.events[first].symbol.tuplet else ())
    if marked:
        yield _scaled(layer, values, [Tuplet(each.first, each.stop) for each in tuplets], clock)
        yield _scaled(layer, values, [Tuplet(index, index + 1, 3, 2) for index in marked], clock)
        yield _scaled(layer, values, stated, clock)


def _values(layer: Layer, opening: int, *, inherit: bool = True) -> list[Time]:
    """Return the written durations.

    An event without a value takes that of the one before, or at first ``opening``. If that is 0,
    such events get no duration.
    """
    setting, value = layer.line[2], opening
    pulses_per_quarter = max(setting.pulses_per_quarter or 0, 0)
    durations: list[Time] = []
    is_grace = False
    lead: Time = 0
    for event in layer.events:
        symbol, duration = event.symbol, event.duration
        if event.flags & IN_CHORD:
            durations.append(0 if is_grace or symbol.is_grace else duration or lead)
            continue
        is_grace = symbol.is_grace
        if is_grace or event.kind >= BAR_REST:
            duration = 0
        elif duration:
            value = symbol.value or _undotted(duration) if inherit and opening else value
        elif symbol.pulses and pulses_per_quarter:
            duration = symbol.pulses * QUARTER // pulses_per_quarter
        elif symbol.is_hidden:  # a trill that a converter has spelt out for playback
            event.kind = SPACE
        elif event.kind != SPACE or setting.value:
            duration = with_dots(value, symbol.dots)
        durations.append(lead := duration)
    return durations


def _undotted(duration: Time) -> int:
    """Return the value of a chord's note, which only the chord may have written."""
    return max((value for value in VALUES.values() if value <= duration), default=QUARTER)


def _chords(events: list[Event]) -> Iterator[tuple[int, int]]:
    """Yield where each chord or single event starts and stops."""
    starts = [index for index, event in enumerate(events) if not event.flags & IN_CHORD]
    return zip(starts, [*starts[1:], len(events)], strict=False)


def _own_ratios(events: list[Event]) -> Iterator[Tuplet]:
    for first, stop in _chords(events):
        if ratio := events[first].symbol.ratio:
            yield Tuplet(first, stop, *ratio)


def _marked_by_attributes(events: list[Event], stated: list[Tuplet]) -> Iterator[Tuplet]:
    """Yield the groups from ``tuplet="i1"`` to ``"t1"`` to which nothing else gives a ratio."""
    starts = {tuplet.first for tuplet in stated}
    stops = {tuplet.stop for tuplet in stated}
    opened: dict[str, int] = {}
    for first, stop in _chords(events):
        for mark in events[first].symbol.tuplet.split():
            if mark[0] == "i":
                opened[mark[1:]] = first
            elif mark[0] == "t" and (start := opened.pop(mark[1:], None)) is not None:
                is_inside = any(
                    each.first <= start and stop <= each.stop for each in stated[:_MAX_GROUPS]
                )
                if start not in starts and stop not in stops and not is_inside:
                    yield Tuplet(start, stop)


def _scaled(
    layer: Layer, values: list[Time], tuplets: Sequence[Tuplet], clock: Clock
) -> list[Time]:
    durations: list[Time] = list(values)
    budget = _MAX_NESTING * len(values)
    for tuplet in tuplets:
        members = range(tuplet.first, tuplet.stop)
        if (budget := budget - len(members)) < 0:
            break
        count, base = tuplet.count, tuplet.base
        if not count or not base:
            own = [
                int(values[index]) for index in members if not layer.events[index].flags & IN_CHORD
            ]
            count = count or sum(own) // (gcd(*own) or 1) or 1
            base = base or usual_base(count)
        for index in members:
            durations[index] = clock.ticks(durations[index] * base, count)
    return durations


def usual_base(count: int) -> int:
    """Return in the time of how many notes a tuplet of so many is played, unless it says.

    >>> [usual_base(count) for count in (2, 3, 4, 5, 6, 9)]
    [3, 2, 3, 4, 4, 8]
    """
    power = 1 << count.bit_length() - 1
    return power if power < count or count == 1 else max(3 * count // 4, 3)

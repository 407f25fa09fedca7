"""The notes, rests and repeat signs of a layer, as they are written."""

from dataclasses import dataclass, field
from fractions import Fraction

from scorestyle.reading.assembly import IN_CHORD, ORNAMENT
from scorestyle.reading.mei.definitions import Setting, Staff, changes_of
from scorestyle.reading.mei.symbols import Symbol, symbol_of, whole_number, with_dots
from scorestyle.reading.mei.tree import attribute
from scorestyle.reading.strands import QUARTER, WHOLE, Time
from scorestyle.reading.xml_document import Node

#: Kinds of event. A silent note is a cue or has no pitch. Those from BAR_REST on fill their bar.
NOTE, SILENT_NOTE, REPEAT, REST, SPACE, BAR_REST, BAR_SPACE, BAR_REPEAT = range(8)

_TIMED = {"note": NOTE, "rest": REST, "space": SPACE}
_WHOLE_BARS = {"mRest": BAR_REST, "multiRest": BAR_REST, "mSpace": BAR_SPACE}
_WHOLE_BARS |= dict.fromkeys(("mRpt", "mRpt2", "multiRpt"), BAR_REPEAT)
_SIGNATURES = ("keySig", "meterSig", "meterSigGrp", "clef", "staffDef")


class Event:
    """A note, rest, space or repeat sign. The onset counts from the barline."""

    __slots__ = ("duration", "flags", "kind", "line", "node", "octaves", "onset", "symbol")

    def __init__(self, kind: int, symbol: Symbol, node: Node, line: "Line") -> None:
        self.kind = kind
        self.symbol = symbol
        self.node = node
        self.line = line
        #: 0 for a grace note, and at first for an event that gives no value.
        self.duration: Time = symbol.duration
        self.onset: Time = 0
        self.flags = symbol.flags
        #: What an octave line adds.
        self.octaves = 0


#: The staff's index, the layer's number, and what is in force there.
Line = tuple[int, int, Setting]


@dataclass(slots=True)
class Tuplet:
    """Events of one layer, ``count`` of which take the time of ``base``; 0 where not given."""

    first: int
    stop: int
    count: int = 0
    base: int = 0


@dataclass(slots=True, eq=False)
class Layer:
    """One voice in one measure."""

    line: Line
    events: list[Event] = field(default_factory=list)
    tuplets: list[Tuplet] = field(default_factory=list)
    #: Whether it has grace notes, tuplets or events without values, which take more work.
    is_irregular: bool = False
    #: How many bars its sign stands for, if it has a multi-bar rest or repeat.
    bar_count: int = 1
    #: Whether it stands for a later bar of such a sign.
    is_continuation: bool = False
    #: The index of its measure in the score.
    bar: int = 0
    #: Where its last event ends, once it is timed.
    end: Time = 0


#: What an id names: a layer, and the start and stop of the events in it.
Extent = tuple[Layer, int, int]


class LayerReader:
    """Reads layers, and keeps what each id names."""

    def __init__(self) -> None:
        self.ids: dict[str | None, Extent] = {}

    def read(self, element: Node, staff: Staff, number: str, position: int) -> Layer:
        """Read a layer that has this ``n``, or stands at this position in its staff."""
        setting = staff.setting
        if staff.layers:
            setting = setting._replace(**staff.layers.get(number or str(position), {}))
        voice = int(number) if number.isdecimal() and len(number) < 9 else position
        layer = Layer((staff.index, voice, setting))
        self._read(element, layer, staff)
        return layer

    def _read(self, parent: Node, layer: Layer, staff: Staff) -> None:
        events, ids = layer.events, self.ids
        for node in parent.children():
            name, first = node.name, len(events)
            if name in _TIMED:
                symbol = symbol_of(node)
                events.append(Event(_TIMED[name], symbol, node, layer.line))
                if symbol.is_grace or symbol.tuplet or symbol.ratio or not symbol.value:
                    layer.is_irregular |= parent.name != "chord" or symbol.is_grace
            elif name in _WHOLE_BARS:
                events.append(Event(_WHOLE_BARS[name], symbol_of(node), node, layer.line))
                if name[1] == "u" or name == "mRpt2":
                    count = 2 if name == "mRpt2" else whole_number(attribute(node, "num"))
                    layer.bar_count = max(count or 1, 1)
            elif name in _SIGNATURES:
                changes = changes_of(node)
                staff.setting = staff.setting._replace(**changes)
                layer.line = (*layer.line[:2], layer.line[2]._replace(**changes))
            elif name in ("beatRpt", "halfmRpt"):
                events.append(_repeat_sign(node, layer.line))
            else:
                self._read(node, layer, staff)
                if name != "beam" and len(events) > first:
                    _apply_group(name, node, layer, first)
            ids[node.attribute("xml:id").value] = (layer, first, len(events))


def _apply_group(name: str, node: Node, layer: Layer, first: int) -> None:
    """Give the events from ``first`` on what the element around them says."""
    members = layer.events[first:]
    if name in ("chord", "tabGrp"):
        _join_chord(symbol_of(node), members, layer)
    elif name == "tuplet":
        count, base = (whole_number(attribute(node, each)) or 0 for each in ("num", "numbase"))
        layer.tuplets.append(Tuplet(first, len(layer.events), max(count, 0), max(base, 0)))
        layer.is_irregular = True
    elif name == "graceGrp":
        for event in members:
            event.symbol = event.symbol._replace(is_grace=True)
        layer.is_irregular = True
    elif name in ("bTrem", "fTrem"):
        for event in members:
            event.flags |= ORNAMENT
            # Both notes of a fingered tremolo are written with the value of the whole.
            event.duration //= 2 if name == "fTrem" else 1


def _join_chord(chord: Symbol, notes: list[Event], layer: Layer) -> None:
    """Share out the chord's value and ties. The first note stands for the chord in time."""
    lead = notes[0].symbol
    if not chord.value:
        timed = next((note.symbol for note in notes if note.symbol.value), chord)
        chord = chord._replace(value=timed.value, dots=chord.dots or timed.dots)
        chord = chord._replace(duration=with_dots(chord.value, chord.dots))
    for note in notes:
        own = note.symbol
        if not own.value or (own.value == chord.value and not own.dots):
            note.duration = with_dots(chord.value, own.dots) if own.dots else chord.duration
        note.flags |= chord.flags | IN_CHORD
        if chord.is_cue:
            note.kind = SILENT_NOTE
    notes[0].flags &= ~IN_CHORD
    if chord.is_grace or chord.tuplet or chord.ratio or lead.tuplet or not chord.value:
        notes[0].symbol = lead._replace(
            is_grace=chord.is_grace or lead.is_grace,
            tuplet=chord.tuplet or lead.tuplet,
            ratio=chord.ratio,
            dots=chord.dots,
            pulses=chord.pulses or lead.pulses,
        )
        layer.is_irregular = True


def _repeat_sign(node: Node, line: Line) -> Event:
    """Return a sign that repeats a beat or half a bar. A compound metre's beat is dotted."""
    count, unit = line[2].meter or (4, 4)
    event = Event(REPEAT, symbol_of(node), node, line)
    if node.name == "halfmRpt":
        event.duration = event.duration or WHOLE * count // (2 * unit)
        return event
    usual = 3 if count % 3 == 0 and count > 3 else 1
    given = attribute(node, "beatdef") or attribute(node, "beatDef")
    beats = Fraction(given) if given.replace(".", "", 1).isdecimal() and len(given) < 9 else usual
    event.duration = int(WHOLE * beats / unit) or QUARTER
    return event

"""The notes, rests and repeat signs of a layer, as they are written."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

from scorestyle.reading.clock import QUARTER, WHOLE, Time
from scorestyle.reading.draft import IN_CHORD, ORNAMENT
from scorestyle.reading.mei.definitions import Line, Staff, changes_of
from scorestyle.reading.mei.symbols import (
    Symbol,
    note_symbol,
    summarise_with_id,
    symbol_of,
    whole_number,
    with_dots,
)
from scorestyle.reading.mei.tree import attribute
from scorestyle.reading.xml_document import Node

#: Kinds of event. A silent note is a cue or has no pitch. Those from BAR_REST on fill their bar.
NOTE, SILENT_NOTE, REPEAT, REST, SPACE, BAR_REST, BAR_SPACE, BAR_REPEAT = range(8)

_TIMED = {"note": NOTE, "rest": REST, "space": SPACE}
_WHOLE_BARS = {"mRest": BAR_REST, "multiRest": BAR_REST, "mSpace": BAR_SPACE}
_WHOLE_BARS |= dict.fromkeys(("mRpt", "mRpt2", "multiRpt"), BAR_REPEAT)
_BEARING_MARKS = ("note", "chord", "rest", "mRest")
_SIGNATURES = ("keySig", "meterSig", "meterSigGrp", "clef", "staffDef")


class Event:
    """A note, rest, space or repeat sign. The onset counts from the barline."""

    __slots__ = ("beam", "duration", "flags", "kind", "line", "octaves", "onset", "symbol")

    def __init__(self, kind: int, symbol: Symbol, line: Line, beam: int = 0) -> None:
        self.kind = kind
        self.symbol = symbol
        self.line = line
        #: The same for the events of one beam, and 0 outside beams.
        self.beam = beam
        #: 0 for a grace note, and at first for an event that gives no value.
        self.duration: Time = symbol.duration
        self.onset: Time = 0
        self.flags = symbol.flags
        #: What an octave line adds.
        self.octaves = 0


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
    events: list[Event]
    tuplets: Sequence[Tuplet] = ()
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

    def add_tuplet(self, tuplet: Tuplet) -> None:
        """Add a tuplet. Most layers have none, and so no list."""
        self.tuplets = tuplets = self.tuplets if isinstance(self.tuplets, list) else []
        tuplets.append(tuplet)
        self.is_irregular = True


#: What an id names: a layer, and the start and stop of the events in it.
Extent = tuple[Layer, int, int]


class LayerReader:
    """Reads layers. It keeps what the ``wanted`` ids name and, if asked, what may bear marks."""

    def __init__(self, wanted: set[str], with_marks: bool) -> None:
        self.ids: dict[str, Extent] = {}
        #: Each note, chord and rest, with its first event.
        self.elements: list[tuple[Node, Layer, int]] = []
        self._wanted, self._with_marks = wanted, with_marks
        #: By summary, where that says all.
        self._symbols: dict[str, Symbol] = {}

    def read(
        self, parent: Node, layer: Layer, staff: Staff, beam: int = 0, in_chord: bool = False
    ) -> None:
        """Add the events in an element to a layer."""
        events, symbols, wanted = layer.events, self._symbols, self._wanted
        for node in parent.children():
            name, first = node.name, len(events)
            if name in _TIMED:
                summary, _, own_id = summarise_with_id(node).rpartition("|")
                symbol = symbols.get(summary) or self._parse(node, summary)
                events.append(Event(_TIMED[name], symbol, layer.line, beam))
                if symbol.is_irregular and (symbol.is_grace or not in_chord):
                    layer.is_irregular = True
            else:
                own_id = node.attribute("xml:id").value if wanted else ""
                self._read_other(name, node, layer, staff, beam)
            if own_id in wanted:
                self.ids[own_id] = (layer, first, len(events))
            if self._with_marks and name in _BEARING_MARKS and len(events) > first:
                self.elements.append((node, layer, first))

    def _read_other(self, name: str, node: Node, layer: Layer, staff: Staff, beam: int) -> None:
        events, first = layer.events, len(layer.events)
        if name == "beam":
            self.read(node, layer, staff, beam or node.mem_id)
        elif name in _WHOLE_BARS:
            events.append(Event(_WHOLE_BARS[name], symbol_of(node), layer.line))
            if name.startswith("multi") or name == "mRpt2":
                count = 2 if name == "mRpt2" else whole_number(attribute(node, "num"))
                layer.bar_count = max(count or 1, 1)
        elif name in _SIGNATURES:
            changes = changes_of(node)
            staff.setting = staff.setting._replace(**changes)
            layer.line = (*layer.line[:2], layer.line[2]._replace(**changes))
        elif name in ("beatRpt", "halfmRpt"):
            events.append(_repeat_sign(node, layer.line))
        else:
            self.read(node, layer, staff, beam, name == "chord")
            if len(events) > first:
                _apply_group(name, node, layer, first)

    def _parse(self, node: Node, summary: str) -> Symbol:
        symbol = note_symbol(node, summary)
        if not summary.endswith("true"):
            self._symbols[summary] = symbol
        return symbol


def _apply_group(name: str, node: Node, layer: Layer, first: int) -> None:
    """Give the events from ``first`` on what the element around them says."""
    members = layer.events[first:]
    if name in ("chord", "tabGrp"):
        _join_chord(symbol_of(node), members, layer)
    elif name == "tuplet":
        count, base = (whole_number(attribute(node, each)) or 0 for each in ("num", "numbase"))
        layer.add_tuplet(Tuplet(first, len(layer.events), max(count, 0), max(base, 0)))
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
    event = Event(REPEAT, symbol_of(node), line)
    if node.name == "halfmRpt":
        event.duration = event.duration or WHOLE * count // (2 * unit)
        return event
    usual = 3 if count % 3 == 0 and count > 3 else 1
    given = attribute(node, "beatdef") or attribute(node, "beatDef")
    beats = Fraction(given) if given.replace(".", "", 1).isdecimal() and len(given) < 9 else usual
    event.duration = int(WHOLE * beats / unit) or QUARTER
    return event

"""The measures of a document: its movements one after another, and its parts side by side."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import zip_longest

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.clock import Time
from scorestyle.reading.mei.definitions import Definitions, Staff
from scorestyle.reading.mei.events import (
    BAR_REPEAT,
    BAR_SPACE,
    NOTE,
    SILENT_NOTE,
    SPACE,
    Event,
    Layer,
    LayerReader,
)
from scorestyle.reading.mei.symbols import whole_number
from scorestyle.reading.mei.tree import WRAPPERS, attribute, content, target
from scorestyle.reading.xml_document import Node, is_continued, query, select, text_of

#: In one measure, on all its staves.
MAX_LAYERS = 500
#: The layers that multi-bar rests and repeats may add to a score.
MAX_ADDED_LAYERS = 200_000

_OUTSIDE_MUSIC = "ancestor::meiHead or ancestor::front or ancestor::back"
_MOVEMENTS = f"(//score | //parts[not(../score//note)])[not({_OUTSIDE_MUSIC})]"
_NUMBER = re.compile(r"[0-9]{1,9}")
_summarise_references = query("@startid", "@endid", "@plist")
_summarise_layer = query("@cue='true'", "substring(@n,1,20)")
_summarise_measure = query("boolean(@metcon='false' or @right[.!='single'] or @left)", "@n")

#: An element such as a slur, after its name and the staves to which its numbers refer.
Control = tuple[str, Definitions, Node]


@dataclass(slots=True, eq=False)
class Measure:
    """One bar of all staves."""

    number: int | None = None
    #: Whether the file, a special barline or the start of a movement allows it to be incomplete.
    may_be_short: bool = False
    layers: list[Layer] = field(default_factory=list)
    controls: list[Control] = field(default_factory=list)
    #: That of the first staff that has one.
    meter: tuple[int, int] | None = None
    #: Known once the bars are timed.
    start: Time = 0
    length: Time = 0


class Music:
    """The staves of a document, and the measures of the piece of it that was read last."""

    def __init__(self, controls: Collection[str], with_marks: bool) -> None:
        """Prepare to keep the control events that have these names."""
        self.staves: list[Staff] = []
        self.measures: list[Measure] = []
        #: The measure before the first.
        self.before = Measure()
        self.layers = LayerReader(set(), with_marks)
        #: How many notes control events have covered, in all pieces.
        self.covered_notes = 0
        self._controls, self._with_marks = frozenset(controls), with_marks
        self._added_layers = self._bars_in_movement = 0
        #: The staves of earlier movements, by the index of the part and then by number.
        self._earlier: dict[int, dict[str, Staff]] = {}
        self._definitions = Definitions(self.staves, {})

    def read(self, root: Node, *, goes_on: bool) -> None:
        """Read a piece. If it ``goes_on``, its last movement does so in the next."""
        self.before, self.measures = self.measures[-1] if self.measures else self.before, []
        self.layers = LayerReader(_references(root, self._controls), self._with_marks)
        movements = select(root, _MOVEMENTS)
        for movement in movements:
            self._read_movement(movement, goes_on and movement is movements[-1])
        meter = self.before.meter
        for bar, measure in enumerate(self.measures):
            for layer in measure.layers:
                layer.bar = bar
            meters = (layer.line[2].meter for layer in measure.layers)
            measure.meter = meter = next(filter(None, meters), meter)

    def _read_movement(self, movement: Node, goes_on: bool) -> None:
        is_score, is_new = movement.name == "score", not is_continued(movement)
        rows = []
        for index, part in enumerate([movement] if is_score else select(movement, ".//part")):
            earlier = self._earlier.setdefault(index, {})
            if is_new:
                self._definitions, self._bars_in_movement = Definitions(self.staves, earlier), 0
            measures = self._read_part(part, self._definitions)
            self._bars_in_movement += len(measures)
            for measure in measures[:1] * is_new + measures[-1:] * (not goes_on):
                measure.may_be_short = True
            rows.append(self._write_out_bars(measures))
            earlier |= self._definitions.by_number
            for staff in self._definitions.by_number.values():
                staff.name = staff.name or ("" if is_score else attribute(part, "label"))
        self.measures += map(_merge, zip_longest(*rows))

    def _read_part(self, part: Node, definitions: Definitions) -> list[Measure]:
        measures: list[Measure] = []
        following = Measure()
        for name, node in content(part):
            if name == "measure":
                if following.layers:
                    measures.append(following)
                    following = Measure()
                is_irregular, _, label = _summarise_measure(node).partition("|")
                digits = _NUMBER.search(label)
                following.number = int(digits[0]) if digits else None
                following.may_be_short = is_irregular == "true"
                try:
                    self._read_measure(node, following, definitions)
                except ScoreError as error:
                    bar = label[:20] or self._bars_in_movement + len(measures) + 1
                    raise type(error)(f"bar {bar}: {error}") from None
                measures.append(following)
                following = Measure()
                continue
            # Music without barlines has its staves directly in a section.
            again = name == "staff" and definitions.by_number.get(attribute(node, "n"))
            if again and any(layer.line[0] == again.index for layer in following.layers):
                measures.append(following)
                following = Measure()
            self._read_child(name, node, following, definitions)
        return [*measures, following] if following.layers else measures

    def _read_measure(self, element: Node, measure: Measure, definitions: Definitions) -> None:
        for node in element.children():
            name = node.name
            if name == "staff":
                self._read_staff(node, measure, definitions)
            elif name in WRAPPERS:
                self._read_measure(node, measure, definitions)
            elif name in self._controls or name in ("scoreDef", "staffDef"):
                self._read_child(name, node, measure, definitions)

    def _read_child(self, name: str, node: Node, measure: Measure, known: Definitions) -> None:
        if name == "staff":
            self._read_staff(node, measure, known)
        elif name == "staffDef":
            known.define_staff(node)
        elif name == "scoreDef":
            known.define_score(node)
        if name in self._controls:
            measure.controls.append((name, known, node))

    def _read_staff(self, element: Node, measure: Measure, definitions: Definitions) -> None:
        number = element.attribute("n").value or _staff_number(element)
        staff = definitions.by_number.get(number) or definitions.staff(number.strip())
        staff.is_used = True
        position = 0
        for name, node in content(element):
            if name == "layer":
                position += 1
                voice, is_cue = _parse_layer(_summarise_layer(node))
                layer = Layer(staff.line(voice or position), [])
                self.layers.read(node, layer, staff)
                measure.layers.append(layer)
                if len(measure.layers) > MAX_LAYERS:
                    raise LimitError(f"it has more than the limit of {MAX_LAYERS:,} layers")
                for event in layer.events if is_cue else ():
                    event.kind = SILENT_NOTE if event.kind == NOTE else event.kind
            elif name == "staffDef":
                definitions.define_staff(node, number)
            else:
                self._read_child(name, node, measure, definitions)

    def _write_out_bars(self, measures: list[Measure]) -> list[Measure]:
        """Give a rest or repeat sign for several bars a measure for each.

        The file may have those already, as blank measures or for the sake of other staves.
        """
        written: list[Measure] = []
        for index, measure in enumerate(measures):
            written.append(measure)
            signs = [
                each for each in measure.layers if each.bar_count > 1 and not each.is_continuation
            ]
            if not signs:
                continue
            count = max(layer.bar_count for layer in signs)
            self._count_added(count * len(measure.layers))
            later = measures[index + 1 : index + count]
            if len(later) == count - 1 and all(_is_blank(each, signs) for each in later):
                for each in later:
                    each.layers += map(_continuation, signs)
            elif not any(_has_notes(layer) for layer in measure.layers):
                for more in range(1, count):
                    number = None if measure.number is None else measure.number + more
                    written.append(Measure(number, layers=list(map(_continuation, signs))))
        return written

    def _count_added(self, layers: int) -> None:
        self._added_layers += layers
        if self._added_layers > MAX_ADDED_LAYERS:
            raise LimitError(
                f"multi-bar rests and repeats make more than the limit of {MAX_ADDED_LAYERS:,} bars"
            )


def _references(root: Node, controls: Collection[str]) -> set[str]:
    """Return the ids to which control events with these names point."""
    return {
        target(reference)
        for name in controls
        for control in select(root, f"descendant::{name}")
        for reference in _summarise_references(control).replace("|", " ").split()
    }


@lru_cache(maxsize=64)
def _parse_layer(summary: str) -> tuple[int | None, bool]:
    """Return a layer's number, and whether it is a cue."""
    is_cue, _, number = summary.partition("|")
    return whole_number(number.strip()), is_cue == "true"


def _staff_number(staff: Node) -> str:
    """Find the number of a staff without ``n`` by its own definition, or else its position."""
    for definition in select(staff, "staffDef[@n]"):
        return attribute(definition, "n")
    return text_of(staff, "count(preceding-sibling::staff) + 1")


def _has_notes(layer: Layer) -> bool:
    return any(event.kind <= SILENT_NOTE for event in layer.events)


def _is_blank(measure: Measure, signs: list[Layer]) -> bool:
    staves = {layer.line[0] for layer in signs}
    layers = [layer for layer in measure.layers if layer.line[0] in staves]
    return all(event.kind in (SPACE, BAR_SPACE) for layer in layers for event in layer.events)


def _continuation(layer: Layer) -> Layer:
    sign = layer.events[0]
    reach = layer.bar_count if sign.kind == BAR_REPEAT else 1
    event = Event(sign.kind, sign.symbol, layer.line)
    return Layer(layer.line, [event], bar_count=reach, is_continuation=True)


def _merge(parts: tuple[Measure | None, ...]) -> Measure:
    first, *others = filter(None, parts)
    for other in others:
        first.layers += other.layers
        first.controls += other.controls
    return first

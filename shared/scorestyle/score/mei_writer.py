"""Some bars of the note table as MEI, for engraving.

Every format is drawn from its note table, so an excerpt shows the very notes that were measured:
at concert pitch, and without grace notes or marks. Clefs and beams are chosen here.
"""

from collections.abc import Collection, Sequence
from fractions import Fraction
from itertools import groupby
from textwrap import shorten
from typing import NamedTuple
from xml.etree.ElementTree import Element, SubElement, tostring

import numpy as np

from scorestyle.score.layers import LayerEvent, layers_of
from scorestyle.score.note_values import tied_values, tuplets
from scorestyle.score.tables import Score, Table

HIGHLIGHT = "#d1361b"
_ACCIDENTALS = {-3: "tf", -2: "ff", -1: "f", 0: "n", 1: "s", 2: "x", 3: "ts"}
_MIDDLE_C = 60
_LABEL_WIDTH = 14


class Bar(NamedTuple):
    number: int  # as printed
    start: int  # in ticks
    end: int


class _Head(NamedTuple):
    """A written note head."""

    time: Fraction  # in ticks
    row: int
    element: Element


def write_mei(
    score: Score, bars: Sequence[Bar], rows: Sequence[int], highlighted: Collection[int]
) -> str:
    """Return an MEI document of consecutive bars.

    Parameters
    ----------
    rows
        The notes to show, as rows of ``score.notes``. Only their staves are drawn.
    highlighted
        The rows to colour. Their elements have the type ``highlighted``.
    """
    root = Element("mei", xmlns="http://www.music-encoding.org/ns/mei", meiversion="5.1")
    music = root
    for tag in ("music", "body", "mdiv", "score"):
        music = SubElement(music, tag)
    writer = _Writer(score, rows, highlighted)
    music.append(writer.opening(bars[0].start))
    section = SubElement(music, "section")
    for before, bar in zip([bars[0], *bars], bars, strict=False):
        section.extend(writer.changes(before.start, bar.start))
        section.append(writer.measure(bar))
    return tostring(root, encoding="unicode")


class _Writer:
    def __init__(self, score: Score, rows: Sequence[int], highlighted: Collection[int]) -> None:
        self._score = score
        self._highlighted = set(highlighted)
        staves = score.notes["staff"][list(rows)].tolist()
        self._staves: dict[int, list[int]] = {staff: [] for staff in sorted(set(staves)) or [0]}
        for row, staff in zip(rows, staves, strict=True):
            self._staves[staff].append(row)
        #: For each note, its latest head, to which the next is tied.
        self._last_heads: dict[int, str] = {}
        self._heads: list[_Head] = []
        self._head_count = 0

    def opening(self, time: int) -> Element:
        """Return the staves with their clefs, names and signatures."""
        definition = Element("scoreDef", self._meter_attributes(time))
        system = SubElement(definition, "staffGrp")
        notes, names = self._score.notes, self._score.header.instruments

        def part_of_staff(staff: int) -> int:
            return int(notes["part"][self._staves[staff]].min(initial=len(names) + 2**14))

        for part, members in groupby(self._staves, part_of_staff):
            staves, group = list(members), SubElement(system, "staffGrp")
            if len(staves) > 1:
                group.attrib |= {"symbol": "brace", "bar.thru": "true"}
            if len(self._staves) > 2 and part < len(names):
                name = "".join(filter(str.isprintable, names[part]))
                SubElement(group, "label").text = shorten(name, _LABEL_WIDTH, placeholder="")
            for staff in staves:
                pitches = notes["midi"][self._staves[staff]]
                is_low = len(pitches) and np.median(pitches) < _MIDDLE_C
                clef = {"clef.shape": "F" if is_low else "G", "clef.line": "4" if is_low else "2"}
                SubElement(group, "staffDef", self._key_attributes(staff, time) | clef, lines="5")
        return definition

    def changes(self, before: int, time: int) -> list[Element]:
        """Return a definition of the signatures that have changed, if any has."""
        definition = Element("scoreDef")
        if self._meter(before) != self._meter(time):
            definition.attrib = self._meter_attributes(time)
        if any(self._fifths(staff, before) != self._fifths(staff, time) for staff in self._staves):
            group = SubElement(definition, "staffGrp")
            for staff in self._staves:
                SubElement(group, "staffDef", self._key_attributes(staff, time))
        return [definition] if definition.attrib or len(definition) else []

    def measure(self, bar: Bar) -> Element:
        count, unit = self._meter(bar.start) or (0, 1)
        is_full = (bar.end - bar.start) * unit == 4 * count * self._score.ticks_per_quarter
        measure = Element("measure", n=str(bar.number), metcon=str(is_full).lower())
        ties = []
        for staff, rows in self._staves.items():
            element = SubElement(measure, "staff", n=str(staff + 1))
            layers = layers_of(self._score.notes, rows, bar.start, bar.end)
            if not layers and is_full:
                SubElement(SubElement(element, "layer", n="1"), "mRest")
            elif not layers:
                layers = [[LayerEvent(bar.start, bar.end)]]
            self._heads = []
            for number, events in enumerate(layers, 1):
                layer = SubElement(element, "layer", n=str(number))
                self._fill_layer(layer, events, bar, gap="rest" if number == 1 else "space")
            ties += self._spell_and_tie(staff, self._fifths(staff, bar.start))
        measure.extend(ties)
        return measure

    def _fill_layer(self, layer: Element, events: list[LayerEvent], bar: Bar, gap: str) -> None:
        quarter = self._score.ticks_per_quarter
        numerator, denominator = self._meter(bar.start) or (4, 4)
        beat = Fraction(3, 2) * quarter if denominator == 8 and numerator % 3 == 0 else quarter
        durations = [Fraction(event.end - event.start, quarter) for event in events]
        #: Each element of the layer, with its beat if it may be beamed.
        placed: list[tuple[int | None, Element]] = []
        for first, stop, actual, normal in tuplets(durations):
            group = []
            for event, duration in zip(events[first:stop], durations[first:stop], strict=True):
                time = Fraction(event.start)
                for value in tied_values(duration * actual / normal):
                    element = self._chord(event.rows, time) if event.rows else Element(gap)
                    element.attrib |= {"dur": value.name, "dots": str(value.dots)}
                    has_flag = event.rows and value.quarters < 1
                    in_beat = 0 if actual > 1 else (time - bar.start) // beat
                    group.append((in_beat if has_flag else None, element))
                    time += value.quarters * quarter * normal / actual
            if actual > 1 and group:
                tuplet = Element("tuplet", num=str(actual), numbase=str(normal))
                _append_beamed(tuplet, group)
                group = [(None, tuplet)]
            placed += group
        _append_beamed(layer, placed)

    def _chord(self, rows: list[int], time: Fraction) -> Element:
        heads = [_Head(time, row, Element("note")) for row in rows]
        self._heads += heads
        if len(heads) == 1:
            return heads[0].element
        chord = Element("chord")
        chord.extend(head.element for head in heads)
        return chord

    def _spell_and_tie(self, staff: int, fifths: int) -> list[Element]:
        """Give the heads of one bar their pitches, and return the ties that reach them."""
        ties = []
        altered: dict[tuple[int, int], int] = {}
        for time, row, element in sorted(self._heads, key=lambda head: head[:2]):
            note = self._score.notes[row]
            sharps, letter = divmod(int(note["spelling"]) + 1, 7)
            octave = min(max((int(note["midi"]) - sharps) // 12 - 1, 0), 9)
            self._head_count += 1
            name = f"head{self._head_count}"
            element.attrib |= {"xml:id": name, "pname": "fcgdaeb"[letter], "oct": str(octave)}
            colour = {"color": HIGHLIGHT} if row in self._highlighted else {}
            element.attrib |= colour and {**colour, "type": "highlighted"}
            if row in self._last_heads:
                start = f"#{self._last_heads[row]}"
                ties.append(Element("tie", colour, startid=start, endid=f"#{name}"))
            elif sharps != altered.get((letter, octave), (fifths - letter + 6) // 7):
                altered[letter, octave] = sharps
                element.set("accid", _ACCIDENTALS[min(max(sharps, -3), 3)])
            if row not in self._last_heads and note["onset_ticks"] < time:  # held from before
                ties.append(
                    Element("tie", colour, tstamp="0", staff=str(staff + 1), endid=f"#{name}")
                )
            self._last_heads[row] = name
        return ties

    def _meter(self, time: int) -> tuple[int, int] | None:
        return _signature_at(self._score.meters, time)[1:] or None

    def _fifths(self, staff: int, time: int) -> int:
        keys = self._score.keys
        row = _signature_at(keys[keys["staff"] == staff], time)
        return row[2] if row else 0

    def _meter_attributes(self, time: int) -> dict[str, str]:
        values = map(str, self._meter(time) or ())
        return dict(zip(("meter.count", "meter.unit"), values, strict=False))

    def _key_attributes(self, staff: int, time: int) -> dict[str, str]:
        fifths = self._fifths(staff, time)
        signature = f"{abs(fifths)}{'s' if fifths > 0 else 'f'}" if fifths else "0"
        return {"n": str(staff + 1), "keysig": signature}


def _signature_at(signatures: Table, time: int) -> tuple:
    """Return the row in force at a time; it is empty if there is none."""
    earlier = signatures[signatures["onset_ticks"] <= time]
    return earlier[-1].item() if len(earlier) else ()


def _append_beamed(parent: Element, placed: list[tuple[int | None, Element]]) -> None:
    for beat, members in groupby(placed, key=lambda pair: pair[0]):
        elements = [element for _, element in members]
        is_beamed = beat is not None and len(elements) > 1
        (SubElement(parent, "beam") if is_beamed else parent).extend(elements)

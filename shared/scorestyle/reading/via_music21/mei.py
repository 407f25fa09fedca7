"""MEI 3 to 5, in common notation."""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from typing import Any

from lxml import etree
from music21.mei import MeiToM21Converter

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import IN_CHORD, ORNAMENT, TIE_START, TIE_STOP
from scorestyle.reading.via_music21 import check_size, parsing
from scorestyle.reading.via_music21.bars import (
    Bar,
    Event,
    Pitch,
    Staff,
    assemble_movements,
    transposition_of,
)
from scorestyle.reading.via_music21.mei_tree import MEI, XML_ID, elements, parse_mei, simplify
from scorestyle.score.tables import Header, Score

_TIES = {"start": TIE_START, "stop": TIE_STOP, "continue": TIE_START | TIE_STOP}


def read_mei(data: bytes) -> Score:
    """Read an MEI file. Its movements follow one another."""
    root = parse_mei(data)
    scores = root.findall(f".//{MEI}music//{MEI}score")
    if not scores:
        raise ScoreError("the MEI document has no <score>")
    header = Header(
        title=_text(root, "title"),
        composer=_text(root, "composer") or _text(root, "persName[@role='composer']"),
        rights=_text(root, "useRestrict"),
    )
    with parsing("MEI"):
        movements = [_staves(score) for score in scores]
    return assemble_movements(movements, "mei", header)


def _text(root: Any, name: str) -> str:
    element = root.find(f"{MEI}meiHead//{MEI}{name}")
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _staves(score: Any) -> list[Staff]:
    simplify(score)
    ornamented = {sign.get("startid", "")[1:] for sign in elements(score, "trill mordent turn")}
    for index, event in enumerate(elements(score, "note chord")):
        if event.get("ornam"):
            event.set(XML_ID, event.get(XML_ID, f"ornamented-{index}"))
            ornamented.add(event.get(XML_ID))
    definitions: dict[str, Any] = {}
    for definition in elements(score, "staffDef"):
        definitions.setdefault(definition.get("n"), definition)
    repeats = [int(measure.get("repeat", 1)) for measure in elements(score, "measure")]
    check_size(sum(map(abs, repeats)) * len(definitions), "MEI")

    converter = MeiToM21Converter()
    converter.documentRoot = etree.Element(f"{MEI}mei")
    etree.SubElement(converter.documentRoot, f"{MEI}music").append(score)
    staves = []
    for definition, part in zip(definitions.values(), converter.run().parts, strict=True):
        group = definition.getparent()
        braced = (
            group.get("symbol") == "brace"
            or group.find(f"{MEI}grpSym[@symbol='brace']") is not None
        )
        owner = group if braced and len(group.findall(f"{MEI}staffDef")) < 4 else definition
        name = owner.get("label") or owner.findtext(f"{MEI}label") or definition.get("label", "")
        staves.append(Staff(owner, name.strip(), list(_bars(part, repeats, ornamented))))

    found = sum(bool(event.pitch) for staff in staves for bar in staff.bars for event in bar.events)
    if found < (written := len(elements(score, "note"))):
        raise ScoreError(f"only {found} of its {written} notes stand in measures that can be read")
    return staves


def _bars(part: Any, repeats: list[int], ornamented: set[str]) -> Iterator[Bar]:
    """Yield a staff's bars; ``repeats`` says how many each measure stands for."""
    transposition = (0, 0)
    for instrument in part.getElementsByClass("Instrument"):
        if instrument.transposition:
            transposition = transposition_of(instrument.transposition)
    for measure, count in zip(part.getElementsByClass("Measure"), repeats, strict=False):
        bar = Bar(measure.number, transposition=transposition)
        for meter in measure.getElementsByClass("TimeSignature"):
            bar.meter = (meter.numerator, meter.denominator)
        for key in measure.getElementsByClass("KeySignature"):
            bar.keys.append((Fraction(0), key.sharps, {}))
        for voice, layer in enumerate(measure.voices):
            offset = Fraction(0)
            for item in layer.notesAndRests:
                bar.events += _events(item, offset, voice, ornamented)
                offset += Fraction(item.quarterLength)
            bar.length = max(bar.length, offset)
        yield bar
        for more in range(1, count):
            yield replace(bar, number=measure.number + more)


def _events(item: Any, offset: Fraction, voice: int, ornamented: set[str]) -> Iterator[Event]:
    duration = Fraction(item.quarterLength)
    if item.isRest:
        if not item.style.hideObjectOnPrint:
            yield Event(offset, duration, None, voice)
        return
    for count, note in enumerate(item.notes if item.isChord else [item]):
        accidental = note.pitch.accidental
        pitch = Pitch(
            note.step,
            note.pitch.implicitOctave,
            None if accidental is None else int(accidental.alter),
        )
        flags = (IN_CHORD if count else 0) | (_TIES.get(note.tie.type, 0) if note.tie else 0)
        flags |= ORNAMENT if {item.id, note.id} & ornamented else 0
        yield Event(offset, duration, pitch, voice, flags)

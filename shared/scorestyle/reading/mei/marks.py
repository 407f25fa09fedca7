"""The performance marks of an MEI document. One that has no place is left out."""

import re

from scorestyle.reading.clock import QUARTER, WHOLE, Time
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.mei.anchors import Anchors, Locator
from scorestyle.reading.mei.controls import controls_named
from scorestyle.reading.mei.symbols import VALUES, whole_number, with_dots
from scorestyle.reading.mei.tree import attribute, attributes, words
from scorestyle.reading.xml_document import Node, holds, select
from scorestyle.score.marks import Articulation

_ARTICULATIONS = {
    "stacc": Articulation.STACCATO,
    "dot": Articulation.STACCATO,
    "stacciss": Articulation.STACCATISSIMO,
    "spicc": Articulation.STACCATISSIMO,
    "stroke": Articulation.STACCATISSIMO,
    "ten": Articulation.TENUTO,
    "acc": Articulation.ACCENT,
    "marc": Articulation.MARCATO,
}
_HAIRPINS = {"cres": 1, "dim": -1}
MARK_CONTROLS = ("dynam", "dir", "tempo", "hairpin", "slur", "fermata", "artic", "scoreDef")
_DECIMAL = re.compile(r"[0-9]{1,9}(?:\.[0-9]{0,18})?")
#: The letters of dynamics in SMuFL fonts.
_SMUFL_DYNAMICS = (
    "p m f r s z n pppppp ppppp pppp ppp pp mp mf pf ff fff ffff fffff ffffff fp fz sf sfp sfpp sfz"
    " sfzp sffz rf rfz"
)
_DYNAMIC_GLYPHS = dict(enumerate(_SMUFL_DYNAMICS.split(), 0xE520))
_has_marks = holds("@artic", "@fermata", "@slur", "@syl", "*[not(self::note)]")


class MeiMarks:
    """Collects marks, in the ticks of the measures."""

    def __init__(self) -> None:
        self.draft = MarkDraft()
        self._open_slurs: dict[tuple[int, str], Time] = {}

    def read(self, locator: Locator) -> None:
        """Add the marks of the measures in hand."""
        for name, node, anchors in controls_named(locator, *MARK_CONTROLS):
            _add_control(self.draft, name, node, anchors, locator)
        for element, layer, index in locator.music.layers.elements:
            if _has_marks(element):
                onset = locator.music.measures[layer.bar].start + layer.events[index].onset
                _add_own(self.draft, element, onset, layer.line[0], self._open_slurs)


def _add_control(
    marks: MarkDraft, name: str, node: Node, anchors: Anchors, locator: Locator
) -> None:
    measure = locator.music.measures[anchors.bar]
    start = locator.start(anchors)
    if name in ("tempo", "scoreDef"):
        start = measure.start if start is None else start
        _add_speed(marks, node, start, (measure.meter or (4, 4))[1])
    if start is None or name == "scoreDef":
        return
    end = locator.end(anchors)
    for staff in anchors.staves:
        if name in ("dynam", "dir", "tempo"):
            text = words(node).translate(_DYNAMIC_GLYPHS)
            marks.add_text(start, staff, text, is_tempo=name == "tempo")
        elif name == "hairpin" and (direction := _HAIRPINS.get(attribute(node, "form"))):
            marks.hairpins.append((start, staff, start if end is None else end, direction, False))
        elif name == "slur" and end is not None:
            marks.slurs.append((start, staff, end))
        elif name == "fermata":
            marks.fermatas.append((start, staff))
        elif name == "artic":
            _add_articulations(marks, attribute(node, "artic"), start, staff)


def _add_speed(marks: MarkDraft, node: Node, onset: Time, beat: int) -> None:
    own = attributes(node)
    count, playback, microseconds = (
        float(own[name]) if _DECIMAL.fullmatch(own.get(name, "")) else 0.0
        for name in ("mm", "midi.bpm", "midi.mspb")
    )
    if count:
        unit = VALUES.get(own.get("mm.unit", ""), WHOLE // beat)
        ticks = with_dots(unit, whole_number(own.get("mm.dots", "")) or 0)
        marks.metronomes.append((onset, count * ticks / QUARTER, True))
    elif playback or microseconds:
        marks.metronomes.append((onset, playback or 60e6 / microseconds, False))


def _add_articulations(marks: MarkDraft, names: str, onset: Time, staff: int) -> None:
    for name in names.replace("ten-", "ten ").replace("marc-", "marc ").split():
        if name in _ARTICULATIONS:
            marks.articulations.append((onset, staff, _ARTICULATIONS[name]))


def _add_own(
    marks: MarkDraft, element: Node, onset: Time, staff: int, slurs: dict[tuple[int, str], Time]
) -> None:
    """Add what a note, chord or rest carries; ``slurs`` holds the starts of those still open."""
    own = attributes(element)
    signs = [attribute(sign, "artic") for sign in select(element, ".//artic")]
    _add_articulations(marks, " ".join([own.get("artic", ""), *signs]), onset, staff)
    if own.get("fermata"):
        marks.fermatas.append((onset, staff))
    for end in sorted(own.get("slur", "").split(), reverse=True):  # one may end as another starts
        if end[0] == "t" and (staff, end[1:]) in slurs:
            marks.slurs.append((slurs.pop((staff, end[1:])), staff, onset))
        elif end[0] == "i":
            slurs[staff, end[1:]] = onset
    for verse, text in enumerate(own.get("syl", "").split("//")):
        marks.lyrics.append((onset, staff, verse, text, not text.endswith("-")))
    for position, syllable in enumerate(select(element, ".//syl")):
        text = words(syllable)
        goes_on = attribute(syllable, "wordpos") in ("i", "m") or attribute(syllable, "con") == "d"
        verse = (whole_number(attribute(syllable.parent, "n")) or position + 1) - 1
        marks.lyrics.append((onset, staff, verse, text, not (goes_on or text.endswith("-"))))

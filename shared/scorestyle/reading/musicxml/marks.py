"""The performance marks of one MusicXML part. A time here is a bar and the ticks within it."""

from contextlib import suppress

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import NOTE_VALUES, QUARTER, dotted
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.musicxml.attributes import Attributes, staff_index, ticks_of_divisions
from scorestyle.reading.strands import Place
from scorestyle.reading.xml_document import Node, holds, parse_fraction, query, text_of
from scorestyle.score.marks import Articulation

_ARTICULATIONS = {
    "staccato": [Articulation.STACCATO],
    "staccatissimo": [Articulation.STACCATISSIMO],
    "spiccato": [Articulation.STACCATISSIMO],
    "tenuto": [Articulation.TENUTO],
    "detached-legato": [Articulation.STACCATO, Articulation.TENUTO],
    "accent": [Articulation.ACCENT],
    "strong-accent": [Articulation.MARCATO],
}
_WEDGES = {"crescendo": 1, "diminuendo": -1}

has_marks = holds("notations", "lyric")
_summarise_span = query("@type", "@number")
_summarise_lyric = query("@print-object", "@number", "syllabic[last()]", "text,' ',text[2]")
_summarise_metronome = query("beat-unit", "count(beat-unit-dot)", "per-minute")


class PartMarks:
    """Collects marks on the part's own staves, from 0. A mark that is malformed is left out."""

    def __init__(self, attributes: Attributes) -> None:
        self.draft = MarkDraft()
        self._attributes = attributes
        self._wedges: dict[str, int] = {}  # the row of each open one, by its number
        self._slur_starts: dict[str, tuple[Place, int]] = {}
        self._slur_stops: dict[str, Place] = {}  # listed before their start, in another voice
        self._verses: dict[str, int] = {}

    def read_note(self, note: Node, place: Place, staff: int) -> None:
        """Add the marks on a note or rest."""
        # The format keeps a note's notations together, and its lyrics too.
        notations, lyric = note.child("notations"), note.child("lyric")
        while notations and notations.name == "notations":
            if _is_printed(notations):
                self._read_notations(notations, place, staff)
            notations = notations.next_sibling
        while lyric and lyric.name == "lyric":
            self._read_lyric(lyric, place, staff)
            lyric = lyric.next_sibling

    def read_between_notes(self, element: Node, name: str, place: Place) -> None:
        """Add the marks in any other child of a measure."""
        if name == "direction":
            with suppress(ScoreError):
                self._read_direction(element, place)
        elif name == "sound":
            self._read_sound(element, place)
        elif name == "barline" and element.child("fermata"):
            self.draft.fermatas.append((place, 0))

    def _read_lyric(self, lyric: Node, place: Place, staff: int) -> None:
        printed, number, syllabic, text = _summarise_lyric(lyric).split("|", 3)
        if printed != "no":
            verse = self._verses.setdefault(number or "1", len(self._verses))
            if number.isdecimal() and len(number) < 4:
                verse = int(number) - 1
            ends_word = syllabic not in ("begin", "middle")
            self.draft.lyrics.append((place, staff, verse, text, ends_word))

    def _read_notations(self, notations: Node, place: Place, staff: int) -> None:
        for mark in notations.children():
            name = mark.name
            if name == "slur":
                self._read_slur(mark, place, staff)
            elif name == "articulations":
                for sign in mark.children():
                    for kind in _ARTICULATIONS.get(sign.name, ()):
                        self.draft.articulations.append((place, staff, kind))
            elif name == "fermata":
                self.draft.fermatas.append((place, staff))
            elif name == "dynamics":
                self._read_dynamics(mark, place, staff)

    def _read_slur(self, slur: Node, place: Place, staff: int) -> None:
        kind, _, number = _summarise_span(slur).partition("|")
        number = number or "1"
        if kind == "start":
            stop = self._slur_stops.pop(number, None)
            if stop and stop > place:
                self.draft.slurs.append((place, staff, stop))
            else:
                self._slur_starts[number] = (place, staff)
        elif kind == "stop":
            if start := self._slur_starts.pop(number, None):
                self.draft.slurs.append((*start, place))
            else:
                self._slur_stops[number] = place

    def _read_direction(self, direction: Node, place: Place) -> None:
        staff, words, is_tempo = 0, [], False
        signs: list[Node] = []
        for child in direction.children():
            name = child.name
            if name == "direction-type":
                signs += child.children()
            elif name == "staff":
                staff = staff_index(child.child_value())
            elif name == "offset":
                offset = parse_fraction(child.child_value(), "an offset")
                place = place[0], place[1] + ticks_of_divisions(*offset, self._attributes.divisions)
            elif name == "sound":
                is_tempo = self._read_sound(child, place)
        for sign in filter(_is_printed, signs):
            name = sign.name
            if name == "words":
                words.append(text_of(sign))
            elif name == "dynamics":
                self._read_dynamics(sign, place, staff)
            elif name == "wedge":
                self._read_wedge(sign, place, staff)
            elif name == "metronome":
                self._read_metronome(sign, place)
        if words:
            self.draft.add_text(place, staff, " ".join(words), is_tempo=is_tempo)

    def _read_dynamics(self, dynamics: Node, place: Place, staff: int) -> None:
        for sign in dynamics.children():
            text = text_of(sign) if sign.name == "other-dynamics" else sign.name
            self.draft.add_text(place, staff, text or "")

    def _read_wedge(self, wedge: Node, place: Place, staff: int) -> None:
        kind, _, number = _summarise_span(wedge).partition("|")
        hairpins, number = self.draft.hairpins, number or "1"
        if kind in _WEDGES:
            self._wedges[number] = len(hairpins)
            hairpins.append((place, staff, place, _WEDGES[kind], False))
        elif kind == "stop" and (row := self._wedges.pop(number, None)) is not None:
            self.draft.end_hairpin(row, place)

    def _read_metronome(self, metronome: Node, place: Place) -> None:
        unit, dots, count = _summarise_metronome(metronome).split("|", 2)
        if unit in NOTE_VALUES and dots.isdecimal():
            ticks, per = dotted(NOTE_VALUES[unit], int(dots))
            self.draft.add_metronome(place, ticks / per / QUARTER, count, is_printed=True)

    def _read_sound(self, sound: Node, place: Place) -> bool:
        """Add a speed for playback, and tell whether there was one."""
        if speed := sound.attribute("tempo").value:
            self.draft.add_metronome(place, 1, speed, is_printed=False)
        return bool(speed)


def _is_printed(element: Node) -> bool:
    return element.attribute("print-object").value != "no"

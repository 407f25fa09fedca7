"""The performance marks of one MuseScore staff. A time here is a bar and the ticks within it."""

import re
from collections.abc import Iterable
from functools import lru_cache

from scorestyle.errors import ScoreError
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.musescore.header import without_markup
from scorestyle.reading.musescore.signatures import end_of
from scorestyle.reading.strands import Place
from scorestyle.reading.xml_document import Node, holds, integer, text_of
from scorestyle.score.marks import Articulation

#: Parts of the signs' names, such as articAccentStaccatoAbove or, in version 2, umarcato.
_ARTICULATIONS = {
    Articulation.STACCATO: re.compile("staccato|portato"),
    Articulation.STACCATISSIMO: re.compile("staccatissimo"),
    Articulation.TENUTO: re.compile("tenuto|portato"),
    Articulation.ACCENT: re.compile("(?<!soft)accent|sforzato"),
    Articulation.MARCATO: re.compile("marcato"),
}
_TEXTS = ("StaffText", "SystemText", "Expression")

#: Of a chord or rest.
has_marks = holds("Articulation", "Lyrics", "Spanner", "Slur")


class StaffMarks:
    """Collects marks, all on staff 0. One that is hidden or malformed is left out."""

    def __init__(self) -> None:
        self.draft = MarkDraft()
        # Version 2 ends a line by its id.
        self._hairpins: dict[str | None, int] = {}
        self._slurs: dict[str | None, Place] = {}

    def read(self, elements: Iterable[Node], place: Place) -> None:
        """Add the marks among some children of a voice, or of a chord or rest."""
        for element in elements:
            read = MARK_READERS.get(name := element.name)
            if read and (name == "Tempo" or _is_printed(element)):
                try:
                    read(self, element, place)
                except ScoreError:
                    continue

    def _articulation(self, sign: Node, place: Place) -> None:
        name = (sign.child_value("subtype") or "")[:60].lower()
        self.draft.articulations += [(place, 0, kind) for kind in _kinds(name)]
        if "fermata" in name:
            self._fermata(sign, place)

    def _fermata(self, fermata: Node, place: Place) -> None:
        self.draft.fermatas.append((place, 0))

    def _syllable(self, lyrics: Node, place: Place) -> None:
        verse = integer(lyrics.child_value("no"), "a verse", 0)
        ends_word = lyrics.child_value("syllabic") not in ("begin", "middle")
        self.draft.lyrics.append((place, 0, verse, without_markup(lyrics.child("text")), ends_word))

    def _dynamic(self, dynamic: Node, place: Place) -> None:
        name = dynamic.child_value("subtype") or "other"
        text = without_markup(dynamic.child("text")) if name.startswith("other") else name
        self.draft.add_text(place, 0, text)

    def _text(self, text: Node, place: Place) -> None:
        is_tempo = text.name == "Tempo" or text_of(text, "style").lower() == "tempo"
        self.draft.add_text(place, 0, without_markup(text.child("text")), is_tempo=is_tempo)

    def _tempo(self, tempo: Node, place: Place) -> None:
        self.draft.add_metronome(place, 60, text_of(tempo, "tempo"), is_printed=False)
        if _is_printed(tempo):
            self._text(tempo, place)

    def _spanner(self, spanner: Node, place: Place) -> None:
        kind = spanner.attribute("type").value or "?"
        line = spanner.child(kind)  # only where it starts
        if not line or not _is_printed(line):
            return
        if kind == "Slur":
            self.draft.slurs.append((place, 0, end_of(spanner, place)))
        elif kind == "HairPin":
            self._add_hairpin(line, place, end_of(spanner, place))
        elif kind in ("TextLine", "GradualTempoChange"):
            label = line.child("beginText")
            text = without_markup(label) if label else text_of(line, "tempoChangeType")
            self.draft.add_text(place, 0, text, is_tempo=kind != "TextLine")

    def _add_hairpin(self, hairpin: Node, place: Place, end: Place) -> None:
        """Its subtype is 0 or 1 for a wedge that opens or closes, and 2 or 3 for the words."""
        subtype = integer(hairpin.child_value("subtype"), "a hairpin's kind", 0)
        in_words = subtype > 1 or hairpin.child_value("useTextLine") == "1"
        self.draft.hairpins.append((place, 0, end, -1 if subtype % 2 else 1, in_words))

    def _hairpin_start(self, hairpin: Node, place: Place) -> None:
        self._add_hairpin(hairpin, place, place)
        self._hairpins[hairpin.attribute("id").value] = len(self.draft.hairpins) - 1

    def _spanner_end(self, end: Node, place: Place) -> None:
        if (row := self._hairpins.pop(end.attribute("id").value, None)) is not None:
            self.draft.end_hairpin(row, place)

    def _slur_end(self, end: Node, place: Place) -> None:
        if end.attribute("type").value in ("start", "stop"):
            slur = end.attribute("id").value or end.attribute("number").value
            if other := self._slurs.pop(slur, None):
                self.draft.slurs.append((min(place, other), 0, max(place, other)))
            else:
                self._slurs[slur] = place


MARK_READERS = {
    "Articulation": StaffMarks._articulation,
    "Fermata": StaffMarks._fermata,
    "Lyrics": StaffMarks._syllable,
    "Dynamic": StaffMarks._dynamic,
    "Tempo": StaffMarks._tempo,
    "Spanner": StaffMarks._spanner,
    **dict.fromkeys(_TEXTS, StaffMarks._text),
    # Version 2
    "HairPin": StaffMarks._hairpin_start,
    "endSpanner": StaffMarks._spanner_end,
    "Slur": StaffMarks._slur_end,
}


@lru_cache
def _kinds(sign: str) -> list[Articulation]:
    return [kind for kind, pattern in _ARTICULATIONS.items() if pattern.search(sign)]


def _is_printed(element: Node) -> bool:
    return element.child_value("visible") != "0"

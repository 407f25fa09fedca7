"""MEI 3 to 5, in common notation.

:mod:`.cuts` divides a long document into pieces. In each, :mod:`.tree` writes out copies and
chooses readings, :mod:`.measures` collects what is written, :mod:`.timing` places it in time,
:mod:`.controls` applies ties and octave lines, and :mod:`.rows` works out the pitches.
"""

import re
from itertools import chain

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.clock import QUARTER, Time
from scorestyle.reading.draft import Draft, check_note_count
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.mei.anchors import Locator
from scorestyle.reading.mei.controls import NOTE_CONTROLS, add_tuplet_spans, apply_to_notes
from scorestyle.reading.mei.cuts import find_cuts
from scorestyle.reading.mei.header import read_head
from scorestyle.reading.mei.marks import MARK_CONTROLS, MeiMarks
from scorestyle.reading.mei.measures import Music
from scorestyle.reading.mei.rows import RowWriter
from scorestyle.reading.mei.timing import time_measures
from scorestyle.reading.mei.tree import simplify
from scorestyle.reading.strands import Strand
from scorestyle.reading.timeline import Timeline
from scorestyle.reading.xml_document import Node, check_depth, open_at_cuts, select, text_of
from scorestyle.score.tables import Score

_ROOTS = ("mei", "meiCorpus", "meiHead", "music", "body", "mdiv", "score")
_ENTITY_WITH_MARKUP = re.compile(rb"""<!ENTITY\s+\S{1,80}\s+(?:SYSTEM|["']\s*<)""")
_OTHER_NOTATIONS = {"neume": "neumes", "note[@tab.fret]": "tablature"}


def read_mei(data: bytes, *, marks: bool = False) -> Score:
    """Read an MEI file. Its movements follow one another."""
    if _ENTITY_WITH_MARKUP.search(data, 0, 2**16):
        raise ScoreError("the XML declares entities that hold elements, which are never expanded")
    return assemble(_read_document(data, marks))


def _read_document(data: bytes, marks: bool) -> Draft:
    cuts, reader = find_cuts(data), _Reader(marks)
    with open_at_cuts(data, cuts) as pieces:
        top = next(pieces)
        if top.name.rpartition(":")[2] not in _ROOTS:
            raise ScoreError(f"not an MEI document: its root element is <{top.name[:40]}>")
        for index, root in enumerate(chain([top], pieces)):
            reader.read(root, goes_on=index < len(cuts))
        return reader.draft(top)


class _Reader:
    """Reads the pieces of a document into one strand."""

    def __init__(self, with_marks: bool) -> None:
        self._music = Music(NOTE_CONTROLS + (MARK_CONTROLS if with_marks else ()), with_marks)
        self._strand = Strand()
        self._writer = RowWriter(self._strand)
        self._marks = MeiMarks() if with_marks else None
        self._barlines: list[Time] = [0]
        self._note_count = self._copy_count = 0
        self._has_events = False
        self._other_notation = ""

    def read(self, root: Node, *, goes_on: bool) -> None:
        """Read a piece. If it ``goes_on``, its last movement does so in the next."""
        music, strand = self._music, self._strand
        if goes_on:
            check_depth(root)
        self._copy_count = simplify(root, self._copy_count)
        if select(root, "music/body//xi:include"):
            raise ScoreError(
                "its music is in other files, which it includes: resolve XInclude first"
            )
        self._note_count += int(text_of(root, "count(//note)"))
        check_note_count(self._note_count)
        music.read(root, goes_on=goes_on)
        locator = Locator(music)
        add_tuplet_spans(locator, strand)
        time_measures(music.measures, music.before, strand)
        apply_to_notes(locator)
        self._writer.write(music.measures)
        self._barlines += [measure.start + measure.length for measure in music.measures]
        if self._marks:
            self._marks.read(locator)
        if not strand.row_count:
            found = (
                name for path, name in _OTHER_NOTATIONS.items() if select(root, f"(//{path})[1]")
            )
            self._other_notation = next(found, self._other_notation)
            self._has_events |= any(each.events for bar in music.measures for each in bar.layers)
        strand.pack()

    def draft(self, top: Node) -> Draft:
        """Return all that has been read, with the header of the first piece."""
        if not self._strand.row_count and self._other_notation:
            raise ScoreError(
                f"it is in {self._other_notation}: transcribe it into common notation first"
            )
        if not self._strand.row_count and not self._has_events:  # a drum part has events
            raise ScoreError("the MEI document has no notes outside its header")
        draft = Timeline([self._strand], [self._barlines]).draft("mei")
        # The top staff of each part. Converters define staves that they never use.
        staves = self._music.staves
        parts = {staff.part: staff for staff in reversed(staves) if staff.is_used}
        order = {part: index for index, part in enumerate(sorted(parts))}
        draft.staff_parts = [order.get(staff.part, 0) for staff in staves]
        draft.header = read_head(top, [parts[part].name for part in order])
        if self._marks:
            draft.marks = MarkDraft(instruments=[parts[part].instrument for part in order])
            scale = draft.ticks_per_quarter // QUARTER
            draft.marks.extend(self._marks.draft, lambda time: int(time * scale))
        return draft

"""MEI 3 to 5, in common notation.

:mod:`.tree` writes out copies and chooses readings, :mod:`.measures` collects what is written,
:mod:`.timing` places it in time, :mod:`.controls` applies ties and octave lines, and :mod:`.rows`
works out the pitches.
"""

import gc
import re
from collections.abc import Iterator
from contextlib import contextmanager

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import Draft, assemble, check_note_count
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.mei.anchors import Locator
from scorestyle.reading.mei.controls import NOTE_CONTROLS, add_tuplet_spans, apply_to_notes
from scorestyle.reading.mei.header import read_head
from scorestyle.reading.mei.marks import MARK_CONTROLS, read_marks
from scorestyle.reading.mei.measures import Music
from scorestyle.reading.mei.rows import write_rows
from scorestyle.reading.mei.timing import time_measures
from scorestyle.reading.mei.tree import simplify
from scorestyle.reading.strands import QUARTER, Strand
from scorestyle.reading.timeline import Timeline
from scorestyle.reading.xml_document import Node, open_xml, select, text_of
from scorestyle.score.tables import Score

_ROOTS = ("mei", "meiCorpus", "meiHead", "music", "body", "mdiv", "score")
_ENTITY_WITH_MARKUP = re.compile(rb"""<!ENTITY\s+\S{1,80}\s+(?:SYSTEM|["']\s*<)""")
_OTHER_NOTATIONS = {"neume": "neumes", "note[@tab.fret]": "tablature"}


def read_mei(data: bytes, *, marks: bool = False) -> Score:
    """Read an MEI file. Its movements follow one another."""
    if _ENTITY_WITH_MARKUP.search(data, 0, 2**16):
        raise ScoreError("the XML declares entities that hold elements, which are never expanded")
    with open_xml(data) as root, _without_collection():
        draft = _draft(root, marks)
    return assemble(draft)


@contextmanager
def _without_collection() -> Iterator[None]:
    """Pause the garbage collector, which would search the events for cycles again and again."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _draft(root: Node, with_marks: bool) -> Draft:
    if root.name.rpartition(":")[2] not in _ROOTS:
        raise ScoreError(f"not an MEI document: its root element is <{root.name[:40]}>")
    simplify(root)
    if select(root, "music/body//xi:include"):
        raise ScoreError("its music is in other files, which it includes: resolve XInclude first")
    check_note_count(int(text_of(root, "count(//note)")))
    music = Music(root, NOTE_CONTROLS + (MARK_CONTROLS if with_marks else ()), with_marks)
    strand = Strand()
    locator = Locator(music)
    add_tuplet_spans(locator, strand)
    time_measures(music.measures, strand)
    apply_to_notes(locator)
    write_rows(music, strand)
    if not strand.rows:
        _refuse_if_empty(root, music)

    starts = [measure.start for measure in music.measures]
    draft = Timeline([strand], [[*starts, starts[-1] + music.measures[-1].length]]).draft("mei")
    # The top staff of each part. Converters define staves that they never use.
    parts = {staff.part: staff for staff in reversed(music.staves) if staff.is_used}
    order = {part: index for index, part in enumerate(sorted(parts))}
    draft.staff_parts = [order.get(staff.part, 0) for staff in music.staves]
    draft.header = read_head(root, [parts[part].name for part in order])
    if with_marks:
        draft.marks = MarkDraft(instruments=[parts[part].instrument for part in order])
        scale = draft.ticks_per_quarter // QUARTER
        draft.marks.extend(read_marks(locator), lambda time: int(time * scale))
    return draft


def _refuse_if_empty(root: Node, music: Music) -> None:
    """Refuse a document without pitches, unless it is a drum part."""
    for path, notation in _OTHER_NOTATIONS.items():
        if select(root, f"(//{path})[1]"):
            raise ScoreError(f"it is in {notation}: transcribe it into common notation first")
    if not any(layer.events for measure in music.measures for layer in measure.layers):
        raise ScoreError("the MEI document has no notes outside its header")

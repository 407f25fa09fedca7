"""MusicXML 1 to 4, partwise or timewise, and .mxl around it."""

from collections.abc import Iterable
from itertools import accumulate, chain

import numpy as np

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.container import unpack_score
from scorestyle.reading.detection import xml_root
from scorestyle.reading.draft import STAFF, Draft
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.musicxml.barlines import align_bars
from scorestyle.reading.musicxml.header import PartEntry, read_musicxml_header, read_part_list
from scorestyle.reading.musicxml.part import PartReader
from scorestyle.reading.musicxml.staves import settle_staves
from scorestyle.reading.strands import check_size
from scorestyle.reading.timeline import Timeline
from scorestyle.reading.xml_document import Node, is_continued, open_pieces, select
from scorestyle.score.tables import Header, Score

_PARTWISE = ("score-partwise", "part", "measure")
_TIMEWISE = ("score-timewise", "measure")

_Parts = list[tuple[str, PartReader]]  # each with its id


def read_musicxml(data: bytes, *, marks: bool = False) -> Score:
    """Read a MusicXML score, with its performance marks if asked."""
    return assemble(_draft(*_read_document(data, marks)))


def _read_document(data: bytes, marks: bool) -> tuple[list[PartReader], Header, list[str]]:
    """Return the parts in the order of the part list, the header, and each part's instrument."""
    data = unpack_score(data, (".musicxml", ".xml"))
    is_timewise = xml_root(data[:4096]) == b"score-timewise"
    with open_pieces(data, _TIMEWISE if is_timewise else _PARTWISE) as pieces:
        top = next(pieces)
        if top.name == "opus":
            raise ScoreError("the file is an opus, which only links to scores: read those instead")
        if top.name not in (_PARTWISE[0], _TIMEWISE[0]):
            raise ScoreError(f"not a MusicXML score: its root element is <{top.name[:40]}>")
        read_parts = _read_partwise if top.name == _PARTWISE[0] else _read_timewise
        parts = read_parts(chain([top], pieces), marks)
        listed = read_part_list(top)
        order = {part_id: rank for rank, part_id in enumerate(listed)}
        parts.sort(key=lambda part: order.get(part[0], len(order)))
        entries = [listed.get(part_id, PartEntry()) for part_id, _ in parts]
        header = read_musicxml_header(top, tuple(entry.name for entry in entries))
    return [reader for _, reader in parts], header, [entry.instrument for entry in entries]


def _read_partwise(pieces: Iterable[Node], marks: bool) -> _Parts:
    parts: _Parts = []
    for root in pieces:
        for part in select(root, "part"):
            if not (parts and is_continued(part)):
                parts.append((_id(part), PartReader(marks=marks)))
            read = parts[-1][1].read
            for measure in select(part, "measure"):
                read(measure, measure)
        check_size(reader.strand for _, reader in parts)
    return parts


def _read_timewise(pieces: Iterable[Node], marks: bool) -> _Parts:
    parts: dict[str, PartReader] = {}
    for root in pieces:
        for music in select(root, "measure/part"):
            if (part_id := _id(music)) not in parts:
                parts[part_id] = PartReader(marks=marks)
            parts[part_id].read(music.parent, music)
        check_size(reader.strand for reader in parts.values())
    return list(parts.items())


def _id(part: Node) -> str:
    return part.attribute("id").value or ""


def _draft(parts: list[PartReader], header: Header, instruments: list[str]) -> Draft:
    if not any(part.extents for part in parts):
        raise ScoreError("the score has no bars")
    attributes, strands = [part.attributes for part in parts], [part.strand for part in parts]
    staff_parts = [index for index, part in enumerate(attributes) for _ in range(part.staff_count)]
    first_staves = list(accumulate((part.staff_count for part in attributes[:-1]), initial=0))
    for part, first_staff in zip(parts, first_staves, strict=True):
        part.strand.keys = part.attributes.concert_keys(first_staff)
    starts = align_bars([part.extents for part in parts], [part.labels for part in parts], strands)
    row_counts = [strand.row_count for strand in strands]
    timeline = Timeline(strands, starts)
    timeline.rows[:, STAFF] += np.array(first_staves).repeat(row_counts)
    dropped = settle_staves(timeline.rows, attributes, first_staves, staff_parts)
    draft = timeline.draft("musicxml", without_staves=dropped)
    draft.staff_parts, draft.header = staff_parts, header
    for index, (part, first_staff) in enumerate(zip(parts, first_staves, strict=True)):
        if part.marks:
            draft.marks = draft.marks or MarkDraft(instruments=instruments)
            own = range(first_staff, first_staff + part.attributes.staff_count)
            staves = {staff - first_staff: staff for staff in own if staff not in dropped}
            draft.marks.extend(part.marks.draft, timeline.clock(index), staves)
    return draft

"""MusicXML 1 to 4, partwise or timewise, and .mxl around it."""

from dataclasses import replace

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import Draft, assemble, check_note_count
from scorestyle.reading.container import unpack_score
from scorestyle.reading.musicxml.barlines import align_bars
from scorestyle.reading.musicxml.header import read_header
from scorestyle.reading.musicxml.part import Measure, PartReader
from scorestyle.reading.musicxml.staves import settle_staves
from scorestyle.reading.strands import Timeline
from scorestyle.reading.xml_document import Node, open_xml, select
from scorestyle.score.tables import Score


def read_musicxml(data: bytes, *, marks: bool = False) -> Score:
    """Read a MusicXML score."""
    with open_xml(unpack_score(data, (".musicxml", ".xml"))) as root:
        draft = _draft(root)
    return assemble(draft, marks=marks)


def _draft(root: Node) -> Draft:
    parts = _parts(root)
    if not any(measures for _, measures in parts):
        raise ScoreError("the score has no bars")
    readers: list[PartReader] = []
    staff_parts: list[int] = []
    row_count = 0
    for index, (_, measures) in enumerate(parts):
        readers.append(reader := PartReader(first_staff=len(staff_parts)))
        reader.read(measures)
        check_note_count(row_count := row_count + reader.strand.row_count)
        staff_parts += [index] * reader.attributes.staff_count
    strands = [reader.strand for reader in readers]
    timeline = Timeline(strands, align_bars([reader.extents for reader in readers], strands))
    timeline.rows = settle_staves(timeline.rows, [reader.attributes for reader in readers])
    header = read_header(root, [part_id for part_id, _ in parts])
    return replace(timeline.draft("musicxml"), staff_parts=staff_parts, header=header)


def _parts(root: Node) -> list[tuple[str, list[Measure]]]:
    """Return the id and measures of each part, in the order of the part list."""
    if root.name == "score-partwise":
        parts = [
            (_id(part), [(bar, bar) for bar in part.children() if bar.name == "measure"])
            for part in select(root, "part")
        ]
    elif root.name == "score-timewise":
        by_id: dict[str, list[Measure]] = {}
        for bar in select(root, "measure"):
            for part in select(bar, "part"):
                by_id.setdefault(_id(part), []).append((bar, part))
        parts = list(by_id.items())
    elif root.name == "opus":
        raise ScoreError("the file is an opus, which only links to scores: read those instead")
    else:
        raise ScoreError(f"not a MusicXML score: its root element is <{root.name[:40]}>")
    order = {_id(part): rank for rank, part in enumerate(select(root, "part-list/score-part"))}
    return sorted(parts, key=lambda part: order.get(part[0], len(order)))


def _id(part: Node) -> str:
    return part.attribute("id").value or ""

"""MuseData, stages 1 and 2. A file is one score, with all the parts that it holds."""

import re
from dataclasses import replace

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.musedata.records import Part
from scorestyle.reading.strands import Strand
from scorestyle.reading.text import decode_text
from scorestyle.reading.tracks import join_tracks
from scorestyle.score.limits import MAX_NOTES
from scorestyle.score.tables import Header, Score

MAX_RECORDS = 2 * MAX_NOTES

#: A line that starts with @, and all that stands between two lines that start with &.
_COMMENT = re.compile(
    r"^(?:@[^\n]*\n|/eof[^\n]*\n|&.*?(?:\n&[^\n]*\n|\Z))", re.MULTILINE | re.DOTALL
)
_PART_END = re.compile(r"^/?END.*\n?", re.MULTILINE)
_WORK_NUMBERS = re.compile(r"(WK#|MV#): *(\S+)")
_STAGE_1_SETTINGS = re.compile(r"\s*\d+ +(-?\d) +(\d{1,4}) +\d+\s+(\d{1,3}) +(\d{1,3})\b")
_STAGE_1_HEADER = 8


def read_musedata(data: bytes, *, marks: bool = False) -> Score:
    """Read the parts that a MuseData file holds."""
    text = decode_text(data)
    if text.count("\n") > MAX_RECORDS:
        raise LimitError(f"the file has more than the limit of {MAX_RECORDS:,} lines")
    *finished, rest = _PART_END.split(_COMMENT.sub("", text))
    if not finished or re.search(r"^measure ", rest, re.MULTILINE):
        raise ScoreError("the file seems cut short, or is not MuseData: a part must end with /END")
    clock = Strand()
    tracks, headers = [], []
    staff_parts: list[int] = []
    for index, source in enumerate(filter(str.strip, finished)):
        part = Part(len(staff_parts), clock, marks)
        try:
            headers.append(_read_part(source, part))
        except ScoreError as error:
            raise type(error)(f"part {index + 1}: {error}") from None
        tracks.append(part.track)
        staff_parts += [index] * part.staff_count
    draft = join_tracks([tracks], "musedata", clock.scale)
    draft.staff_parts = staff_parts
    draft.header = replace(headers[0], instruments=tuple(each.instruments[0] for each in headers))
    return assemble(draft, marks=marks)


def _read_part(source: str, part: Part) -> Header:
    """Read a part's music, and return its header, whose lines are known by their place."""
    lines = source.split("\n")
    first = next((at for at, line in enumerate(lines) if line.startswith("$")), None)
    if first is None:
        return _read_stage_1(source.lstrip().split("\n"), part)
    part.read(lines[first:])
    # Comments or lost empty lines may have moved the header, whose fifth line has the numbers.
    at = next((at for at, line in enumerate(lines[:first]) if line.startswith("WK#")), 4)
    numbers, _, work, movement, name, *_ = *map(str.strip, lines[at:first]), *[""] * 5
    fields = dict(_WORK_NUMBERS.findall(numbers))
    return Header(title=movement or work, work_title=work, instruments=(name,), fields=fields)


def _read_stage_1(lines: list[str], part: Part) -> Header:
    settings = _STAGE_1_SETTINGS.match("\n".join(lines[_STAGE_1_HEADER - 2 : _STAGE_1_HEADER]))
    if not settings:
        raise ScoreError("it is not MuseData: no line gives its key, metre and divisions")
    part.start_stage_1(*map(int, settings.groups()))
    part.read(lines[_STAGE_1_HEADER:])
    return Header(title=lines[0].strip(), work_title=lines[0].strip(), instruments=("",))

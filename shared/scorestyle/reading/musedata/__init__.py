"""MuseData, stages 1 and 2. A file is one score, with all the parts that it holds."""

import re
from collections.abc import Iterator
from dataclasses import replace

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.clock import Clock
from scorestyle.reading.draft import Draft
from scorestyle.reading.kern.header import read_kern_header
from scorestyle.reading.musedata.records import Part
from scorestyle.reading.text import decode_text
from scorestyle.reading.tracks import join_tracks
from scorestyle.score.limits import MAX_NOTES
from scorestyle.score.tables import Header, Score

MAX_RECORDS = 2 * MAX_NOTES

#: A line that starts with @, and all that stands between two lines that start with &.
_COMMENT = re.compile(
    r"^(?:@[^\n]*\n|/eof[^\n]*\n|&.*?(?:\n&[^\n]*\n|\Z))", re.MULTILINE | re.DOTALL
)
#: CCARH publishes files with Humdrum's reference records as comments, as in ``@@@COM: Corelli``.
_REFERENCE = re.compile(r"^@@@.*", re.MULTILINE)
_PART_END = re.compile(r"^/?END.*\n?", re.MULTILINE)
_RECORD = re.compile(".+")
_WORK_NUMBERS = re.compile(r"(WK#|MV#): *(\S+)")
_STAGE_1_SETTINGS = re.compile(r"\s*\d+ +(-?\d) +(\d{1,4}) +\d+\s+(\d{1,3}) +(\d{1,3})\b")
_STAGE_1_HEADER = 8


def read_musedata(data: bytes, *, marks: bool = False) -> Score:
    """Read the parts that a MuseData file holds."""
    return assemble(_draft(*_split(decode_text(data)), marks), marks=marks)


def _split(text: str) -> tuple[list[str], list[str]]:
    """Return the text of each part, and the reference records."""
    if text.count("\n") > MAX_RECORDS:
        raise LimitError(f"the file has more than the limit of {MAX_RECORDS:,} lines")
    *finished, rest = _PART_END.split(_COMMENT.sub("", text))
    if not finished or re.search(r"^measure ", rest, re.MULTILINE):
        raise ScoreError("the file seems cut short, or is not MuseData: a part must end with /END")
    return list(filter(str.strip, finished)), _REFERENCE.findall(text)


def _draft(sources: list[str], references: list[str], marks: bool) -> Draft:
    clock = Clock()
    tracks, headers = [], []
    staff_parts: list[int] = []
    for index, source in enumerate(sources):
        part = Part(len(staff_parts), clock, marks)
        try:
            headers.append(_read_part(source, part))
        except ScoreError as error:
            raise type(error)(f"part {index + 1}: {error}") from None
        tracks.append(part.track)
        staff_parts += [index] * part.staff_count
    draft = join_tracks([tracks], "musedata", clock.scale)
    draft.staff_parts = staff_parts
    draft.header = _header(references, headers)
    return draft


def _header(references: list[str], parts: list[Header]) -> Header:
    """Reference records say more than the first part's own header, which names no composer."""
    header = read_kern_header(references, tuple(part.instruments[0] for part in parts))
    return replace(
        header,
        title=header.title or parts[0].title,
        work_title=header.work_title or parts[0].work_title,
        fields={**parts[0].fields, **header.fields},
    )


def _read_part(source: str, part: Part) -> Header:
    """Read a part's music, and return its header, whose lines are known by their place."""
    first = re.search(r"^\$", source, re.MULTILINE)
    if not first:
        return _read_stage_1(source.lstrip(), part)
    part.read(_records(source, first.start()))
    lines = source[: first.start()].split("\n")
    # Comments or lost empty lines may have moved the header, whose fifth line has the numbers.
    at = next((at for at, line in enumerate(lines) if line.startswith("WK#")), 4)
    numbers, _, work, movement, name, *_ = *map(str.strip, lines[at:]), *[""] * 5
    fields = dict(_WORK_NUMBERS.findall(numbers))
    return Header(title=movement or work, work_title=work, instruments=(name,), fields=fields)


def _read_stage_1(source: str, part: Part) -> Header:
    lines = source.split("\n", _STAGE_1_HEADER)
    settings = _STAGE_1_SETTINGS.match("\n".join(lines[_STAGE_1_HEADER - 2 : _STAGE_1_HEADER]))
    if not settings:
        raise ScoreError("it is not MuseData: no line gives its key, metre and divisions")
    part.start_stage_1(*map(int, settings.groups()))
    part.read(_records("".join(lines[_STAGE_1_HEADER:])))
    return Header(title=lines[0].strip(), work_title=lines[0].strip(), instruments=("",))


def _records(text: str, start: int = 0) -> Iterator[str]:
    return (line[0] for line in _RECORD.finditer(text, start))

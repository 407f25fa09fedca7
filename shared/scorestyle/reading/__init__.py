"""Reading: the bytes of a score file in, a :class:`~scorestyle.score.tables.Score` out.

A file's suffix names its format. Each reader is imported when it is first needed.
"""

import re
from pkgutil import resolve_name

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.anthologies import split_segments, split_tunes
from scorestyle.reading.text import decode_text
from scorestyle.score.limits import MAX_SCORE_BYTES, MIB
from scorestyle.score.tables import Score

_READERS = {
    "kern": "kern:read_kern",
    "musicxml": "musicxml:read_musicxml",
    "musescore": "musescore:read_musescore",
    "midi": "midi:read_midi",
    "abc": "via_music21.abc:read_abc",
    "mei": "via_music21.mei:read_mei",
    "musedata": "via_music21.musedata:read_musedata",
}
_FORMATS = {
    ".krn": "kern",
    ".kern": "kern",
    ".musicxml": "musicxml",
    ".xml": "musicxml",
    ".mxl": "musicxml",
    ".mscx": "musescore",
    ".mscz": "musescore",
    ".mid": "midi",
    ".midi": "midi",
    ".abc": "abc",
    ".mei": "mei",
    ".md": "musedata",
    ".msd": "musedata",
    ".musedata": "musedata",
}
#: What starts the music of each score in a file, and how to divide the file's text.
_ANTHOLOGIES = {"kern": ((b"\n**", b"\r**"), split_segments), "abc": ((b"X:",), split_tunes)}

#: The first element of an XML document, after its declaration, comments and DOCTYPE.
_XML_ROOT = re.compile(rb"<!--.*?(?:-->|$)|<([A-Za-z][\w:.-]*)[\s/>]", re.DOTALL)
_XML_FORMATS = {
    b"score-partwise": "musicxml",
    b"score-timewise": "musicxml",
    b"museScore": "musescore",
    b"mei": "mei",
}
_MUSEDATA_RECORD = re.compile(rb"[\r\n](?:\$ .*Q:\d|[A-G][#f]*\d +\d+.*[\r\n]+measure )")
_HEAD_BYTES = 2**16


def read_score(data: bytes, name: str) -> Score:
    """Read one score, or raise a ScoreError that gives the cause but not the file's name."""
    format_name = _format_of(name, data)
    if format_name is None:
        raise ScoreError(f"not a score file: the name must end in {', '.join(_FORMATS)}")
    if len(data) > MAX_SCORE_BYTES:
        raise LimitError(f"the file is larger than the limit of {MAX_SCORE_BYTES // MIB} MiB")
    if not data or data.isspace():
        raise ScoreError("the file is empty")
    return resolve_name(f"{__name__}.{_READERS[format_name]}")(data)


def is_score_name(name: str) -> bool:
    """Tell whether a file of this name may hold a score."""
    return _suffix(name) in _FORMATS


def looks_like_score(name: str, data: bytes) -> bool:
    """Tell a score, even a damaged one, from another document with the same suffix."""
    if _suffix(name) == ".md":  # far more often Markdown
        return bool(_MUSEDATA_RECORD.search(data, 0, _HEAD_BYTES))
    if _suffix(name) == ".xml":
        root = _xml_root(data)
        return root is None or root in _XML_FORMATS
    return is_score_name(name)


def split_scores(name: str, data: bytes) -> list[tuple[str, bytes]]:
    """Return the name and the bytes of each score in a file. The names differ."""
    suffix = _suffix(name)
    openings, split = _ANTHOLOGIES.get(_FORMATS.get(suffix, ""), ((), None))
    # Wide encodings put zero bytes between the letters.
    if split is None or sum(map((b"\n" + data.replace(b"\0", b"")).count, openings)) < 2:
        return [(name, data)]
    pieces = split(decode_text(data))
    if len(pieces) < 2:
        return [(name, data)]
    scores: dict[str, bytes] = {}
    for count, (title, text) in enumerate(pieces, 1):
        stem = title[: -len(suffix)] if _suffix(title) == suffix else title or str(count)
        while stem + suffix in scores:
            stem += f"-{count}"
        scores[stem + suffix] = text.encode()
    return list(scores.items())


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _format_of(name: str, data: bytes) -> str | None:
    if _suffix(name) == ".xml":
        return _XML_FORMATS.get(_xml_root(data) or b"", "musicxml")
    return _FORMATS.get(_suffix(name))


def _xml_root(data: bytes) -> bytes | None:
    tags = _XML_ROOT.finditer(data[:_HEAD_BYTES].replace(b"\0", b""))
    root = next((tag[1] for tag in tags if tag[1]), None)
    return None if root is None or data.startswith(b"PK") else root.rpartition(b":")[2]

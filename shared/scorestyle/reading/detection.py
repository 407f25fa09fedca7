"""The format of a score, told from its content alone."""

import re

_HEAD_BYTES = 2**16
#: A zip file lists its members at its end.
_TAIL_BYTES = 2**20

#: The first element of an XML document, after its declaration, comments and DOCTYPE.
_XML_ROOT = re.compile(rb"<!--.*?(?:-->|$)|<([A-Za-z][\w:.-]*)[\s/>]", re.DOTALL)
XML_FORMATS = {
    b"score-partwise": "musicxml",
    b"score-timewise": "musicxml",
    b"museScore": "musescore",
    b"mei": "mei",
    b"meiCorpus": "mei",
}
#: A RIFF or MacBinary wrapper may come first.
_MIDI_HEADER = re.compile(rb"MThd\0\0\0")
#: Lines that only one format has, in the order in which they are tried.
_TELLING_LINES = {
    "kern": re.compile(rb"[\r\n](?:\*\*[^\r\n]{0,4000}[\t ])?\*\*(?:kern|mens)\s"),
    "musedata": re.compile(rb"[\r\n](?:\$ .{0,200}Q:\d|[A-G][#f]*\d +\d+.{0,200}[\r\n]+measure )"),
    "abc": re.compile(rb"[\r\n][XTML]:[^\r\n]*[\r\n]+(?:[^\r\n]+[\r\n]+){0,40}?[ \t]*K:"),
}


def detect_format(data: bytes) -> str | None:
    r"""Tell a score's format from its bytes.

    Parameters
    ----------
    data
        The whole file.

    Returns
    -------
    str or None
        A name as in ``Score.format``, or None if the file is in none of the formats.

    Examples
    --------
    >>> detect_format(b"**kern\n4c\n*-\n")
    'kern'
    """
    if data.startswith(b"PK"):
        members = data[-_TAIL_BYTES:].lower()
        if b".mscx" in members:
            return "musescore"
        return "musicxml" if b"meta-inf/container.xml" in members else None
    if _MIDI_HEADER.search(data, 0, 1024):
        return "midi"
    head = _head(data)
    if head.lstrip().startswith(b"<"):
        return XML_FORMATS.get(xml_root(data) or b"")
    return next((name for name, line in _TELLING_LINES.items() if line.search(head)), None)


def xml_root(data: bytes) -> bytes | None:
    """Return the name of an XML document's root element, without its prefix."""
    root = next((tag[1] for tag in _XML_ROOT.finditer(_head(data)) if tag[1]), None)
    return None if root is None or data.startswith(b"PK") else root.rpartition(b":")[2]


def _head(data: bytes) -> bytes:
    """Return a line feed and the first bytes, less a byte order mark and wide encodings' zeros."""
    return b"\n" + data[:_HEAD_BYTES].replace(b"\0", b"").lstrip(b"\xef\xbb\xbf\xfe\xff")

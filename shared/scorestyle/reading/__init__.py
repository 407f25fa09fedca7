"""Reading: the bytes of a score file in, a :class:`~scorestyle.score.tables.Score` out.

A file's suffix names its format; without a name, the content does. Each reader is imported when it
is first needed.
"""

import gc
from collections.abc import Callable
from functools import cache
from pkgutil import resolve_name

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.advice import advice_by_content, advice_by_suffix
from scorestyle.reading.anthologies import name_pieces, split_segments, split_tunes
from scorestyle.reading.detection import XML_FORMATS, detect_format, xml_root
from scorestyle.reading.text import decode_text
from scorestyle.score.limits import MAX_SCORE_BYTES, MIB
from scorestyle.score.tables import Score

#: Raise it when a reader gives other notes or headers than before: stored files are read again.
READER_VERSION = 3

_READERS = {
    "kern": "kern:read_kern",
    "musicxml": "musicxml:read_musicxml",
    "musescore": "musescore:read_musescore",
    "midi": "midi:read_midi",
    "abc": "abc:read_abc",
    "mei": "mei:read_mei",
    "musedata": "musedata:read_musedata",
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
    ".kar": "midi",
    ".rmi": "midi",
    ".abc": "abc",
    ".mei": "mei",
    ".msd": "musedata",
    ".md": "musedata",
    ".musedata": "musedata",
}
#: Far more often Markdown, or XML of another kind.
_SHARED_SUFFIXES = (".md", ".xml")
#: What starts the music of each score in a file, and how to divide the file's text.
_ANTHOLOGIES = {"kern": ((b"\n**", b"\r**"), split_segments), "abc": ((b"X:",), split_tunes)}


def read_score(data: bytes, name: str = "", *, marks: bool = False) -> Score:
    r"""Read one score.

    Parameters
    ----------
    data
        The bytes of the file.
    name
        Its name, whose suffix gives the format. Without one, the content does.
    marks
        Whether to read dynamics, tempos, articulations, slurs, fermatas and lyrics as well.

    Raises
    ------
    ScoreError
        With the cause, but not the file's name.

    Examples
    --------
    >>> read_score(b"**kern\n4c\n4e\n*-\n", "third.krn").notes["midi"].tolist()
    [60, 64]
    """
    format_name = _format_of(name, data)
    if format_name is None or advice_by_content(data):
        advice = advice_for(name, data) or (
            f"the name must end in {', '.join(_FORMATS)}"
            if name
            else f"its content is none of {', '.join(_READERS)}"
        )
        raise ScoreError(f"not a score file: {advice}")
    if len(data) > MAX_SCORE_BYTES:
        raise LimitError(f"the file is larger than the limit of {MAX_SCORE_BYTES // MIB} MiB")
    if not data or data.isspace():
        raise ScoreError("the file is empty")
    # Readers make tuples by the thousand and no cycles; looking for some costs a tenth of the time.
    was_collecting = gc.isenabled()
    try:
        if was_collecting:
            gc.disable()
        return _reader(format_name)(data, marks=marks)
    except ScoreError as error:
        if detect_format(data) in (None, format_name):
            raise
        raise ScoreError(f"{error}; {_rename(data)}") from None
    finally:
        if was_collecting:
            gc.enable()


def advice_for(name: str, data: bytes = b"") -> str | None:
    """Say what to do with a file that is not read as a score, but may well hold music.

    Parameters
    ----------
    name
        The file's name.
    data
        Its bytes, or its first 64 KiB, if they are at hand.

    Returns
    -------
    str or None
        A clause for the user, or None if nothing suggests music.

    Examples
    --------
    >>> advice_for("k80.krn.txt")
    'its name goes on after .krn: if it is a score, rename it so that it ends there'
    """
    if advice := advice_by_content(data):
        return advice
    if is_score_name(name):
        return None
    if advice := _rename(data) or advice_by_suffix(_suffix(name)):
        return advice
    inner = _suffix(name.rpartition(".")[0])
    if inner in _FORMATS and inner not in _SHARED_SUFFIXES:
        return f"its name goes on after {inner}: if it is a score, rename it so that it ends there"
    return None


def suffix_for(data: bytes) -> str | None:
    r"""Return the suffix that fits a score's content, or None if it is no score.

    >>> suffix_for(b"X:1\nK:G\nGABc|")
    '.abc'
    """
    format_name = detect_format(data)
    if format_name and data.startswith(b"PK"):
        return ".mscz" if format_name == "musescore" else ".mxl"
    return next((suffix for suffix, each in _FORMATS.items() if each == format_name), None)


def is_score_name(name: str) -> bool:
    """Tell whether a file of this name may hold a score."""
    return _suffix(name) in _FORMATS


def looks_like_score(name: str, data: bytes) -> bool:
    """Tell a score, even a damaged one, from another document with the same suffix."""
    if _suffix(name) == ".md":
        return detect_format(data) == "musedata"
    if _suffix(name) == ".xml":
        root = xml_root(data)
        return root is None or root in XML_FORMATS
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
    labels = [label[: -len(suffix)] if _suffix(label) == suffix else label for label, _ in pieces]
    texts = [text for _, text in pieces]
    stems = name_pieces(labels, texts)
    return [(stem + suffix, text.encode()) for stem, text in zip(stems, texts, strict=True)]


@cache
def _reader(format_name: str) -> Callable[..., Score]:
    return resolve_name(f"{__name__}.{_READERS[format_name]}")


def _suffix(name: str) -> str:
    return name[name.rfind(".") :].lower()


def _format_of(name: str, data: bytes) -> str | None:
    if not name:
        return detect_format(data)
    if _suffix(name) == ".xml":
        return XML_FORMATS.get(xml_root(data) or b"", "musicxml")
    return _FORMATS.get(_suffix(name))


def _rename(data: bytes) -> str | None:
    suffix = suffix_for(data)
    return suffix and f"its name does not fit its content: rename it to end in {suffix}"

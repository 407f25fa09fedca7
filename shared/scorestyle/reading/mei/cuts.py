"""The barlines at which a long MEI document can be cut into pieces that are read one by one.

No id, time stamp or repeat sign may reach across a cut. The bytes are searched, since the tree of
the whole document would take many times their size.
"""

import re
from array import array

import numpy as np

from scorestyle.reading.draft import Matrix
from scorestyle.reading.xml_document import Cut
from scorestyle.score.limits import MAX_XML_DEPTH, MIB

#: Real scores are shorter, and are spared the search.
_MAX_UNCUT_BYTES = 16 * MIB
_PIECE_BYTES = 2 * MIB
_PLAIN_CONTAINERS = frozenset(
    {"meiCorpus", "mei", "music", "group", "body", "mdiv", "score", "section", "ending"}
)
_TAG = re.compile(rb"<!--.*?(?:-->|\Z)|<(/?)(\w[\w:.-]{0,99})([^<>]*)>", re.DOTALL)
_MEASURE_END = b"</measure>"
#: An id, or an attribute that points to ids. An ``expansion`` is not followed.
_NAMING = re.compile(
    rb"""(?::id|tid|did|plist|copyof|sameas)\s*=\s*["']([^"'<]*)|<expansion\b[^<>]*"""
)
#: What reaches into the bars around it, with their number if that may be more than two.
_REACHING = re.compile(
    rb"""["']\s*0*([1-9]\d{0,5})m\s*\+|<multiR[^<>]*num\s*=\s*["']\s*(\d{1,6})"""
    rb"|<(?:mRpt|halfmRpt|beatRpt|(?:tie|octave|tupletSpan)\s(?![^<>]*endid))"
)


def find_cuts(data: bytes) -> list[Cut]:
    """Return cuts between measures of one movement, a few megabytes apart where that can be."""
    if len(data) <= _MAX_UNCUT_BYTES:
        return []
    ends, paths = _measure_ends(data)
    if not any(paths):
        return []
    firsts, lasts = np.concatenate([_named_spans(data, ends), _counted_spans(data, ends)], axis=1)
    opened, closed = (np.bincount(bars, minlength=len(ends) + 1) for bars in (firsts, lasts))
    cuts: list[Cut] = []
    start = 0
    for end, path, crossing in zip(ends.tolist(), paths, np.cumsum(opened - closed), strict=False):
        if path and not crossing and end - start > _PIECE_BYTES:
            cuts.append((start := end, path))
    return cuts


def _measure_ends(data: bytes) -> tuple[Matrix, list[tuple[str, ...]]]:
    """Return where each measure ends, and the elements open there; none where no cut may be."""
    ends: list[int] = []
    paths: list[tuple[str, ...]] = []
    path: tuple[str, ...] = ()
    position = 0
    while (tag := _TAG.search(data, position)) and len(path) < MAX_XML_DEPTH:
        position = tag.end()
        is_closing, name, rest = tag.groups(b"")
        if name == b"measure":
            if not rest.endswith(b"/"):
                position = data.find(_MEASURE_END, position) + len(_MEASURE_END)
            if position < tag.end() or _ends_in_comment(data, tag.end(), position):
                break
            ends.append(position)
            paths.append(path if _PLAIN_CONTAINERS.issuperset(path) else ())
        elif name == b"parts" or b"copyof" in rest or b"sameas" in rest:
            break  # parts play together, and a copied section may lie anywhere
        elif is_closing:
            path = path[:-1]
            if name == b"score" and paths:
                paths[-1] = ()
        elif name and not rest.endswith(b"/"):
            path = (*path, name.decode())
    return np.array(ends, np.int64), [] if tag else paths


def _ends_in_comment(data: bytes, start: int, end: int) -> bool:
    return data.rfind(b"<!--", start, end) > data.rfind(b"-->", start, end)


def _named_spans(data: bytes, ends: Matrix) -> Matrix:
    """Return the first and last bars of the spans between the places that name one id."""
    found = array("q")
    for match in _NAMING.finditer(data):
        for name in (match[1] or b"").split():
            found.extend((hash(name.rpartition(b"#")[2]), match.start()))
    names, places = np.asarray(found).reshape(-1, 2).T
    order = names.argsort(kind="stable")
    repeated = np.flatnonzero(np.diff(names[order]) == 0)
    return ends.searchsorted(places[order[np.stack([repeated, repeated + 1])]])


def _counted_spans(data: bytes, ends: Matrix) -> Matrix:
    """Return the first and last bars that time stamps and repeat signs may reach."""
    found = [(match.start(), int(match[1] or match[2] or 2)) for match in _REACHING.finditer(data)]
    places, counts = np.array(found, np.int64).reshape(-1, 2).T
    bars = ends.searchsorted(places)
    return np.stack([bars - counts, bars + counts]).clip(0, len(ends))

"""The tandem interpretations that bear on the note table."""

import re
from functools import lru_cache
from typing import Any

from scorestyle.reading.kern.spines import SPINE_OPERATIONS

_METER = re.compile(r"\*M([0-9]{1,4}(?:\+[0-9]{1,4})*)/([0-9]{1,4})(?:%([0-9]{1,4}))?")
_KEY = re.compile(r"\*k\[([^\]]*)\]")
_NOTE = re.compile(r"[\[({]*[0-9]+\.*[a-gA-G]")
#: Each group is a sort of tag, which places or names a track.
_TAG = re.compile(
    r"\*(?:staff(?P<staff>[0-9]{1,4}(?:/[0-9]{1,4})*)"
    r"|part(?P<part>[0-9]{1,4})"
    r"|I[\":](?P<name>.+)"
    r"|IC(?P<family>[a-z]+)"
    r"|I(?P<code>[a-z]\w*)"
    r"|(?P<hand>[LR]H)$"
    r"|clef(?P<percussion>X))"
)
TAG_SORTS = frozenset(_TAG.groupindex)


@lru_cache(maxsize=1024)
def read_interpretation(cell: str) -> tuple[str, Any] | None:
    """Return the sort and the value of an interpretation, or None for one that changes nothing.

    A "meter" is a numerator and a denominator, a "key" a number of fifths, "data" a misplaced
    note, "spines" a change in them, "speed" one for playback, and any other sort a text.
    """
    if cell in SPINE_OPERATIONS or cell.startswith("**"):
        return "spines", cell
    if cell.startswith("*MM"):
        return "speed", cell
    if match := _METER.match(cell):
        beats = sum(map(int, match[1].split("+")))
        unit, wholes = int(match[2]), int(match[3] or 1)
        if unit == 0:  # breves or longs
            unit, wholes = 1, 2 ** len(match[2])
        return "meter", (beats * wholes, unit)
    if match := _KEY.match(cell):
        return "key", match[1].count("#") - match[1].count("-")
    if (match := _TAG.match(cell)) and match.lastgroup:
        return match.lastgroup, match[match.lastgroup]
    return ("data", cell) if _NOTE.match(cell) else None

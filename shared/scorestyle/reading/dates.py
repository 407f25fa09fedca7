"""The date of composition among a header's free fields."""

import re
from collections.abc import Mapping

#: In order of preference. Not "creationDate", which is the day on which the file was begun.
_NAMES = (
    *("composed", "datecomposed", "compositiondate", "dateofcomposition", "yearcomposed"),
    *("compositionyear", "yearofcomposition", "humdrumodt", "odt", "dctermscreated"),
)
_NOT_LETTERS = re.compile(r"[^a-z]")


def composition_date(fields: Mapping[str, str]) -> str:
    """Return the date as written, or nothing. MusicXML and MuseScore have no fixed field for it.

    >>> composition_date({"composed_start": "1838", "composed_end": "1839", "creationDate": "2019"})
    '1838-1839'
    """
    dates = {
        _NOT_LETTERS.sub("", name.lower()): text
        for name, text in fields.items()
        if any(map(str.isdecimal, text[:40]))
    }
    span = dict.fromkeys(filter(None, [dates.get("composedstart"), dates.get("composedend")]))
    return "-".join(span) or next((dates[name] for name in _NAMES if name in dates), "")

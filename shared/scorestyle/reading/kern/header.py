"""Humdrum's reference records, such as ``!!!COM: Bach, Johann Sebastian``."""

import html
import re

from scorestyle.score.tables import Header

_TAG = re.compile(r"</?(?:sup|sub|i|b|em|br)\s*/?>", re.IGNORECASE)


def read_kern_header(records: list[str], instruments: tuple[str, ...]) -> Header:
    """Return the header of a file's ``!!!`` lines. A repeated key keeps a line for each value."""
    values: dict[str, list[str]] = {}
    for record in records:
        key, colon, value = record[3:].partition(":")
        if "<" in value:
            value = _TAG.sub("", value)
        value = html.unescape(value).replace("\0", "").strip()
        if colon and value and not key.startswith("!"):
            values.setdefault(key.strip(), []).append(value)

    # COM2 is a second composer, OTL@EN a translated title and OTL@@DE the original one.
    first: dict[str, str] = {}
    for key in sorted(values, key=lambda key: "@" in key and "@@" not in key):
        first.setdefault(key.partition("@")[0].rstrip("0123456789").upper(), values[key][0])

    def first_of(*keys: str) -> str:
        return next((first[key] for key in keys if key in first), "")

    opus = " ".join(
        filter(None, [_numbered("Op.", first_of("OPS")), _numbered("No.", first_of("ONM"))])
    )
    return Header(
        title=first_of("OTL"),
        work_title=first_of("OPR"),
        catalogue=first_of("SCT") or (opus if "OPS" in first else ""),
        composer=first_of("COM", "COA"),
        rights=first_of("YEC", "YEM"),
        instruments=instruments,
        date=first_of("ODT"),
        fields={key: "\n".join(lines) for key, lines in values.items()},
    )


def _numbered(prefix: str, value: str) -> str:
    return f"{prefix} {value}" if value[:1].isdigit() else value

"""A MuseScore file's properties, and the title frame where they are blank."""

import html
import re

from scorestyle.reading.credits import first_given
from scorestyle.reading.xml_document import Node, select, text_of
from scorestyle.score.tables import Header

_ACCIDENTALS = {"accidentalFlat": "♭", "accidentalNatural": "♮", "accidentalSharp": "♯"}
_MARKUP = re.compile(r"<sym>(\w*)</sym>|<[^<>]*>")


def read_header(score: Node) -> Header:
    """Return the header of a ``Score`` element."""
    fields = {
        text_of(tag, "@name"): value for tag in select(score, "metaTag") if (value := text_of(tag))
    }
    printed: dict[str, str] = {}
    for text in select(score, "Staff[1]/Measure[1]/preceding-sibling::*/Text"):
        printed.setdefault(text_of(text, "style").lower(), _plain_text(text.child("text")))
    work_title = first_given([fields.get("workTitle")])
    return Header(
        title=first_given([fields.get("movementTitle"), work_title, printed.get("title")]),
        work_title=work_title,
        catalogue=first_given([fields.get("workNumber")]),
        composer=first_given([fields.get("composer"), printed.get("composer")]),
        rights=first_given([fields.get("copyright")]),
        instruments=tuple(map(_instrument, select(score, "Part"))),
        fields=fields,
    )


def _plain_text(text: Node) -> str:
    """Drop the formatting and the music symbols, but for accidentals."""
    marked_up = text.to_string("") if text else ""
    return html.unescape(_MARKUP.sub(lambda found: _ACCIDENTALS.get(found[1], ""), marked_up))


def _instrument(part: Node) -> str:
    printed = _plain_text(part.child("Instrument").child("longName"))
    paths = ("Instrument/trackName", "trackName", "Instrument/instrumentId")
    return first_given([printed, *(text_of(part, path) for path in paths)])

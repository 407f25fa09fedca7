"""A MuseScore file's properties, and the title frame where they are blank."""

import html
import re

from scorestyle.reading.credits import first_given
from scorestyle.reading.dates import composition_date
from scorestyle.reading.xml_document import Node, select, text_of
from scorestyle.score.tables import Header

_SYMBOLS = {
    **{"accidentalFlat": "♭", "accidentalNatural": "♮", "accidentalSharp": "♯"},
    **{"dynamicPiano": "p", "dynamicMezzo": "m", "dynamicForte": "f"},
    **{"dynamicRinforzando": "r", "dynamicSforzando": "s", "dynamicZ": "z"},
    # The notes of metronome marks, which version 2 names after Unicode.
    **{
        prefix + name: sign
        for prefix in ("met", "unicode")
        for name, sign in {
            "NoteWhole": "\U0001d15d",
            "NoteHalfUp": "\U0001d15e",
            "NoteQuarterUp": "♩",
            "Note8thUp": "♪",
            "Note16thUp": "\U0001d161",
            "AugmentationDot": ".",
        }.items()
    },
}
_MARKUP = re.compile(r"<sym>(\w*)</sym>|<[^<>]*>")


def read_musescore_header(score: Node) -> Header:
    """Return the header of a ``Score`` element."""
    fields = {
        text_of(tag, "@name"): value for tag in select(score, "metaTag") if (value := text_of(tag))
    }
    printed: dict[str, str] = {}
    for text in select(score, "Staff[1]/Measure[1]/preceding-sibling::*/Text"):
        printed.setdefault(text_of(text, "style").lower(), without_markup(text.child("text")))
    work_title = first_given([fields.get("workTitle")])
    return Header(
        title=first_given([fields.get("movementTitle"), work_title, printed.get("title")]),
        work_title=work_title,
        catalogue=first_given([fields.get("workNumber")]),
        composer=first_given([fields.get("composer"), printed.get("composer")]),
        rights=first_given([fields.get("copyright")]),
        instruments=tuple(map(_part_name, select(score, "Part"))),
        fields=fields,
        date=composition_date(fields),
    )


def without_markup(text: Node) -> str:
    """Drop the formatting and the music symbols, but for accidentals, dynamics and beats."""
    if not text.first_child():
        return text.child_value() or ""
    return html.unescape(_MARKUP.sub(lambda found: _SYMBOLS.get(found[1], ""), text.to_string("")))


def standard_instruments(score: Node) -> list[str]:
    """Return the standard name of each part's instrument, if it has one."""
    return [
        text_of(part, "Instrument/instrumentId") or text_of(part, "Instrument/@id")
        for part in select(score, "Part")
    ]


def _part_name(part: Node) -> str:
    printed = without_markup(part.child("Instrument").child("longName"))
    paths = ("Instrument/trackName", "trackName", "Instrument/instrumentId")
    return first_given([printed, *(text_of(part, path) for path in paths)])

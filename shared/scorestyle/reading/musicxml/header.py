"""A MusicXML score's header, and the text of its first page where the header is blank."""

from typing import NamedTuple

from scorestyle.reading.credits import first_given
from scorestyle.reading.dates import composition_date
from scorestyle.reading.xml_document import Node, select, text_of
from scorestyle.score.tables import Header

_FIELDS = (
    "work/* | movement-number | movement-title | identification/creator | identification/rights"
    " | identification/source | identification/encoding/software"
    " | identification/miscellaneous/miscellaneous-field"
)


class PartEntry(NamedTuple):
    """What the part list says of a part: its printed name, and its standard instrument."""

    name: str = ""
    instrument: str = ""


def read_part_list(root: Node) -> dict[str, PartEntry]:
    """Return the listed parts by id, in order."""
    entries = {}
    for part in select(root, "part-list/score-part"):
        names = (text_of(part, "part-name"), text_of(part, "score-instrument/instrument-name"))
        sound = text_of(part, "score-instrument/instrument-sound")
        entries[text_of(part, "@id")] = PartEntry(first_given(names), sound)
    return entries


def read_musicxml_header(root: Node, part_names: tuple[str, ...]) -> Header:
    """Return the header of a score with these parts."""
    values: dict[str, list[str]] = {}
    for element in select(root, _FIELDS):
        if value := text_of(element):
            role = text_of(element, "@type[parent::creator] | @name")
            values.setdefault(role.lower() or element.name, []).append(value)
    fields = {name: "; ".join(texts) for name, texts in values.items()}
    printed = _printed(root)
    work_title = first_given([fields.get("work-title")])
    composers = [fields.get("composer"), printed.get("composer"), fields.get("creator")]
    return Header(
        title=first_given([fields.get("movement-title"), work_title, printed.get("title")]),
        work_title=work_title,
        catalogue=first_given([fields.get("work-number")]),
        composer=first_given(composers),
        rights=first_given([fields.get("rights"), printed.get("rights")]),
        instruments=part_names,
        fields=fields,
        date=composition_date(fields),
    )


def _printed(root: Node) -> dict[str, str]:
    """Return the first page's credits by type.

    Where no type is given, the title is the largest centred text, and the composer is the
    highest text on the right in the upper half of the page.
    """
    printed: dict[str, str] = {}
    centred, right = [], []
    middle = _number(root, "defaults/page-layout/page-height") / 2
    for credit in select(root, "credit[credit-words][not(@page > 1)]"):
        words = select(credit, "credit-words")
        text = " ".join(map(text_of, words))
        side = text_of(words[0], "@halign") or text_of(words[0], "@justify")
        if kind := text_of(credit, "credit-type"):
            printed.setdefault(kind, text)
        elif (height := _number(words[0], "@default-y")) >= middle:
            if side == "center":
                centred.append((_number(words[0], "@font-size"), text))
            elif side == "right" and not text.isdecimal():
                right.append((height, text))
    for kind, candidates in (("title", centred), ("composer", right)):
        if candidates:
            printed.setdefault(kind, max(candidates, key=lambda candidate: candidate[0])[1])
    return printed


def _number(node: Node, path: str) -> float:
    try:
        return float(text_of(node, path))
    except ValueError:
        return 0.0

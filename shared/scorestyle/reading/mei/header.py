"""What an MEI document says about its work."""

from scorestyle.reading.credits import first_given
from scorestyle.reading.mei.tree import attribute, words
from scorestyle.reading.xml_document import Node, select
from scorestyle.score.tables import Header

_FILE = "fileDesc/titleStmt"
#: MEI 3 has ``workDesc`` for ``workList``, and a ``titleStmt`` in each work.
_WORK = "(workList | workDesc)/work"
_COMPOSER = "*[self::composer or @role='composer' or @role='Composer' or @role='cmp']"
_MAIN = "[not(@type) or @type='main' or @type='uniform']"
#: Where each field may stand in the head, the best place first.
_PATHS = {
    "title": (f"{_FILE}/title{_MAIN}", f"{_FILE}/title"),
    "work": (f"{_WORK}/title", f"{_WORK}/titleStmt/title"),
    "composer": (
        f"{_FILE}//{_COMPOSER}",
        f"{_WORK}//{_COMPOSER}",
        f"{_FILE}//*[self::creator or @role='creator']",
        f".//{_COMPOSER}",
    ),
    "lyricist": (".//lyricist", ".//*[@role='lyricist']"),
    "arranger": (f"{_FILE}//*[self::arranger or @role='arranger']",),
    "identifier": (f"{_WORK}/identifier[not(@type='URI' or @type='uri' or ptr or ref)]",),
    "useRestrict": ("fileDesc/pubStmt//useRestrict", "fileDesc/pubStmt/availability"),
}
_PRINTED = {
    "title": "(//pgHead)[1]//*[self::title or @type='title' or @label='title']",
    "composer": f"(//pgHead)[1]//{_COMPOSER}",
}
_NOT_NAME = ("date", "address", "identifier", "resp", "titlePart", "title")


def read_head(root: Node, part_names: list[str]) -> Header:
    """Return the header. The first page stands in for a blank head, and the head for labels."""
    head = root.child("meiHead")
    fields = {name: _first(head, *paths) for name, paths in _PATHS.items()} if head else {}
    for name, path in _PRINTED.items():
        fields[name] = fields.get(name) or _first(root, path)
    dates = select(head, f"{_WORK}//creation//date") if head else []
    fields["creation"] = first_given(map(_date, dates))
    players = select(head, f"{_WORK}[1]/perfMedium//perfRes") if head else []
    if len(players) == len(part_names) and not any(part_names):
        part_names = list(map(words, players))
    return Header(
        title=fields["title"] or fields.get("work", ""),
        work_title=fields.get("work", ""),
        catalogue=fields.get("identifier", ""),
        composer=fields["composer"],
        rights=fields.get("useRestrict", ""),
        instruments=tuple(part_names),
        fields={name: text for name, text in fields.items() if text},
        date=fields["creation"],
    )


def _first(parent: Node, *paths: str) -> str:
    return first_given(_text(element) for path in paths for element in select(parent, path))


def _text(element: Node) -> str:
    if element.name == "title":
        parts = [words(element, without=("titlePart", "title"))]
        parts += map(words, select(element, "titlePart | title"))
        return ": ".join(part.rstrip(" :") for part in parts if part)
    if element.name in ("useRestrict", "availability"):
        return words(element)
    return words(next(iter(select(element, "persName")), element), without=_NOT_NAME)


def _date(date: Node) -> str:
    """Return a date as ``1816-04``, as the range ``1883-1885``, or in the encoder's words."""
    ends = [attribute(date, name) for name in ("notbefore", "startdate", "notafter", "enddate")]
    years = dict.fromkeys(end[:4] for end in ends if end)
    return attribute(date, "isodate") or "-".join(years) or words(date)

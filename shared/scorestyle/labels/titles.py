"""What to call a score in lists."""

import re
from pathlib import PurePosixPath

from scorestyle.labels.names import fold
from scorestyle.score.tables import Header


def full_name(title: str | None, header: Header, movement: str, path: str) -> str:
    """Name a score by its work, movement and title, as far as each adds something.

    Examples
    --------
    >>> full_name("Adagio", Header(work_title="Sonata 8"), "2", "a.krn")
    'Sonata 8, 2. Adagio'
    >>> full_name("Sonata 8", Header(fields={"OMD": "Adagio"}), "2", "a.krn")
    'Sonata 8, 2. Adagio'
    >>> full_name(None, Header(), "", "bach/a.krn")
    'a.krn'
    """
    if not title:
        return PurePosixPath(path).name
    work, own = header.work_title, title
    if not work or fold(work) in fold(title):
        work, own = title, header.fields.get("OMD", "").partition("\n")[0] if movement else ""
    elif re.match(r"(?:\d+|[IVX]+)\b", title):  # it brings its own number
        movement = ""
    if own and fold(own) in fold(work):
        own = ""
    part = ". ".join(filter(None, [movement.rstrip("."), own]))
    return f"{work}, {'movement ' * part.isdigit()}{part}" if part else work

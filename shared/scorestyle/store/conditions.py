"""A selection of scores as SQL."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, Connection, func, or_, select

from scorestyle.errors import NotFoundError
from scorestyle.store.columns import MAX_ID
from scorestyle.store.schema.scores import entries, profiles
from scorestyle.store.selection import Selection


def selection_conditions(connection: Connection, selection: Selection) -> list[ColumnElement[bool]]:
    """Return the conditions on ``entries`` that the selected scores meet."""
    conditions: list[ColumnElement[bool]] = []
    if selection.corpora:
        conditions.append(entries.c.corpus.in_(selection.corpora))
    if selection.ids:
        conditions.append(entries.c.id.in_([i for i in selection.ids if 0 < i <= MAX_ID]))
    values = defaultdict(list)
    for name, value in selection.where:
        values[name].append(value)
    conditions += [_has_label(connection, name, values[name]) for name in values]
    columns = entries.c["title", "composer", "path"]
    for word in selection.text.split():
        conditions.append(or_(*(column.icontains(word, autoescape=True) for column in columns)))
    return conditions


def label_column(name: str) -> ColumnElement[str]:
    """Return any label, or a fact such as ``format``, as text of a row of ``entries``."""
    if name in ("corpus", "path", "title", "composer", "period"):
        return entries.c[name]
    if name == "work":
        return func.coalesce(entries.c.linked_work, entries.c.work)
    if name in ("format", "instrumentation"):
        described = profiles.alias()
        query = select(described.c[name]).where(described.c.sha256 == entries.c.sha256)
        return query.correlate(entries).scalar_subquery()
    return entries.c.other_labels[name].as_string()


def require_selection(connection: Connection, selection: Selection) -> None:
    """Refuse a selection that names what is not stored, or that chooses no score."""
    known = sorted(connection.scalars(select(entries.c.corpus).distinct()))
    for corpus in selection.corpora:
        if corpus not in known:
            stored = ", ".join(known) or "none"
            raise NotFoundError(f"there is no corpus {corpus!r}; stored: {stored}")
    query = select(entries.c.id).where(*selection_conditions(connection, selection)).limit(1)
    if selection and connection.scalar(query) is None:
        raise NotFoundError(f"no stored score matches {selection}")


def _has_label(connection: Connection, name: str, values: Sequence[str]) -> ColumnElement[bool]:
    column = label_column(name)
    keys = {value.casefold() for value in values}
    stored = connection.scalars(select(column).select_from(entries).distinct())
    matches = column.in_([value for value in stored if value and value.casefold() in keys])
    return or_(matches, column.is_(None)) if "" in keys else matches

"""A selection of scores as SQL."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Connection,
    Integer,
    bindparam,
    false,
    func,
    or_,
    select,
    union,
)

from scorestyle.errors import NotFoundError, UsageError
from scorestyle.labels.names import fold
from scorestyle.store.columns import MAX_ID, json_pairs, storable
from scorestyle.store.schema.scores import entries, profiles
from scorestyle.store.selection import Selection

#: What can be selected by, beside the user's own labels.
STANDARD_LABELS = ("corpus", "path", "title", "composer", "period", "work", "instrumentation")
MAX_SEARCH_WORDS = 50

_YEARS = re.compile(r"(\d{1,4})?\s*\.\.\s*(\d{1,4})?|(\d{1,4})\s*[-–]\s*(\d{4})|(\d{1,4})")
_WORD = re.compile(r'[^\s,.;:"“”]+')


def selection_conditions(connection: Connection, selection: Selection) -> list[ColumnElement[bool]]:
    """Return the conditions on ``entries`` that the selected scores meet."""
    conditions: list[ColumnElement[bool]] = []
    stored = corpus_names(connection) if selection.corpora or selection.text else []
    if selection.corpora:
        named = [name for typed in selection.corpora for name in _match_corpus(typed, stored)]
        conditions.append(entries.c.corpus.in_(named))
    if selection.ids:
        conditions.append(has_id(selection.ids))
    values = defaultdict(list)
    for name, value in selection.where:
        values[name].append(value)
    conditions += [_has_label(connection, name, values[name]) for name in values]
    for word in _search_words(selection.text):
        in_corpus = entries.c.corpus.in_([name for name in stored if word in fold(name)])
        conditions.append(entries.c.search_text.contains(word, autoescape=True) | in_corpus)
    return conditions


def has_id(ids: Iterable[int]) -> ColumnElement[bool]:
    """Return the condition that a score has one of these ids, however many there are."""
    valid = [int(i) for i in ids if 0 < i <= MAX_ID]
    return entries.c.id.in_(bindparam(None, valid, Integer, expanding=True, literal_execute=True))


def label_column(name: str) -> ColumnElement[str]:
    """Return any label, or the score's ``format``, as text of a row of ``entries``."""
    if name == "work":
        return func.coalesce(entries.c.linked_work, entries.c.work)
    if name in STANDARD_LABELS:
        return entries.c[name]
    if name == "format":
        described = profiles.alias()
        query = select(described.c.format).where(described.c.sha256 == entries.c.sha256)
        return func.coalesce(_further_label(name), query.correlate(entries).scalar_subquery())
    return _further_label(name)


def label_names(connection: Connection, *conditions: ColumnElement[bool]) -> list[str]:
    """Return the names of the further labels that any of these scores has."""
    pairs = json_pairs(entries.c.other_labels).table_valued("key", joins_implicitly=True)
    query = select(pairs.c.key).select_from(entries).where(*conditions).distinct()
    return sorted(connection.scalars(query))


def corpus_names(connection: Connection) -> list[str]:
    """Return the corpora that hold any score."""
    return sorted(connection.scalars(select(entries.c.corpus).distinct()))


def _match_corpus(typed: str, stored: Sequence[str]) -> list[str]:
    """Return the corpus of this name, or else the one that differs only in case or accents.

    Examples
    --------
    >>> _match_corpus("faure", ["Fauré", "Ravel"]), _match_corpus("a", ["A", "a"])
    (['Fauré'], ['a'])
    """
    alike = [name for name in stored if fold(name) == fold(typed)]
    return [typed] if typed in stored else alike if len(alike) == 1 else []


def require_selection(connection: Connection, selection: Selection, *, exact: bool = False) -> None:
    """Refuse a selection that names what is not stored, or that chooses no score.

    With ``exact``, a corpus must be spelt as it is stored.
    """
    stored = corpus_names(connection) if selection.corpora else []
    for corpus in selection.corpora:
        if not (corpus in stored if exact else _match_corpus(corpus, stored)):
            raise NotFoundError(
                f"there is no corpus {corpus!r}; stored: {', '.join(stored) or 'none'}"
            )
    if selection.ids:
        found = set(connection.scalars(select(entries.c.id).where(has_id(selection.ids))))
        if unknown := [str(i) for i in selection.ids if i not in found]:
            raise NotFoundError(f"there is no score {', '.join(unknown[:10])}")
    for name, _ in selection.where:
        if reason := why_unknown_label(connection, name):
            raise NotFoundError(reason)
    if selection and not _any_score(connection, selection_conditions(connection, selection)):
        raise NotFoundError(f"no stored score matches {selection}")


def why_unknown_label(connection: Connection, name: str) -> str | None:
    """Return a message that lists the labels, unless this one is standard or in use."""
    standard = {*STANDARD_LABELS, "format", "year"}
    if name in standard or _any_score(connection, [label_column(name).is_not(None)]):
        return None
    known = ", ".join(map(repr, sorted({*standard, *label_names(connection)})))
    return f"no score has the label {name!r}; there are: {known}"


def _further_label(name: str) -> ColumnElement[str]:
    if name.isascii() and name.isidentifier():
        return entries.c.other_labels[name].as_string()
    # SQLite's JSON paths do not match a name that JSON writes with escapes.
    pairs = json_pairs(entries.c.other_labels).table_valued("key", "value")
    value = select(pairs.c.value).where(pairs.c.key == storable(name))
    return value.correlate(entries).scalar_subquery()


def _any_score(connection: Connection, conditions: Sequence[ColumnElement[bool]]) -> bool:
    return connection.scalar(select(entries.c.id).where(*conditions).limit(1)) is not None


def _has_label(connection: Connection, name: str, values: Sequence[str]) -> ColumnElement[bool]:
    if name == "year":
        return or_(false(), *map(_in_years, values))
    from scorestyle.labels.spellings import label_key  # loads the table of composers

    column = label_column(name)
    keys = {label_key(name, value) for value in values}
    spellings: Any = select(column).select_from(entries).distinct()
    if name == "format":  # two scans are much quicker than a look-up for each score
        spellings = union(select(profiles.c.format), select(_further_label(name)))
    stored = connection.scalars(spellings)
    matches = column.in_([value for value in stored if value and label_key(name, value) in keys])
    return matches | column.is_(None) if "" in values else matches


def _in_years(text: str) -> ColumnElement[bool]:
    if not text:
        return entries.c.year.is_(None)
    if not (found := _YEARS.fullmatch(text)):
        raise UsageError(f"year={text}: give a year or a range, as in 1787, 1700..1750 or ..1600")
    first, last = found[1] or found[3] or found[5], found[2] or found[4] or found[5]
    return entries.c.year.between(int(first or 0), int(last or 9999))


def _search_words(text: str) -> set[str]:
    words = set(_WORD.findall(fold(text)) or text.split())
    if len(words) > MAX_SEARCH_WORDS:
        raise UsageError(f"a search may have at most {MAX_SEARCH_WORDS} words")
    return words

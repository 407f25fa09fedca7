"""Writing a corpus's scores: their places, and the labels that follow from what was given."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, fields
from typing import Any

from sqlalchemy import ColumnElement, Connection, bindparam, insert, select, update

from scorestyle.labels import resolve_labels
from scorestyle.labels.instrumentation import stated_instrumentation
from scorestyle.labels.names import fold
from scorestyle.labels.titles import full_name
from scorestyle.score.tables import Header
from scorestyle.store.columns import database_now
from scorestyle.store.database import chunks, serialize
from scorestyle.store.given_labels import GivenLabels
from scorestyle.store.schema.scores import entries, profiles

#: Header fields that number a movement: Humdrum's, MusicXML's and MuseScore's.
_MOVEMENT_FIELDS = ("OMV", "movement-number", "movementNumber")
#: Columns that change nothing that a reader of the library sees.
_BOOKKEEPING = {"origin", "label_provenance", "listed_at"}


@dataclass
class Entry:
    """A score of a corpus, as far as it is given; all its other columns follow from this."""

    corpus: str
    sha256: str
    origin: str | None
    source_name: str
    path: str
    added_at: float
    listed_at: float
    given: GivenLabels
    #: Of its content.
    header: dict[str, Any]
    inferred_instrumentation: str
    #: The row as it was loaded; None for a new entry.
    stored: Mapping[str, Any] | None = None

    @property
    def id(self) -> int:
        """The score's id, which it has once it is stored."""
        assert self.stored
        return self.stored["id"]


def lock_entries(connection: Connection) -> None:
    """Keep others from changing any corpus until this transaction ends."""
    serialize(connection, "entries")


def load_entries(connection: Connection, *conditions: ColumnElement[bool]) -> list[Entry]:
    """Return the entries that meet the conditions, to be changed and saved."""
    inferred = profiles.c.instrumentation.label("inferred_instrumentation")
    query = select(entries, profiles.c.header, inferred).join_from(entries, profiles)
    names = [field.name for field in fields(Entry) if field.name not in ("given", "stored")]
    return [
        Entry(
            **{name: row[name] for name in names},
            given=GivenLabels.from_json(row["given_labels"], row["label_provenance"]),
            stored=dict(row),
        )
        for row in connection.execute(query.where(*conditions)).mappings()
    ]


def load_by_hash(connection: Connection, corpus: str, hashes: Collection[str]) -> dict[str, Entry]:
    """Return the corpus's entries of these contents."""
    in_corpus = entries.c.corpus == corpus
    return {
        entry.sha256: entry
        for chunk in chunks(list(hashes))
        for entry in load_entries(connection, in_corpus, entries.c.sha256.in_(chunk))
    }


def save_entries(connection: Connection, changed: Iterable[Entry]) -> None:
    """Resolve the entries' labels anew, and write the columns that differ."""
    new, updates = [], defaultdict(list)
    for entry in changed:
        row = _row(entry)
        if entry.stored is None:
            new.append(row)
        elif names := tuple(name for name in row if row[name] != entry.stored[name]):
            updates[names].append({"entry": entry.id, **{name: row[name] for name in names}})
    if new:
        connection.execute(insert(entries).values(is_linked=False, changed_at=database_now()), new)
    for names, rows in updates.items():
        statement = update(entries).where(entries.c.id == bindparam("entry"))
        if set(names) - _BOOKKEEPING:
            statement = statement.values(changed_at=database_now())
        if {"sha256", "work", "given_labels"} & set(names):
            statement = statement.values(is_linked=False)
        connection.execute(statement, rows)


def fill_derived_columns(connection: Connection) -> None:
    """Resolve the labels of entries that a migration left without a name."""
    for ids in chunks(connection.scalars(select(entries.c.id).filter_by(name="")).all()):
        save_entries(connection, load_entries(connection, entries.c.id.in_(ids)))


def _row(entry: Entry) -> dict[str, Any]:
    header = Header(**{**entry.header, "instruments": tuple(entry.header["instruments"])})
    given = entry.given.values
    labels = resolve_labels(given, header, entry.path, entry.source_name)
    withdrawn = {name for name, value in given.items() if not value}
    if "composer" in withdrawn and "period" not in given:
        withdrawn.add("period")  # it followed from the composer
    standard = {
        name: None if name in withdrawn else getattr(labels, name)
        for name in ("title", "composer", "period", "work", "year")
    }
    others = {name: value for name, value in labels.others.items() if name not in withdrawn}
    told = Header() if "title" in given else header
    movement = others.get("movement") or next(
        filter(None, map(told.fields.get, _MOVEMENT_FIELDS)), ""
    )
    name = full_name(standard["title"], told, movement.partition("\n")[0], entry.path)
    instrumentation = stated_instrumentation(given) or entry.inferred_instrumentation
    searched = [name, entry.path, *standard.values(), header.catalogue, *others.values()]
    return {
        **{key: getattr(entry, key) for key in ("corpus", "sha256", "origin", "source_name")},
        **{key: getattr(entry, key) for key in ("path", "added_at", "listed_at")},
        **standard,
        "name": " ".join(name.split()),
        "instrumentation": instrumentation,
        "other_labels": others,
        "given_labels": given,
        "label_provenance": entry.given.to_json(),
        "label_note": "the user took it away" if "composer" in withdrawn else labels.note,
        "search_text": fold(" ".join(str(text) for text in [*searched, instrumentation] if text)),
    }

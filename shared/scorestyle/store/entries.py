"""Writing scores into a corpus."""

import hashlib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Row, insert, select, update

from scorestyle.labels import resolve_labels
from scorestyle.sources import default_corpus
from scorestyle.store.columns import database_now, storable
from scorestyle.store.database import serialize
from scorestyle.store.profiles import header_from_json
from scorestyle.store.schema.scores import entries, profiles

_CHANGED = {"is_linked": False, "changed_at": database_now()}

ENTRIES_WITH_HEADERS = select(entries, profiles.c.header).join_from(entries, profiles)


@dataclass(frozen=True)
class Arrival:
    """A readable file on its way into a corpus."""

    sha256: str
    origin: str | None
    path: str
    labels: Mapping[str, str]
    header: dict

    @property
    def source_name(self) -> str:
        """The readable part of the origin."""
        return (self.origin or "").partition(" ")[2]


def origin_of(source: str) -> str:
    """Return what identifies a source: a hash, since a URL may hold a secret, and its name."""
    return f"{hashlib.sha256(storable(source).encode()).hexdigest()[:16]} {default_corpus(source)}"


def lock_corpus(connection: Connection, corpus: str) -> None:
    """Keep others from changing the corpus until this transaction ends."""
    serialize(connection, f"corpus {corpus}")


def add_entries(connection: Connection, corpus: str, arrivals: Sequence[Arrival]) -> set[str]:
    """Store the contents that the corpus lacks and return their hashes; relabel the others."""
    lock_corpus(connection, corpus)
    by_hash = {arrival.sha256: arrival for arrival in reversed(arrivals)}
    for entry in entries_by_hash(connection, corpus, by_hash).values():
        arrival = by_hash.pop(entry.sha256)
        origin = entry.origin if entry.origin == arrival.origin else None
        relabel(connection, entry, {**entry.given_labels, **arrival.labels}, origin=origin)
    rows = [
        {
            "corpus": corpus,
            "sha256": arrival.sha256,
            "origin": arrival.origin,
            "source_name": arrival.source_name,
            **_label_columns(arrival.labels, arrival, arrival.path),
        }
        for arrival in reversed(by_hash.values())
    ]
    if rows:
        connection.execute(insert(entries).values(_CHANGED), rows)
    return set(by_hash)


def entries_by_hash(connection: Connection, corpus: str, hashes: Collection[str]) -> dict[str, Row]:
    """Return the corpus's entries of these contents, each with its ``header``."""
    query = ENTRIES_WITH_HEADERS.where(
        entries.c.corpus == corpus, entries.c.sha256.in_(list(hashes))
    )
    return {entry.sha256: entry for entry in connection.execute(query)}


def relabel(
    connection: Connection, entry: Row, given: Mapping[str, str], **others: str | None
) -> None:
    """Resolve an entry's labels anew, and write them and the other columns if any differ."""
    values = {**_label_columns(given, entry, others.get("path") or entry.path), **others}
    if any(getattr(entry, name) != value for name, value in values.items()):
        connection.execute(update(entries).filter_by(id=entry.id).values(**values, **_CHANGED))


def take_up_new_readings(connection: Connection, hashes: Collection[str]) -> None:
    """Bring the entries of contents that were read again up to date, in every corpus."""
    has_hash = entries.c.sha256.in_(list(hashes))
    for corpus in sorted(set(connection.scalars(select(entries.c.corpus).where(has_hash)))):
        lock_corpus(connection, corpus)
    for entry in connection.execute(ENTRIES_WITH_HEADERS.where(has_hash)).all():
        relabel(connection, entry, entry.given_labels)
    connection.execute(update(entries).where(has_hash).values(_CHANGED))


def _label_columns(given: Mapping[str, str], score: Arrival | Row, path: str) -> dict[str, object]:
    kept = {storable(name): storable(value) for name, value in given.items() if value}
    labels = resolve_labels(kept, header_from_json(score.header), path, score.source_name)
    return {
        "path": path,
        "title": labels.title,
        "composer": labels.composer,
        "period": labels.period,
        "work": labels.work,
        "other_labels": labels.others,
        "given_labels": kept,
        "label_note": labels.note,
    }

"""Recording which stored scores are the same piece, and giving those one work."""

from collections import defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, Row, bindparam, select, update

from scorestyle.learning.duplicates import find_duplicates, join_works
from scorestyle.store.database import Database, chunks, serialize, upsert
from scorestyle.store.entries import lock_corpus
from scorestyle.store.profiles import is_current, unpack_arrays
from scorestyle.store.schema.scores import duplicate_pairs, entries, profile_sketches, profiles


def link_duplicates(database: Database) -> None:
    """Seek duplicates among all stored scores, if any has changed since the last search."""
    with database.read() as connection:
        unlinked = connection.scalars(select(entries.c.id).filter_by(is_linked=False)).all()
        if not unlinked:
            return
        query = (
            select(profiles.c.sha256, profile_sketches.c.fingerprint)
            .join_from(profiles, profile_sketches)
            .where(is_current, profiles.c.sha256.in_(select(entries.c.sha256)))
        )
        hashes, fingerprints = [], []
        for sha256, fingerprint in connection.execute(query.execution_options(yield_per=1000)):
            hashes.append(sha256)
            fingerprints.append(unpack_arrays(fingerprint))
    pairs = [sorted((hashes[i], hashes[j])) for i, j in find_duplicates(fingerprints)]
    with database.write() as connection:
        serialize(connection, "linking")
        for corpus in sorted(connection.scalars(select(entries.c.corpus).distinct())):
            lock_corpus(connection, corpus)
        rows = [{"first": first, "second": second} for first, second in pairs]
        upsert(connection, duplicate_pairs, rows, replace=False)
        _share_works(connection)
        for ids in chunks(unlinked):
            connection.execute(update(entries).where(entries.c.id.in_(ids)).values(is_linked=True))


def _share_works(connection: Connection) -> None:
    given_work = entries.c.given_labels["work"].as_string().label("given_work")
    query = select(*entries.c["id", "sha256", "work", "linked_work"], given_work)
    rows = connection.execute(query).all()
    place = {row.sha256: index for index, row in enumerate(rows)}
    pairs = [
        (index, place[row.sha256]) for index, row in enumerate(rows) if index < place[row.sha256]
    ]
    for first, second in connection.execute(select(duplicate_pairs)):
        if first in place and second in place:
            pairs.append((place[first], place[second]))
    groups = defaultdict(list)
    for row, group in zip(rows, join_works([row.work or "" for row in rows], pairs), strict=True):
        groups[group].append(row)
    changes = []
    for members in groups.values():
        name = _group_name(members)
        for row in members:
            linked = None if row.given_work or row.work == name else name
            if linked != row.linked_work:
                changes.append({"entry": row.id, "name": linked})
    if changes:
        statement = update(entries).where(entries.c.id == bindparam("entry"))
        connection.execute(statement.values(linked_work=bindparam("name")), changes)


def _group_name(members: Sequence[Row]) -> str | None:
    """Prefer a given name to one from a header, and that to a made-up one."""
    names = [row.given_work for row in members if row.given_work]
    names = names or [row.work for row in members if row.work]
    if names or len(members) == 1:
        return min(names, default=None)
    return f"piece:{min(row.sha256 for row in members)[:12]}"

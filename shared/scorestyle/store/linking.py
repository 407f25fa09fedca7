"""Recording which stored scores are the same piece, and giving those one work."""

from collections import defaultdict
from collections.abc import Collection, Sequence

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, or_, select, update

from scorestyle.learning.duplicates import find_duplicates, join_works
from scorestyle.store.columns import database_now
from scorestyle.store.conditions import has_id
from scorestyle.store.database import Database, chunks, upsert
from scorestyle.store.entries import lock_entries
from scorestyle.store.profiles import load_group
from scorestyle.store.schema.scores import duplicate_pairs, entries
from scorestyle.store.selection import Selection

#: Beyond this many scores, regrouping all is quicker than seeking those that are connected.
_MAX_CONNECTED = 3000
_UNLINKED = select(*entries.c["id", "sha256", "changed_at"]).filter_by(is_linked=False)
_WORKS = select(
    *entries.c["id", "sha256", "work", "linked_work"],
    entries.c.given_labels["work"].as_string().label("given_work"),
)


def link_duplicates(database: Database) -> None:
    """Seek the duplicates of the scores that are new or have changed since the last search."""
    with database.snapshot() as connection:
        if not (unlinked := connection.execute(_UNLINKED).all()):
            return
        held = set(connection.scalars(select(entries.c.sha256)))
        found = dict(load_group(connection, "fingerprint", Selection()))
    hashes, changed = sorted(held.intersection(found)), {row.sha256 for row in unlinked}
    involving = [at for at, sha256 in enumerate(hashes) if sha256 in changed]
    pairs = find_duplicates([found[sha256] for sha256 in hashes], involving)
    with database.write() as connection:
        lock_entries(connection)
        scores = connection.execute(_WORKS).all()
        held = {row.sha256 for row in scores}
        rows = [{"first": hashes[first], "second": hashes[second]} for first, second in pairs]
        upsert(
            connection, duplicate_pairs, [r for r in rows if held >= {*r.values()}], replace=False
        )
        # A score that has changed again meanwhile is left to the next search.
        linked = has_id(row.id for row in set(unlinked).intersection(connection.execute(_UNLINKED)))
        connection.execute(update(entries).where(linked).values(is_linked=True))
        _regroup(connection, scores)


def unlink(connection: Connection, hashes: Collection[str]) -> None:
    """Forget the duplicates of these contents."""
    for chunk in chunks(list(hashes)):
        connection.execute(delete(duplicate_pairs).where(_involves(chunk)))


def connected_scores(connection: Connection, ids: Collection[int]) -> set[int]:
    """Return these scores, and at least all that share a content, a piece or a work with them."""
    return {row.id for row in _connected(connection, ids)}


def share_works(connection: Connection, ids: Collection[int]) -> None:
    """Give one work to each set of duplicates and movements that holds any of these scores."""
    if ids:
        _regroup(connection, _connected(connection, ids))


def _involves(hashes: Collection[str]) -> ColumnElement[bool]:
    return or_(*(column.in_(list(hashes)) for column in duplicate_pairs.c))


def _regroup(connection: Connection, rows: Sequence[Row]) -> None:
    """Give each group of these scores its work. No group may reach beyond them."""
    place = {row.sha256: at for at, row in enumerate(rows)}
    joined = [(at, place[row.sha256]) for at, row in enumerate(rows) if at != place[row.sha256]]
    pairs = connection.execute(select(duplicate_pairs))
    joined += [(place[a], place[b]) for a, b in pairs if a in place and b in place]
    groups = defaultdict(list)
    group_ids = join_works([row.work or "" for row in rows], joined).tolist()
    for row, group_id in zip(rows, group_ids, strict=True):
        groups[group_id].append(row)
    changes = []
    for members in groups.values():
        name = _group_name(members)
        for row in members:
            linked = None if row.given_work is not None or row.work == name else name
            if linked != row.linked_work:
                changes.append({"entry": row.id, "linked_work": linked})
    if changes:
        statement = update(entries).where(entries.c.id == bindparam("entry"))
        connection.execute(statement.values(changed_at=database_now()), changes)


def _connected(connection: Connection, ids: Collection[int]) -> Sequence[Row]:
    wanted, count = has_id(ids), len(ids)
    rows: Sequence[Row] = ()
    while count <= _MAX_CONNECTED:
        earlier, rows = rows, connection.execute(_WORKS.where(wanted)).all()
        if len(rows) == len(earlier):
            return rows
        hashes = {row.sha256 for row in rows}
        hashes.update(*connection.execute(select(duplicate_pairs).where(_involves(hashes))))
        works = {work for row in rows for work in (row.work, row.linked_work) if work}
        wanted = or_(
            entries.c.sha256.in_(hashes),
            entries.c.work.in_(works),
            entries.c.linked_work.in_(works),
        )
        count = max(len(rows), len(hashes), len(works))
    return connection.execute(_WORKS).all()


def _group_name(members: Sequence[Row]) -> str | None:
    """Prefer a given name to one from a header, and that to a made-up one."""
    names = [row.given_work for row in members if row.given_work]
    names = names or [row.work for row in members if row.work]
    if names or len(members) == 1:
        return min(names, default=None)
    return f"piece:{min(row.sha256 for row in members)[:12]}"

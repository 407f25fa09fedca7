"""Removing scores, with the bytes and features that nothing else needs."""

from collections.abc import Collection, Sequence

from sqlalchemy import Connection, Row, delete, select

from scorestyle.store.columns import database_now
from scorestyle.store.conditions import has_id
from scorestyle.store.database import chunks, upsert
from scorestyle.store.extracts import stored_layouts
from scorestyle.store.linking import unlink
from scorestyle.store.schema.jobs import job_items
from scorestyle.store.schema.scores import contents, entries, extract_states, profiles, removals

_WHOLE_CORPUS = ""


def delete_entries(connection: Connection, chosen: Sequence[Row], corpora: Collection[str]) -> None:
    """Delete entries, each with ``id``, ``corpus`` and ``sha256``, and remember that.

    ``corpora`` names those that go as a whole.
    """
    now = connection.scalar(select(database_now()))
    places = [(row.corpus, row.sha256) for row in chosen if row.corpus not in corpora]
    places += [(corpus, _WHOLE_CORPUS) for corpus in corpora]
    rows = [{"corpus": corpus, "sha256": sha256, "removed_at": now} for corpus, sha256 in places]
    connection.execute(delete(removals).where(removals.c.corpus.in_(corpora)))
    upsert(connection, removals, rows, replace=True)
    connection.execute(delete(entries).where(has_id(row.id for row in chosen)))
    purge_contents(connection, {row.sha256 for row in chosen})


def removed_since(
    connection: Connection, corpus: str, hashes: Collection[str], *, since: float, ever: bool
) -> set[str]:
    """Return the contents that were removed from the corpus after a time.

    With ``ever``, also those that were removed singly before it.
    """
    query = select(*removals.c["sha256", "removed_at"]).filter_by(corpus=corpus)
    rows = connection.execute(query.where(removals.c.sha256.in_([*hashes, _WHOLE_CORPUS])))
    removed_at = {row.sha256: row.removed_at for row in rows}
    if removed_at.pop(_WHOLE_CORPUS, since) > since:
        return set(hashes)
    return {sha256 for sha256, at in removed_at.items() if ever or at > since}


def purge_contents(connection: Connection, hashes: Collection[str]) -> None:
    """Delete the bytes and features of those contents that no corpus holds and no job awaits."""
    if not hashes:
        return
    awaited = select(job_items.c.sha256).where(job_items.c.state.in_(["pending", "failed"]))
    tables = [layout.table for layout in stored_layouts(connection).values()]
    for chunk in chunks(sorted(set(hashes) - set(connection.scalars(awaited))), 5000):
        held = connection.scalars(select(entries.c.sha256).where(entries.c.sha256.in_(chunk)))
        unused = list(set(chunk) - set(held))
        unlink(connection, unused)
        for table in (*tables, extract_states, profiles, contents):
            connection.execute(delete(table).where(table.c.sha256.in_(unused)))

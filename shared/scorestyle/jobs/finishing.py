"""A job's last step: what can be decided only once all its files are known."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import Connection, Row, delete, select, update

from scorestyle.jobs.claims import Claim, confirm
from scorestyle.jobs.records import end_job, update_job
from scorestyle.jobs.settling import recount
from scorestyle.store.database import Database
from scorestyle.store.entries import entries_by_hash, lock_corpus, relabel
from scorestyle.store.linking import link_duplicates
from scorestyle.store.schema.jobs import job_files, job_items
from scorestyle.store.schema.scores import duplicate_pairs, entries

_KEPT = ("stored", "duplicates")
_MAX_CONFLICTS_SHOWN = 20


def finish(database: Database, claim: Claim) -> None:
    """Reconcile the corpus with the job's listing, link duplicates, and end the job."""
    with database.write() as connection:
        job = confirm(connection, claim)
        if job.kind == "refresh":
            connection.execute(delete(duplicate_pairs))
        else:
            lock_corpus(connection, job.corpus)
            columns = job_items.c["id", "origin", "path", "sha256", "state", "reason"]
            query = select(*columns).filter_by(job_id=job.id).order_by(job_items.c.id)
            items = connection.execute(query.where(job_items.c.sha256.is_not(None))).all()
            notices = _settle_copies(connection, job, items) + _follow_changes(
                connection, job, items
            )
            update_job(connection, job.id, notices=list(dict.fromkeys(job.notices + notices)))
    link_duplicates(database)
    with database.write() as connection:
        job = confirm(connection, claim)
        _drop_what_no_retry_needs(connection, job.id)
        end_job(connection, job.id, "failed" if job.error else "done")


def _settle_copies(connection: Connection, job: Row, items: Sequence[Row]) -> list[str]:
    """Give identical files the outcome of the first, and it the labels that it lacks."""
    groups = defaultdict(list)
    for item in items:
        groups[item.sha256].append(item)
    conflicts = []
    for first, *copies in groups.values():
        if copies and first.state in _KEPT:
            conflicts += _merge_labels(connection, job.corpus, [first, *copies])
            continue
        for copy in (copy for copy in copies if copy.state == "duplicates"):
            outcome = {"state": first.state, "reason": first.reason}
            connection.execute(update(job_items).filter_by(id=copy.id).values(outcome))
            recount(connection, job.id, Counter({"duplicates": -1, first.state: 1}))
    return conflicts[:_MAX_CONFLICTS_SHOWN]


def _merge_labels(connection: Connection, corpus: str, copies: Sequence[Row]) -> list[str]:
    conflicts = []
    for entry in entries_by_hash(connection, corpus, [copies[0].sha256]).values():
        given: dict[str, str] = {}
        for copy in copies:
            labels = connection.execute(
                select(job_items.c.labels).filter_by(id=copy.id)
            ).scalar_one()
            for name, value in labels.items():
                if value and given.setdefault(name, value) != value:
                    conflicts.append(
                        f"{copy.path} is the same file as {copies[0].path}, so its {name} is "
                        f"{given[name]!r}, not {value!r}"
                    )
        origin = entry.origin if all(copy.origin == entry.origin for copy in copies) else None
        relabel(connection, entry, {**entry.given_labels, **given}, origin=origin)
    return conflicts


def _follow_changes(connection: Connection, job: Row, items: Sequence[Row]) -> list[str]:
    """Follow files that moved within their source, and replace those that were edited."""
    kept = [item for item in reversed(items) if item.origin and item.state in _KEPT]
    hash_at = {(item.origin, item.path): item.sha256 for item in kept}
    path_of = {(item.origin, item.sha256): item.path for item in kept}
    origins = select(job_items.c.origin).filter_by(job_id=job.id).distinct()
    query = select(*entries.c["origin", "path", "sha256"]).where(
        entries.c.corpus == job.corpus, entries.c.origin.in_(origins)
    )
    replaced = 0
    for origin, path, sha256 in connection.execute(query).all():
        now_here, now_at = hash_at.get((origin, path)), path_of.get((origin, sha256))
        if now_here == sha256 or not (now_here or now_at):
            continue
        found = entries_by_hash(connection, job.corpus, [sha256, now_here or sha256])
        old = found[sha256]
        if now_at:
            relabel(connection, old, old.given_labels, path=now_at)
        elif new := found.get(now_here or ""):
            relabel(connection, new, {**old.given_labels, **new.given_labels})
            connection.execute(delete(entries).filter_by(id=old.id))
            replaced += 1
    return (
        [f"edited files took the place of their earlier versions: {replaced}"] if replaced else []
    )


def _drop_what_no_retry_needs(connection: Connection, job_id: int) -> None:
    """Keep a daily crawl from filling the database. Listing again needs all items and files."""
    never_had = select(job_items.c.id).filter_by(job_id=job_id, sha256=None).limit(1)
    if connection.scalar(never_had) is None:
        settled = delete(job_items).filter_by(job_id=job_id).where(job_items.c.state != "failed")
        connection.execute(settled)
        connection.execute(delete(job_files).filter_by(job_id=job_id))

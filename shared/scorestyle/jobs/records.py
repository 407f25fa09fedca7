"""Submitting, looking up, cancelling and retrying jobs.

A job is ``queued``, then ``running``, and ends ``done``, ``failed`` or ``cancelled``. It fails
when a whole source or its training does; a bad file is only one of its failures.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import PurePath
from typing import NamedTuple

from sqlalchemy import Connection, Row, delete, func, insert, select, update

from scorestyle.errors import ConflictError, NotFoundError, UsageError
from scorestyle.labels.instrumentation import INSTRUMENTATIONS
from scorestyle.sources import canonical_source, default_corpus, is_remote, redact
from scorestyle.store.columns import MAX_ID, iso_time
from scorestyle.store.schema.jobs import ACTIVE_STATES, job_files, job_items, job_records

MAX_CORPUS_NAME = 200
#: The lease of a job or an item that nobody holds.
NO_LEASE = {"lease_owner": None, "lease_until": 0.0}


class Attachment(NamedTuple):
    """A file that travels with a job, since machines share no disk."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Job:
    """A row of the ``jobs`` view. The counts after ``found`` add up to it."""

    job: int
    kind: str  # ingest, train or refresh
    state: str
    corpus: str | None
    description: str
    found: int
    stored: int
    duplicates: int
    skipped: int  # of another instrumentation, or not reached before a cancellation
    failed: int
    pending: int
    listed: bool  # whether ``found`` is final
    error: str | None
    notices: list[str]
    created_at: str | None
    finished_at: str | None

    @property
    def is_active(self) -> bool:
        """Whether it has yet to end."""
        return self.state in ACTIVE_STATES


@dataclass(frozen=True)
class Failure:
    """A row of the ``failures`` view."""

    path: str
    reason: str


def submit_ingest(
    connection: Connection,
    sources: Sequence[str] = (),
    *,
    upload: Attachment | None = None,
    corpus: str | None = None,
    labels: Attachment | None = None,
    instrumentation: str | None = None,
    restricted: bool = False,
) -> int:
    """Queue the ingestion of sources or of an upload. Wake the workers after the commit.

    A ``restricted`` job reaches only the catalogue and the folders and hosts of the settings.
    """
    if upload:
        description, default = upload.name, PurePath(upload.name).stem or "uploads"
    else:
        description, default = ", ".join(map(redact, sources)), default_corpus(sources[0])
    request = {
        "sources": list(dict.fromkeys(map(canonical_source, sources))),
        "instrumentation": checked_instrumentation(instrumentation),
        "restricted": restricted,
        "has_local_files": not all(map(is_remote, sources)),
    }
    job_id = submit(
        connection,
        kind="ingest",
        lane="crawl" if sources and all(map(is_remote, sources)) else "local",
        corpus=checked_corpus(corpus or default[:MAX_CORPUS_NAME]),
        description=description[:500],
        request=request,
    )
    for role, file in {"upload": upload, "labels": labels}.items():
        if file:
            connection.execute(
                insert(job_files), {"job_id": job_id, "role": role, **file._asdict()}
            )
    return job_id


def submit(connection: Connection, **columns: object) -> int:
    """Queue a job of any kind, and return its id."""
    statement = insert(job_records).values(state="queued", created_at=datetime.now(UTC), **columns)
    return connection.execute(statement.returning(job_records.c.id)).scalar_one()


def checked_corpus(name: str) -> str:
    """Return a corpus name that can be stored."""
    if not 0 < len(name.strip()) <= MAX_CORPUS_NAME or not name.isprintable():
        raise UsageError(f"a corpus name has 1 to {MAX_CORPUS_NAME} printable characters")
    return name.strip()


def checked_instrumentation(name: str | None) -> str | None:
    """Return the known instrumentation that the name spells."""
    spelt = name and "-".join(name.lower().split())
    if spelt and spelt not in INSTRUMENTATIONS:
        raise UsageError(f"{name!r} is not one of: {', '.join(INSTRUMENTATIONS)}")
    return spelt or None


def get_job(connection: Connection, job_id: int) -> Job:
    """Return one job."""
    return _job(job_row(connection, job_id))


def job_row(connection: Connection, job_id: int, *, lock: bool = False) -> Row:
    """Return a job as stored. Whoever changes a job or its items locks it first."""
    query = select(job_records).filter_by(id=job_id)
    if lock:
        query = query.with_for_update(key_share=True)
    row = connection.execute(query).first() if 0 < job_id <= MAX_ID else None
    if row is None:
        raise NotFoundError(f"there is no job {job_id}")
    return row


def update_job(connection: Connection, job_id: int, **values: object) -> None:
    """Set columns of a job."""
    connection.execute(update(job_records).filter_by(id=job_id).values(values))


def end_job(connection: Connection, job_id: int, state: str, **values: object) -> None:
    """Put a job into a final state; whoever still works on it loses the right to write."""
    update_job(connection, job_id, state=state, finished_at=datetime.now(UTC), **NO_LEASE, **values)


def list_jobs(connection: Connection, *, limit: int | None = None, offset: int = 0) -> list[Job]:
    """Return jobs, newest first."""
    query = select(job_records).order_by(job_records.c.id.desc()).limit(limit).offset(offset)
    return [_job(row) for row in connection.execute(query)]


def count_jobs(connection: Connection) -> dict[str, int]:
    """Count the jobs in each state."""
    query = select(job_records.c.state, func.count()).group_by(job_records.c.state)
    return dict(connection.execute(query).all())


def list_failures(
    connection: Connection, job_id: int, *, limit: int | None = None, offset: int = 0
) -> list[Failure]:
    """Return a job's failures in the order of its sources."""
    query = select(job_items.c.path, job_items.c.reason).filter_by(job_id=job_id, state="failed")
    rows = connection.execute(query.order_by(job_items.c.id).limit(limit).offset(offset))
    return [Failure(*row) for row in rows]


def cancel_job(connection: Connection, job_id: int) -> Job:
    """Stop a job. What it has stored stays."""
    row = job_row(connection, job_id, lock=True)
    if row.state not in ACTIVE_STATES:
        raise ConflictError(f"job {job_id} is already {row.state}")
    end_job(connection, job_id, "cancelled")
    return get_job(connection, job_id)


def retry_job(connection: Connection, job_id: int) -> Job:
    """Queue again what failed or was not reached. Wake the workers after the commit."""
    row = job_row(connection, job_id, lock=True)
    if row.state in ACTIVE_STATES:
        raise ConflictError(f"job {job_id} is still {row.state}")
    if row.state == "done" and not row.failed:
        raise ConflictError(f"job {job_id} is done and has no failures")
    items = job_items.c
    never_had = delete(job_items).filter_by(job_id=job_id, sha256=None)
    list_again = connection.execute(never_had).rowcount > 0 or not row.listed
    unfinished = update(job_items).where(
        items.job_id == job_id, items.state.in_(["failed", "pending"])
    )
    fresh = {**NO_LEASE, "attempts": 0}
    pending = connection.execute(unfinished.values(state="pending", reason=None, **fresh)).rowcount
    update_job(
        connection,
        job_id,
        state="queued",
        listed=not list_again,
        pending=pending,
        failed=0,
        error=None,
        finished_at=None,
        **fresh,
    )
    return get_job(connection, job_id)


def _job(row: Row) -> Job:
    pending = row.pending if row.state in ACTIVE_STATES else 0
    return Job(
        job=row.id,
        kind=row.kind,
        state=row.state,
        corpus=row.corpus,
        description=row.description,
        found=row.stored + row.duplicates + row.skipped + row.failed + row.pending,
        stored=row.stored,
        duplicates=row.duplicates,
        skipped=row.skipped + row.pending - pending,
        failed=row.failed,
        pending=pending,
        listed=row.listed,
        error=row.error,
        notices=row.notices,
        created_at=iso_time(row.created_at),
        finished_at=iso_time(row.finished_at),
    )

"""The record of jobs.

A job is ``queued``, then ``running``, and ends ``done``, ``failed`` or ``cancelled``. It fails
when a whole source or its training does, or when files failed and none reached the corpus.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Connection, Row, delete, func, select, true, update

from scorestyle.errors import ConflictError, NotFoundError
from scorestyle.store.columns import MAX_ID, iso_time
from scorestyle.store.schema.jobs import ACTIVE_STATES, is_active, job_items, job_records, job_tasks


class Attachment(NamedTuple):
    """A file that travels with a job, since machines share no disk."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Job:
    """A job's state. The five counts after ``found`` add up to it."""

    job: int
    """The job's id."""
    kind: str
    """`ingest`, `refresh` (extracting stored scores again), `train` or `evaluate`."""
    state: str
    """`queued`, `running`, `done`, `failed` or `cancelled`."""
    corpus: str | None
    """The corpus that it fills or learns from."""
    description: str
    """Its sources, its uploaded files or its target."""
    found: int
    """Files found so far."""
    stored: int
    """Scores that are new in the corpus."""
    duplicates: int
    """Files that the corpus already had."""
    skipped: int
    """Files that are no scores, are for other instruments, or were not reached."""
    failed: int
    """Files that could not be fetched or read."""
    pending: int
    """Files yet to be read."""
    listed: bool
    """Whether `found` is final."""
    summary: str
    """The counts in words; empty for a training or an evaluation."""
    error: str | None
    """Why the job as a whole failed."""
    notices: list[str]
    """What else the user should know, such as unused label rows."""
    progress: float | None
    """How far a training or an evaluation has come, from 0 to 1."""
    result: dict[str, Any] | None
    """What a training or an evaluation gave. In the list over HTTP, its tables are left out."""
    created_at: str | None
    """When it was submitted, in ISO 8601."""
    finished_at: str | None
    """When it ended; null until then."""

    @property
    def is_active(self) -> bool:
        """Whether it has yet to end."""
        return self.state in ACTIVE_STATES


@dataclass(frozen=True)
class Omission:
    """A file that a job did not store."""

    path: str
    """Its path within its source."""
    reason: str
    """Why it failed or was skipped."""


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
    """Put a job into a final state. Its tasks that still run can write nothing more."""
    update_job(connection, job_id, state=state, finished_at=datetime.now(UTC), **values)
    connection.execute(delete(job_tasks).filter_by(job_id=job_id))


def add_to_counts(connection: Connection, job_id: int, changes: Mapping[str, int]) -> None:
    """Change a job's counts of files, which are named after the files' states."""
    if changes:
        counts = {state: job_records.c[state] + change for state, change in changes.items()}
        update_job(connection, job_id, **counts)


def list_jobs(
    connection: Connection, *, kind: str | None = None, limit: int | None = None, offset: int = 0
) -> list[Job]:
    """Return jobs, newest first."""
    query = select(job_records).where(_is_of(kind)).order_by(job_records.c.id.desc())
    return [_job(row) for row in connection.execute(query.limit(limit).offset(offset))]


def count_jobs(connection: Connection, kind: str | None = None) -> dict[str, int]:
    """Count the jobs in each state."""
    query = (
        select(job_records.c.state, func.count()).where(_is_of(kind)).group_by(job_records.c.state)
    )
    return dict(connection.execute(query).all())


def count_pending(connection: Connection) -> int:
    """Count the files that active jobs have yet to read."""
    return connection.scalar(select(func.sum(job_records.c.pending)).where(is_active)) or 0


def list_omissions(
    connection: Connection, job_id: int, state: str, *, limit: int | None = None, offset: int = 0
) -> list[Omission]:
    """Return a job's ``failed`` or ``skipped`` files in the order in which they were found."""
    query = select(job_items.c.path, job_items.c.reason).filter_by(job_id=job_id, state=state)
    rows = connection.execute(query.order_by(job_items.c.id).limit(limit).offset(offset))
    return [Omission(*row) for row in rows]


def count_omissions(connection: Connection, job_id: int, state: str) -> int:
    """Count the files that :func:`list_omissions` would give."""
    query = select(func.count()).select_from(job_items).filter_by(job_id=job_id, state=state)
    return connection.execute(query).scalar_one()


def cancel_job(connection: Connection, job_id: int) -> Job:
    """Stop a job. What it has stored stays."""
    row = job_row(connection, job_id, lock=True)
    if row.state not in ACTIVE_STATES:
        raise ConflictError(f"job {job_id} is already {row.state}")
    end_job(connection, job_id, "cancelled")
    return get_job(connection, job_id)


def _is_of(kind: str | None) -> ColumnElement[bool]:
    return job_records.c.kind == kind if kind else true()


def _job(row: Row) -> Job:
    stored = {name: getattr(row, name) for name in Job.__annotations__ if name in row._fields}
    found = row.stored + row.duplicates + row.skipped + row.failed + row.pending
    unreached = 0 if row.state in ACTIVE_STATES else row.pending
    others = {
        "already in the corpus": row.duplicates,
        "skipped": row.skipped,
        "failed": row.failed,
        "not reached" if unreached else "waiting": row.pending,
    }
    causes = ", ".join(f"{count:,} {what}" for what, count in others.items() if count)
    summary = f"{row.stored:,} stored of {found:,}: {causes}".removesuffix(": ")
    derived = {
        "job": row.id,
        "found": found,
        "skipped": row.skipped + unreached,
        "pending": row.pending - unreached,
        "summary": summary if row.kind in ("ingest", "refresh") else "",
        "created_at": iso_time(row.created_at),
        "finished_at": iso_time(row.finished_at),
    }
    return Job(**stored | derived)

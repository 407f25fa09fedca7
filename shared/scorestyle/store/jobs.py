"""The rows of jobs and of their files."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import ColumnElement, Connection, Row, bindparam, delete, func, select, true, update

from scorestyle.errors import NotFoundError
from scorestyle.store.columns import MAX_ID
from scorestyle.store.schema.jobs import is_active, job_items, job_records, job_tasks

_JOB = select(job_records).filter_by(id=bindparam("job"))
_LOCKED_JOB = _JOB.with_for_update(key_share=True)


@dataclass(frozen=True)
class Omission:
    """A file that a job did not store."""

    path: str
    """Its path within its source."""
    reason: str
    """Why it failed or was skipped."""


def job_row(connection: Connection, job_id: int, *, lock: bool = False) -> Row:
    """Return a job as stored. Whoever changes a job or its items locks it first."""
    query = _LOCKED_JOB if lock else _JOB
    row = connection.execute(query, {"job": job_id}).first() if 0 < job_id <= MAX_ID else None
    if row is None:
        raise NotFoundError(f"there is no job {job_id}")
    return row


def job_rows(
    connection: Connection, kind: str | None, limit: int | None, offset: int
) -> Sequence[Row]:
    """Return jobs as stored, newest first."""
    query = select(job_records).where(_is_of(kind)).order_by(job_records.c.id.desc())
    return connection.execute(query.limit(limit).offset(offset)).all()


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


def has_unfetched_files(connection: Connection, job_id: int) -> bool:
    """Tell whether a source or a file failed before its bytes were had."""
    query = select(job_items.c.id).filter_by(job_id=job_id, state="failed", sha256=None)
    return connection.scalar(query.limit(1)) is not None


def _is_of(kind: str | None) -> ColumnElement[bool]:
    return job_records.c.kind == kind if kind else true()

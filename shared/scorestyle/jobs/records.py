"""The record of jobs.

A job is ``queued``, then ``running``, and ends ``done``, ``failed`` or ``cancelled``. It fails
when a whole source or its training does, or when files failed and none reached the corpus.
"""

from dataclasses import dataclass
from typing import Any, NamedTuple

from sqlalchemy import Connection, Row

from scorestyle.errors import ConflictError
from scorestyle.store.columns import iso_time
from scorestyle.store.jobs import end_job, job_row, job_rows
from scorestyle.store.schema.jobs import ACTIVE_STATES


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


def get_job(connection: Connection, job_id: int) -> Job:
    """Return one job."""
    return _job(job_row(connection, job_id))


def list_jobs(
    connection: Connection, *, kind: str | None = None, limit: int | None = None, offset: int = 0
) -> list[Job]:
    """Return jobs, newest first."""
    return list(map(_job, job_rows(connection, kind, limit, offset)))


def cancel_job(connection: Connection, job_id: int) -> Job:
    """Stop a job. What it has stored stays."""
    row = job_row(connection, job_id, lock=True)
    if row.state not in ACTIVE_STATES:
        raise ConflictError(f"job {job_id} is already {row.state}")
    end_job(connection, job_id, "cancelled")
    return get_job(connection, job_id)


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

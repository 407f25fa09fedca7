"""Submitting and retrying jobs. With a broker, call ``send_tasks`` after the commit."""

from collections.abc import Mapping, Sequence
from datetime import UTC, datetime
from pathlib import PurePath
from typing import Any

from sqlalchemy import Connection, insert, update

from scorestyle.errors import ConflictError
from scorestyle.jobs.records import Attachment
from scorestyle.sources import canonical_source, default_corpus, is_remote, redact
from scorestyle.store.columns import database_now
from scorestyle.store.jobs import has_unfetched_files, job_row, update_job
from scorestyle.store.schema.jobs import ACTIVE_STATES, job_files, job_items, job_records
from scorestyle.store.tasks import EVALUATE, LIST_FILES, TRAIN, add_task
from scorestyle.workflows.checks import MAX_CORPUS_NAME, checked_corpus, checked_instrumentation

_FIRST_TASKS = {"ingest": LIST_FILES, "refresh": LIST_FILES, "train": TRAIN, "evaluate": EVALUATE}


def submit_job(
    connection: Connection,
    kind: str,
    *,
    description: str,
    request: Mapping[str, Any],
    corpus: str | None = None,
    schedule_key: str | None = None,
) -> int:
    """Record a job with its first task, and return the job's id.

    ``request`` is the JSON that its tasks read. The schedule marks its jobs with a
    ``schedule_key``, by which it sees what it has already queued.
    """
    statement = insert(job_records).values(
        kind=kind,
        state="queued",
        description=description[:500],
        request=request,
        corpus=corpus,
        schedule_key=schedule_key,
        created_at=datetime.now(UTC),
        asked_at=database_now(),
    )
    job_id = connection.execute(statement.returning(job_records.c.id)).scalar_one()
    add_task(connection, job_id, _FIRST_TASKS[kind])
    return job_id


def submit_ingest(
    connection: Connection,
    sources: Sequence[str] = (),
    *,
    upload: Attachment | None = None,
    corpus: str | None = None,
    labels: Attachment | None = None,
    instrumentation: str | None = None,
    restricted: bool = False,
    description: str | None = None,
    schedule_key: str | None = None,
) -> int:
    """Record the ingestion of sources or of an upload, and return the job's id.

    A ``restricted`` job reaches only the catalogue and the folders and hosts of the settings.
    """
    if upload:
        name, default = upload.name, PurePath(upload.name).stem or "uploads"
    else:
        name, default = ", ".join(map(redact, sources)), default_corpus(sources[0])
    job_id = submit_job(
        connection,
        "ingest",
        description=description or name,
        request={
            "sources": list(dict.fromkeys(map(canonical_source, sources))),
            "instrumentation": checked_instrumentation(instrumentation),
            "restricted": restricted,
            "has_local_files": not all(map(is_remote, sources)),
        },
        corpus=checked_corpus(corpus or default[:MAX_CORPUS_NAME]),
        schedule_key=schedule_key,
    )
    for role, file in {"upload": upload, "labels": labels}.items():
        if file:
            connection.execute(insert(job_files).values(job_id=job_id, role=role, **file._asdict()))
    return job_id


def retry_job(connection: Connection, job_id: int) -> int:
    """Queue again what failed or was not reached, and return the job's id."""
    job = job_row(connection, job_id, lock=True)
    if job.state in ACTIVE_STATES:
        raise ConflictError(f"job {job_id} is still {job.state}")
    if job.state == "done" and not job.failed:
        raise ConflictError(f"job {job_id} is done and has no failures")
    items = job_items.c
    unfinished = update(job_items).where(
        items.job_id == job_id, items.state.in_(["failed", "pending"]), items.sha256.is_not(None)
    )
    # A failed file keeps its reason for now, which tells the listing to fetch it afresh.
    pending = connection.execute(unfinished.values(state="pending", task_id=None)).rowcount
    update_job(
        connection,
        job_id,
        state="queued",
        listed=job.listed and not has_unfetched_files(connection, job_id),
        pending=pending,
        failed=job.failed + job.pending - pending,
        error=None,
        finished_at=None,
    )
    add_task(connection, job_id, _FIRST_TASKS[job.kind])
    return job_id

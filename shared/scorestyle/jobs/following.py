"""Submitting a job and waiting for its end, with local processes or Celery's workers."""

import time
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection

from scorestyle.errors import ConflictError, UnavailableError
from scorestyle.jobs.broker import any_worker_answers, send_tasks
from scorestyle.jobs.local import LocalRunner
from scorestyle.jobs.records import Job, cancel_job, get_job
from scorestyle.jobs.schedule import queue_refresh
from scorestyle.store.database import Database, OutageError
from scorestyle.store.jobs import job_row
from scorestyle.store.tasks import LIST_FILES, mark_sent, unsent_tasks


def follow_job(
    database: Database,
    submit: Callable[[Connection], int],
    *,
    readers: int = 0,
    may_fork: bool = False,
    detach: bool = False,
    on_progress: Callable[[Job], None] = lambda job: None,
    say: Callable[[str], None] = lambda message: None,
) -> Job:
    """Submit a job, and return it as it ends. An interrupt cancels it.

    Parameters
    ----------
    submit
        Records the job, or finds it, and returns its id.
    readers
        Without a broker, how many processes read. With 0, this process does.
    may_fork
        Whether an ingestion's readers may be forked: only if this is the one open database.
    detach
        With a broker, return as soon as the workers can do the rest.
    on_progress, say
        Receive the job's state several times a second, and messages on why it waits.
    """
    settings = database.settings
    with database.write() as connection:
        row = job_row(connection, submit(connection))
        # Workers elsewhere cannot see this machine's files, so those are listed here.
        is_local = settings.broker_url and row.request.get("has_local_files")
        ours = [task for task in unsent_tasks(connection, row.id) if task.name == LIST_FILES]
        ours = mark_sent(connection, ours) if is_local else []
    is_handed_over, began = False, time.monotonic()
    try:
        with LocalRunner(database, readers=readers, job_id=row.id) as runner:
            if may_fork and row.kind == "ingest" and not settings.broker_url:
                runner.fork_readers()
            for task in ours:
                runner.start(task)
            while True:
                try:
                    if settings.broker_url and runner.is_idle and not is_handed_over:
                        send_tasks(database)  # from here on, the workers send what follows
                        _say_if_no_worker(database, row.id, say)
                        is_handed_over = True
                    with database.read() as connection:
                        on_progress(job := get_job(connection, row.id))
                    if not job.is_active or (detach and is_handed_over):
                        return job
                    # Look often while the first batches, or the workers' end, may be near.
                    is_ending = is_handed_over and job.listed and job.pending < 100
                    pause = 0.04 if is_ending or time.monotonic() < began + 0.3 else 0.25
                    (runner.watch if settings.broker_url else runner.tick)(pause)
                except OutageError as error:
                    say(f"{error}; trying again")
                    time.sleep(2)
    except KeyboardInterrupt:
        with database.write() as connection:
            with suppress(ConflictError):  # it may just have ended
                cancel_job(connection, row.id)
            return get_job(connection, row.id)


def refresh_features(database: Database, *, readers: int = 0) -> Job | None:
    """Extract the stored scores' missing and outdated features; return the job, if one ran."""
    job_id = queue_refresh(database)
    return follow_job(database, lambda _: job_id, readers=readers) if job_id else None


def _say_if_no_worker(database: Database, job_id: int, say: Callable[[str], None]) -> None:
    try:
        if not any_worker_answers(database.settings):
            say(f"No worker is running; job {job_id} waits until you start `scorestyle worker`.")
    except UnavailableError as error:
        say(f"{error}; job {job_id} waits until it is back.")

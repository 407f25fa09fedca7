"""Following a job at the terminal."""

import signal
import subprocess
import sys
from collections.abc import Callable

from sqlalchemy import Connection

from scorestyle.jobs.records import Job, get_job
from scorestyle.jobs.schedule import queue_refresh
from scorestyle.settings import core_count
from scorestyle.store.database import Database, open_database
from scorestyle.store.jobs import list_omissions
from scorestyle_cli.output import progress_bar, say, show, show_json

_INTERRUPTED = 130
_FAILURES_SHOWN = 20


def run_job(
    database: Database,
    submit: Callable[[Connection], int],
    *,
    readers: int | None = None,
    detach: bool = False,
) -> Job:
    """Submit a job and return it as it ends, with a progress bar. Ctrl-C cancels it."""
    from scorestyle.jobs.following import follow_job  # most commands find nothing to run

    readers = readers or core_count()
    if detach and not database.settings.broker_url:
        with database.write() as connection:
            job = get_job(connection, submit(connection))
        _start_in_background(job.job, readers)
        return job
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with progress_bar("Reading") as move:
        job = follow_job(
            database,
            submit,
            readers=readers,
            may_fork=True,
            detach=detach,
            on_progress=lambda job: move(
                job.found - job.pending, job.found if job.listed else None
            ),
            say=say,
        )
    if job.state == "cancelled":
        say(f"Stopped. What was stored stays; `scorestyle jobs retry {job.job}` does the rest.")
    return job


def report_job(database: Database, job: Job, *, as_json: bool) -> None:
    """Print how a job went, and exit with its status."""
    with database.read() as connection:
        failures = list_omissions(connection, job.job, "failed", limit=_FAILURES_SHOWN)
    for failure in failures:
        say(f"error: {failure.path}: {failure.reason.removeprefix(f'{failure.path}: ')}")
    if job.failed > len(failures):
        say(f"{job.failed - len(failures)} more failed; see `scorestyle jobs show {job.job}`")
    if job.error and not any(failure.reason in job.error for failure in failures):
        say(f"error: {job.error}")
    for notice in job.notices:
        say(f"note: {notice}")
    if as_json:
        show_json(job)
    elif job.is_active:
        show(f"Job {job.job} is {job.state}; follow it with `scorestyle jobs show {job.job}`.")
    else:
        counts = ("found", "stored", "duplicates", "skipped", "failed")
        summary = ", ".join(f"{getattr(job, name):,} {name}" for name in counts)
        show(
            f"Job {job.job} {job.state}"
            + (f": {summary} (corpus {job.corpus})" if job.kind == "ingest" else "")
        )
    raise SystemExit(int(bool(job.failed or job.state in ("failed", "cancelled"))))


def current_database(database: Database | None = None) -> Database:
    """Open the database, first extracting any features that are missing or outdated."""
    database = database or open_database()
    if refresh := queue_refresh(database):
        say("Extracting the stored scores' missing and outdated features.")
        if run_job(database, lambda _: refresh).state == "cancelled":
            raise SystemExit(_INTERRUPTED)
    return database


def _start_in_background(job_id: int, readers: int) -> None:
    worker = ["-m", "scorestyle_worker", f"--job={job_id}", f"--concurrency={readers}"]
    subprocess.Popen(
        [sys.executable, "-P", *worker],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        # Either frees it from this terminal: the first on POSIX, the second on Windows.
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )

"""Seeing a job through, with local processes or Celery's workers."""

import signal
import subprocess
import time
from collections.abc import Callable

from sqlalchemy import Connection

from scorestyle.errors import ConflictError, UnavailableError
from scorestyle.jobs.broker import any_worker_answers, wake_workers
from scorestyle.jobs.claims import Claim, claim_step
from scorestyle.jobs.companion import WORKER_COMMAND
from scorestyle.jobs.local import LocalRunner
from scorestyle.jobs.records import Job, cancel_job, get_job, job_row, list_failures
from scorestyle.store.database import Database, open_database
from scorestyle_cli.options import CORES
from scorestyle_cli.output import progress_bar, say, show, show_json

_INTERRUPTED = 130
_POLL_SECONDS = 0.1
#: How long a job may stand still before we ask whether any worker is running.
_QUIET_SECONDS = 2
_FAILURES_SHOWN = 20


def run_job(
    database: Database,
    submit: Callable[[Connection], int],
    *,
    readers: int = CORES,
    detach: bool = False,
) -> Job:
    """Queue a job and return it as it ends. Ctrl-C cancels it."""
    settings = database.settings
    with database.write() as connection:
        job = job_row(connection, submit(connection))
        # Workers elsewhere cannot see this machine's files, so we list them ourselves.
        lists_here = settings.broker_url and job.request.get("has_local_files") and not job.listed
        claim = claim_step(connection, settings.lease_time, job.id) if lists_here else None
    if detach and not settings.broker_url:
        _start_in_background(job.id, readers)
    else:
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        try:
            _follow(database, job.id, claim, readers, detach)
        except KeyboardInterrupt:
            _cancel(database, job.id)
    with database.read() as connection:
        return get_job(connection, job.id)


def report_job(database: Database, job: Job, *, as_json: bool) -> None:
    """Print how a job went, and exit with its status."""
    with database.read() as connection:
        failures = list_failures(connection, job.job, limit=_FAILURES_SHOWN)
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
    """Open the database, first extracting again any features of an older version."""
    from scorestyle.jobs.upkeep import queue_refresh

    database = database or open_database()
    if refresh := queue_refresh(database):
        say("Extracting the stored scores again for this release's features.")
        if run_job(database, lambda _: refresh).state == "cancelled":
            raise SystemExit(_INTERRUPTED)
    return database


def refit_outdated_models() -> None:
    """Do the scheduler's work for models of an older feature version."""
    from scorestyle.store.models import published_models
    from scorestyle.workflows.train import Plan, train

    database = current_database()
    with database.read() as connection:
        published = published_models(connection).values()
    for model in (model for model in published if not model.is_usable):
        say(f"Fitting the {model.target} model again for this release's features.")
        train(database, Plan(model.target, model.corpus, model.recipe))


def _follow(
    database: Database, job_id: int, claim: Claim | None, readers: int, detach: bool
) -> None:
    broker_url = database.settings.broker_url
    wake_workers(database)
    last: Job | None = None
    ask_at: float | None = None
    with (
        LocalRunner(database, readers=readers, job_id=job_id) as runner,
        progress_bar("Reading") as move,
    ):
        if claim:
            runner.start_step(claim)
        while True:
            try:
                with database.read() as connection:
                    job = get_job(connection, job_id)
                move(job.found - job.pending, job.found if job.listed else None)
                if not job.is_active or (detach and (job.listed or not claim)):
                    break
                if not broker_url:
                    runner.tick(_POLL_SECONDS)
                    continue
                if job != last:
                    last, ask_at = job, time.monotonic() + _QUIET_SECONDS
                elif ask_at and time.monotonic() > ask_at:
                    ask_at = None
                    _say_if_no_worker(broker_url, job_id)
                runner.wait(_POLL_SECONDS)
            except UnavailableError as error:
                say(f"{error}; trying again")
                time.sleep(_QUIET_SECONDS)
    if detach and broker_url:
        wake_workers(database)
        _say_if_no_worker(broker_url, job_id)


def _say_if_no_worker(broker_url: str, job_id: int) -> None:
    try:
        if not any_worker_answers(broker_url):
            say(f"No worker is running; job {job_id} waits until you start `scorestyle worker`.")
    except UnavailableError as error:
        say(f"{error}; job {job_id} waits until it is back.")


def _cancel(database: Database, job_id: int) -> None:
    try:
        with database.write() as connection:
            cancel_job(connection, job_id)
        say(f"Stopped. What was stored stays; `scorestyle jobs retry {job_id}` does the rest.")
    except ConflictError:
        pass  # it ended at that very moment


def _start_in_background(job_id: int, readers: int) -> None:
    command = [*WORKER_COMMAND, f"--job={job_id}", f"--concurrency={readers}"]
    nowhere = subprocess.DEVNULL
    subprocess.Popen(command, stdin=nowhere, stdout=nowhere, stderr=nowhere, start_new_session=True)

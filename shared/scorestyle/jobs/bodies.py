"""Running a task by its id. Celery's workers and the local runner both come through here."""

import logging
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress

from sqlalchemy import Connection, delete, select

from scorestyle.errors import ScorestyleError
from scorestyle.jobs.batches import ingestion_of, listed_file, read_batch
from scorestyle.jobs.listing import list_files
from scorestyle.jobs.records import end_job, list_omissions
from scorestyle.jobs.runs import (
    EVALUATE,
    FINISH_JOB,
    LIST_FILES,
    READ_BATCH,
    TRAIN,
    Run,
    Superseded,
    start_run,
)
from scorestyle.jobs.submitting import has_unfetched_files
from scorestyle.store.database import Database, OutageError
from scorestyle.store.schema.jobs import job_files, job_items
from scorestyle.workflows.extract import conclude_extraction
from scorestyle.workflows.ingest import conclude_ingestion

#: A task that was started this often without ending fails its job.
MAX_ATTEMPTS = 12
_REASONS_NOTED, _PATHS_NOTED = 10, 5

logger = logging.getLogger(__name__)


def run_task(database: Database, job_id: int, task_id: int, *, is_retry: bool = False) -> None:
    """Run a task, unless that has been or is being done.

    An error fails the job. Only :class:`OutageError` is left to the caller, to try again.
    """
    if not (run := start_run(database, job_id, task_id, is_retry=is_retry)):
        return
    facts = {"job": job_id, "task": run.name}
    try:
        if run.attempt > MAX_ATTEMPTS:
            raise ScorestyleError(f"its process died {MAX_ATTEMPTS} times")
        _body(run.name)(run)
        logger.log(logging.DEBUG if run.name == READ_BATCH else logging.INFO, "done", extra=facts)
    except Superseded:
        logger.info("superseded", extra=facts)
    except OutageError:
        raise
    except Exception as error:
        message = str(error)
        if not isinstance(error, ScorestyleError):
            logger.exception("internal error", extra=facts)
            message = f"internal error: {type(error).__name__}: {error}"
        with suppress(Superseded), run.write() as connection:
            end_job(connection, job_id, "failed", error=message)
        logger.info("job failed", extra={**facts, "error": message})


def finish_job(run: Run) -> None:
    """Do what needs all of a job's files, and end the job."""
    job, notices = run.job, []
    if job.kind == "refresh":
        conclude_extraction(run.database)
    else:
        kept = select(job_items).filter_by(job_id=job.id).order_by(job_items.c.id)
        with run.database.read() as connection:
            rows = connection.execute(kept.where(job_items.c.state.in_(["stored", "duplicates"])))
            files = [listed_file(row._asdict()) for row in rows]
        notices = conclude_ingestion(run.database, ingestion_of(run), files)
    with run.write() as connection:
        error = job.error
        if job.failed and not (error or job.stored or job.duplicates):
            (first,) = list_omissions(connection, job.id, "failed", limit=1)
            error = f"no score could be stored; {first.path}: {first.reason}"
        notices = list(dict.fromkeys(job.notices + notices + _skip_notices(connection, job.id)))
        _drop_what_no_retry_needs(connection, run)
        end_job(connection, job.id, "failed" if error else "done", error=error, notices=notices)


def _body(name: str) -> Callable[[Run], None]:
    if name in (TRAIN, EVALUATE):
        from scorestyle.jobs import retraining  # readers are spared its imports

        return retraining.train_job if name == TRAIN else retraining.evaluate_job
    return {LIST_FILES: list_files, READ_BATCH: read_batch, FINISH_JOB: finish_job}[name]


def _skip_notices(connection: Connection, job_id: int) -> list[str]:
    """Say why files were skipped: a line for each of the commonest reasons."""
    by_reason = defaultdict(list)
    for file in list_omissions(connection, job_id, "skipped"):
        by_reason[file.reason].append(file.path)
    notices = []
    for reason, paths in sorted(by_reason.items(), key=lambda pair: -len(pair[1]))[:_REASONS_NOTED]:
        more = f" and {len(paths) - _PATHS_NOTED:,} more" * (len(paths) > _PATHS_NOTED)
        notices.append(f"skipped {', '.join(paths[:_PATHS_NOTED])}{more}: {reason}")
    return notices


def _drop_what_no_retry_needs(connection: Connection, run: Run) -> None:
    """Keep a daily crawl from filling the database."""
    if has_unfetched_files(connection, run.job_id):
        return  # a retry walks the sources again, and must know what it has had
    shown = ["failed"] if run.scheduled else ["failed", "skipped"]
    items = delete(job_items).filter_by(job_id=run.job_id)
    connection.execute(items.where(job_items.c.state.not_in(shown)))
    files = delete(job_files).filter_by(job_id=run.job_id)
    connection.execute(files.filter_by(role="upload") if run.job.failed else files)

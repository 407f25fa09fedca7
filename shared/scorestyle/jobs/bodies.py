"""Running a task by its id. Celery's workers and the local runner both come through here."""

import logging
from collections.abc import Callable
from contextlib import suppress

from scorestyle.errors import ScorestyleError
from scorestyle.jobs.batches import read_batch
from scorestyle.jobs.finishing import finish_job
from scorestyle.jobs.listing import list_files
from scorestyle.jobs.runs import Run, Superseded, start_run
from scorestyle.store.database import Database, OutageError
from scorestyle.store.jobs import end_job
from scorestyle.store.tasks import EVALUATE, READ_BATCH, TRAIN

#: A task that was started this often without ending fails its job.
MAX_ATTEMPTS = 12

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


def _body(name: str) -> Callable[[Run], None]:
    if name in (TRAIN, EVALUATE):
        from scorestyle.jobs import retraining  # readers are spared its imports

        return retraining.train_job if name == TRAIN else retraining.evaluate_job
    return {body.__name__: body for body in (list_files, read_batch, finish_job)}[name]

"""The Celery tasks. Messages carry only ids, and a second delivery changes nothing."""

from functools import cache, partial

from celery import Task, shared_task

from scorestyle.jobs import schedule
from scorestyle.jobs.bodies import run_task
from scorestyle.jobs.broker import send_tasks
from scorestyle.settings import load_settings
from scorestyle.store.database import Database, OutageError

settings = load_settings()

job_task = partial(
    shared_task,
    bind=True,
    acks_late=True,
    retry_on_worker_lost=True,
    default_retry_delay=0,
    autoretry_for=(OutageError,),
    retry_backoff=True,
    retry_backoff_max=8,
    max_retries=20,
)


@cache
def database() -> Database:
    """Return this process's database."""
    return Database(settings)


@job_task(name="scorestyle.list_files")
def list_files_task(self: Task, job_id: int, task_id: int) -> None:
    """Walk a job's sources, store their bytes, and send the batches."""
    _run(self, job_id, task_id)


# No soft limit: the handler of a reader's errors would swallow it, and C code ignores it.
@job_task(name="scorestyle.read_batch", time_limit=settings.file_time_limit)
def read_batch_task(self: Task, job_id: int, task_id: int) -> None:
    """Read up to 32 files, and store their features."""
    _run(self, job_id, task_id)


@job_task(name="scorestyle.finish_job")
def finish_job_task(self: Task, job_id: int, task_id: int) -> None:
    """Follow edited files, link duplicates, and end the job."""
    _run(self, job_id, task_id)


@job_task(name="scorestyle.train")
def train_task(self: Task, job_id: int, task_id: int) -> None:
    """Fit and store a model."""
    _run(self, job_id, task_id)


@job_task(name="scorestyle.evaluate")
def evaluate_task(self: Task, job_id: int, task_id: int) -> None:
    """Cross-validate a recipe."""
    _run(self, job_id, task_id)


@shared_task(name="scorestyle.queue_due_jobs", throws=(OutageError,))
def queue_due_jobs_task() -> None:
    """Queue the crawls, the extraction and the trainings that are due. Beat sends this."""
    schedule.queue_due_jobs(database())
    send_tasks(database())


def _run(task: Task, job_id: int, task_id: int) -> None:
    run_task(database(), job_id, task_id, is_retry=task.request.retries > 0)
    send_tasks(database())

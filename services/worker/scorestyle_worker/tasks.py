"""The Celery tasks. Messages carry only ids, and a second delivery changes nothing."""

from functools import cache, partial

from celery import Task, shared_task

from scorestyle.jobs import schedule
from scorestyle.jobs.bodies import run_task
from scorestyle.jobs.broker import send_tasks
from scorestyle.settings import load_settings
from scorestyle.store.database import Database, OutageError

settings = load_settings()


@cache
def database() -> Database:
    """Return this process's database."""
    return Database(settings)


def _run(task: Task, job_id: int, task_id: int) -> None:
    run_task(database(), job_id, task_id, is_retry=task.request.retries > 0)
    send_tasks(database())


_job_task = partial(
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
list_files = _job_task(name="scorestyle.list_files")(_run)
# No soft limit: the handler of a reader's errors would swallow it, and C code ignores it.
read_batch = _job_task(name="scorestyle.read_batch", time_limit=settings.file_time_limit)(_run)
finish_job = _job_task(name="scorestyle.finish_job")(_run)
train = _job_task(name="scorestyle.train")(_run)
evaluate = _job_task(name="scorestyle.evaluate")(_run)


@shared_task(name="scorestyle.queue_due_jobs", throws=(OutageError,))
def on_beat() -> None:
    """Queue the crawls, the extraction and the trainings that are due."""
    schedule.queue_due_jobs(database())
    send_tasks(database())

"""The Celery application, and sending tasks through it. Celery is imported only with a broker."""

import logging
from datetime import UTC, datetime
from functools import cache
from multiprocessing import get_start_method
from typing import TYPE_CHECKING

from scorestyle.errors import UnavailableError
from scorestyle.settings import Settings, core_count
from scorestyle.store.database import Database
from scorestyle.store.tasks import (
    EVALUATE,
    FINISH_JOB,
    LIST_FILES,
    LOWEST_PRIORITY,
    READ_BATCH,
    TRAIN,
    mark_sent,
    unsent_tasks,
)

if TYPE_CHECKING:
    from celery import Celery

QUEUE_DUE_JOBS = "queue_due_jobs"
#: The queue of each task. In Celery, both names begin with ``scorestyle.``.
QUEUES = {
    LIST_FILES: "list",
    READ_BATCH: "read",
    FINISH_JOB: "list",
    TRAIN: "train",
    EVALUATE: "train",
    QUEUE_DUE_JOBS: "schedule",
}

logger = logging.getLogger(__name__)


def celery_name(name: str) -> str:
    """Return what Celery calls a task or a queue of ours."""
    return f"scorestyle.{name}"


@cache
def celery_app(settings: Settings) -> "Celery":
    """Return the application that senders, workers and beat share."""
    from celery import Celery

    app = Celery("scorestyle", broker=settings.broker_url)
    app.conf.update(
        task_queues={queue: {"routing_key": queue} for queue in map(celery_name, QUEUES.values())},
        task_routes={celery_name(task): {"queue": celery_name(q)} for task, q in QUEUES.items()},
        task_default_queue=celery_name("list"),
        task_ignore_result=True,  # results are in the database
        task_publish_retry=False,  # the sweep sends again what did not arrive
        worker_concurrency=core_count(),
        worker_prefetch_multiplier=1,
        worker_enable_prefetch_count_reduction=False,
        worker_max_memory_per_child=450_000,  # KiB
        worker_lost_wait=1,
        worker_pool_start_method="spawn" if get_start_method() == "spawn" else "fork",
        worker_proc_alive_timeout=60,  # a spawned child has much to import
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        broker_transport_options={
            "socket_timeout": 5,
            "socket_connect_timeout": 5,
            "max_retries": 0,
            "priority_steps": list(range(LOWEST_PRIORITY + 1)),
        },
        beat_scheduler="celery.beat:Scheduler",  # needs no file; due times are in the database
        beat_schedule={
            QUEUE_DUE_JOBS: {
                "task": celery_name(QUEUE_DUE_JOBS),
                "schedule": settings.schedule_every,
                "last_run_at": datetime.fromtimestamp(0, UTC),  # so it is due at the start
                "options": {"expires": 60},
            }
        },
    )
    return app


def send_tasks(database: Database) -> None:
    """Send the recorded tasks that are not yet sent. Without a broker, local runners take them."""
    if not database.settings.broker_url:
        return
    from kombu.exceptions import OperationalError

    with database.write() as connection:
        unsent = unsent_tasks(connection)
        tasks = mark_sent(connection, unsent) if unsent else []
    app = celery_app(database.settings)
    try:
        for task in tasks:
            ids = {"job_id": task.job_id, "task_id": task.id}
            app.send_task(celery_name(task.name), kwargs=ids, priority=task.priority)
    except OperationalError as error:
        logger.warning("cannot reach the broker, so the work waits in the database: %s", error)


def check_broker(settings: Settings) -> None:
    """Raise unless Redis answers."""
    from kombu.exceptions import OperationalError

    try:
        with celery_app(settings).connection_for_write() as connection:
            connection.ensure_connection(max_retries=0)
    except OperationalError as error:
        raise UnavailableError(f"cannot reach the broker: {error}") from error


def any_worker_answers(settings: Settings) -> bool:
    """Ask whether a worker is running; waits two seconds if none is."""
    check_broker(settings)
    return bool(celery_app(settings).control.ping(timeout=2, limit=1))

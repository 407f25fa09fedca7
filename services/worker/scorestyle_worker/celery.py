"""The Celery application, with its tasks and its sweep."""

import logging

from celery import signals

from scorestyle.errors import ScorestyleError, UsageError
from scorestyle.jobs.broker import celery_app
from scorestyle.jobs.logs import configure_logging
from scorestyle.jobs.service import start_service
from scorestyle.workflows.extract import load_extractors
from scorestyle_worker.sweep import Sweep
from scorestyle_worker.tasks import settings

app = celery_app(settings)
app.conf.include = ["scorestyle_worker.celery"]  # what a spawned child imports
app.steps["consumer"].add(Sweep)


@signals.worker_init.connect
@signals.beat_init.connect
def _start(signal: object, **_: object) -> None:
    try:
        if not settings.broker_url:
            raise UsageError(
                "Celery needs SCORESTYLE_BROKER_URL; without it, use `scorestyle worker`"
            )
        start_service("worker" if signal is signals.worker_init else "scheduler")
        load_extractors()
    except ScorestyleError as error:  # Celery would log it and go on
        raise SystemExit(f"error: {error}") from None


@signals.setup_logging.connect
def _log_as_json(loglevel: int, **_: object) -> None:
    """Celery leaves logging alone when this signal has a receiver."""
    configure_logging("worker", settings)
    logging.getLogger("celery").setLevel(loglevel or logging.WARNING)


@signals.after_task_publish.connect(sender="scorestyle.queue_due_jobs")
def _show_beat_is_healthy(**_: object) -> None:
    if settings.heartbeat_file:
        settings.heartbeat_file.touch()

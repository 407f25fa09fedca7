"""Runs the scheduler. All its state is in the database, so any number may run at once."""

import logging

from scorestyle.jobs.broker import wake_workers
from scorestyle.jobs.companion import local_worker
from scorestyle.jobs.service import repeat_until_stopped, start_service
from scorestyle.jobs.subscriptions import queue_due_crawls
from scorestyle.jobs.upkeep import queue_refresh, queue_retraining
from scorestyle.store.database import Database

logger = logging.getLogger("scorestyle.scheduler")


def tick(database: Database) -> None:
    """Queue what is due, and announce all work that nobody holds."""
    with database.write() as connection:
        crawls = queue_due_crawls(connection)
    queue_refresh(database)
    for job_id in crawls + queue_retraining(database):
        logger.info("job queued", extra={"job": job_id})
    wake_workers(database)


def main() -> None:
    """Tick until stopped."""
    database = start_service("scheduler")
    settings = database.settings
    with local_worker(settings):
        repeat_until_stopped(lambda: tick(database), settings, pause=settings.tick_time)


if __name__ == "__main__":
    main()

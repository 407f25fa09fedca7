"""Runs the scheduler. All its state is in the database, so any number may run at once."""

from scorestyle.jobs.schedule import queue_due_jobs
from scorestyle.jobs.service import repeat_until_stopped, start_service, working_locally
from scorestyle.settings import core_count, load_settings
from scorestyle.store.database import Database


def main() -> None:
    """Be Celery's beat or, without a broker, queue the due jobs and run them."""
    if load_settings().broker_url:
        from celery.bin.celery import celery

        celery.main(["--app=scorestyle_worker", "--quiet", "beat"])
    database = Database(start_service("scheduler"))
    with working_locally(database, core_count()):
        repeat_until_stopped(lambda: queue_due_jobs(database), database.settings.schedule_every)


if __name__ == "__main__":
    main()

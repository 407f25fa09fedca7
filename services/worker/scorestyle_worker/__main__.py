"""Runs the worker: Celery's if there is a broker, else local processes."""

import argparse
from uuid import uuid4

from scorestyle.jobs.following import follow_job
from scorestyle.jobs.logs import configure_logging
from scorestyle.jobs.service import repeat_until_stopped, start_service, working_locally
from scorestyle.settings import core_count, load_settings
from scorestyle.store.database import Database


def main() -> None:
    """Work until stopped, or until the one job is over."""
    parser = argparse.ArgumentParser(prog="scorestyle_worker")
    parser.add_argument("--concurrency", type=int, default=core_count())
    parser.add_argument("--job", type=int, help="do only this job, with local processes")
    options = parser.parse_args()
    if (settings := load_settings()).broker_url:
        from scorestyle_worker.celery import app

        configure_logging("worker", settings)  # Celery warns before it sets up its logging
        # Workers on one machine need names of their own. Gossip and mingle only slow the start.
        node = [
            f"--hostname=scorestyle-{uuid4().hex[:8]}@%h",
            "--without-gossip",
            "--without-mingle",
        ]
        app.worker_main(["--quiet", "worker", f"--concurrency={options.concurrency}", *node])
        return
    database = Database(start_service("worker"))
    if options.job:
        follow_job(database, lambda _: options.job, readers=options.concurrency, may_fork=True)
        return
    with working_locally(database, options.concurrency):
        repeat_until_stopped(lambda: None, pause=60)


if __name__ == "__main__":
    main()

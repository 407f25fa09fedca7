"""Runs the worker. ``scorestyle worker`` starts this module."""

import argparse
import logging
import os
import socket
from uuid import uuid4

from scorestyle.jobs.broker import ADVANCE, EXTRACT, wake_workers
from scorestyle.jobs.claims import STEP_PROCESSES
from scorestyle.jobs.companion import start_companion, stop_when_input_ends
from scorestyle.jobs.local import LocalRunner
from scorestyle.jobs.records import get_job
from scorestyle.jobs.service import repeat_until_stopped, start_service
from scorestyle.store.database import Database

logger = logging.getLogger("scorestyle.worker")


def main() -> None:
    """Work until stopped, or until the one job is over."""
    parser = argparse.ArgumentParser(prog="scorestyle_worker")
    parser.add_argument("--concurrency", type=int, default=os.cpu_count() or 1)
    parser.add_argument("--job", type=int, help="do only this job, with local processes")
    parser.add_argument("--queue", help="be the Celery node of this queue")
    parser.add_argument("--companion", action="store_true", help="stop when input ends")
    options = parser.parse_args()
    database = start_service("worker")
    if options.companion:
        stop_when_input_ends()
    if not database.settings.broker_url:
        _work_locally(database, options.concurrency, options.job)
    elif options.queue:
        _run_node(database, database.settings.broker_url, options.queue, options.concurrency)
    else:
        _supervise_nodes(database, options.concurrency)


def _work_locally(database: Database, concurrency: int, job_id: int | None) -> None:
    def tick() -> None:
        runner.tick(0.2)
        if job_id:
            with database.read() as connection:
                if not get_job(connection, job_id).is_active:
                    raise SystemExit

    with LocalRunner(database, readers=concurrency, job_id=job_id) as runner:
        repeat_until_stopped(tick, database.settings, pause=0)


def _run_node(database: Database, broker_url: str, queue: str, concurrency: int) -> None:
    from scorestyle_worker.tasks import create_app

    name = f"{queue}-{uuid4().hex[:8]}@{socket.gethostname()}"
    options = [f"--queues={queue}", f"--concurrency={concurrency}", f"--hostname={name}"]
    alone = ["--without-gossip", "--without-mingle", "--without-heartbeat"]
    create_app(database, broker_url).worker_main(["--quiet", "worker", *options, *alone])


def _supervise_nodes(database: Database, concurrency: int) -> None:
    """Keep a node per queue running, so that no long step takes a reader's place."""
    arguments = [
        (f"--queue={EXTRACT}", f"--concurrency={concurrency}"),
        (f"--queue={ADVANCE}", f"--concurrency={STEP_PROCESSES}"),
    ]
    nodes = {node: start_companion(*node) for node in arguments}

    def tick() -> None:
        for node, process in nodes.items():
            if process.poll() is not None:
                logger.warning("starting a node again", extra={"status": process.returncode})
                nodes[node] = start_companion(*node)
        wake_workers(database)

    try:
        repeat_until_stopped(tick, database.settings, pause=database.settings.tick_time)
    finally:
        for process in nodes.values():
            process.terminate()
        for process in nodes.values():
            process.wait()


if __name__ == "__main__":
    main()

"""How soon work runs again after its process is killed: ``python -m benchmarks.recovery``."""

import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import psutil

from benchmarks.common import print_table
from tests.support.cluster import Cluster
from tests.support.corpus import write_folder
from tests.support.inline import submit
from tests.support.processes import wait_until
from tests.support.servers import Postgres, Redis


def seconds_to_recover(cluster: Cluster, kill: Callable[[], object]) -> str:
    """Kill whatever is reading a file that hangs, and time its next attempt."""
    attempts = "SELECT attempts FROM job_tasks WHERE name = 'read_batch' AND is_running"
    [(before,)] = cluster.wait_for_rows(attempts)
    time.sleep(2.5)  # a heartbeat has been given
    start = time.monotonic()
    kill()
    wait_until(lambda: cluster.rows(f"{attempts} AND attempts > {before}"))
    return f"{time.monotonic() - start:.1f}"


def trials(folder: Path, **urls: str) -> Iterator[str]:
    with Cluster(folder, faulty_reader=True, **urls) as cluster:
        submit(cluster.database, write_folder(folder / "source", {"a.krn": b"!!hang\n"}))
        worker = cluster.start("worker", "--concurrency", 1)
        children = psutil.Process(worker.process.pid).children
        yield seconds_to_recover(cluster, lambda: [child.kill() for child in children()])
        yield seconds_to_recover(cluster, lambda: (worker.kill(), worker.start()))


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Postgres() as postgres, Redis() as redis:
        urls = {"database_url": postgres.new_database(), "broker_url": redis.url}
        print_table(
            ["deployment", "a child is killed, s", "the worker is killed and restarted, s"],
            [
                ["Embedded", *trials(Path(folder, "embedded"))],
                ["Celery", *trials(Path(folder, "celery"), **urls)],
            ],
        )


if __name__ == "__main__":
    main()

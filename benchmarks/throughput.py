"""Where an ingestion spends processor time: ``python -m benchmarks.throughput``.

Processor time does not depend on what else the machine is doing; the wall time beside it does.
"""

import argparse
import tempfile
import time
from pathlib import Path

import psutil

from benchmarks.common import print_table
from benchmarks.variations import write_varied_corpus
from scorestyle.jobs.broker import any_worker_answers
from tests.support.cluster import Cluster
from tests.support.processes import wait_until
from tests.support.servers import Postgres, Redis


def cpu_seconds(*process_ids: int) -> float:
    """Add up the time of processes and all their descendants, living or ended."""
    total = 0.0
    for root in map(psutil.Process, process_ids):
        for process in [root, *root.children(recursive=True)]:
            total += sum(process.cpu_times()[:4])
    return total


def ingest(cluster: Cluster, source: Path, readers: int) -> tuple[float, float, float]:
    """Return the wall time, and the processor time of the command itself and of its children."""
    start = time.monotonic()
    command = psutil.Process(cluster.start("ingest", source, "-j", readers).process.pid)
    wait_until(lambda: command.status() == psutil.STATUS_ZOMBIE, 3600)
    times = command.cpu_times()
    assert cluster.job(1)["state"] == "done"
    return time.monotonic() - start, sum(times[:2]), sum(times[2:4])


def rows(source: Path, folder: Path):
    with Cluster(folder / "embedded") as cluster:
        cluster.run("migrate")
        wall, command, readers = ingest(cluster, source, 1)
        yield "embedded, one reader", wall, command, readers, 0.0
    for count in (1, 2):
        with Postgres(durable=True) as postgres, Redis() as redis:
            urls = {"database_url": postgres.new_database(), "broker_url": redis.url}
            with Cluster(folder / str(count), **urls) as cluster:
                cluster.run("migrate")
                workers = [cluster.start("worker", "--concurrency", 1) for _ in range(count)]
                wait_until(lambda: any_worker_answers(cluster.database.settings))
                time.sleep(3)  # the other worker is still starting
                groups = [w.process.pid for w in workers], [postgres.process.pid, redis.process.pid]
                before = [cpu_seconds(*group) for group in groups]
                wall, command, _ = ingest(cluster, source, 1)
                used = [
                    cpu_seconds(*group) - was for group, was in zip(groups, before, strict=True)
                ]
                yield f"Celery, {count} × one reader", wall, command, *used


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=int, default=2000)
    with tempfile.TemporaryDirectory() as folder:
        source = write_varied_corpus(Path(folder, "scores.zip"), parser.parse_args().scores)
        print_table(
            ["deployment", "wall s", "command CPU s", "readers CPU s", "Postgres and Redis CPU s"],
            ([name, *(f"{s:.1f}" for s in times)] for name, *times in rows(source, Path(folder))),
        )


if __name__ == "__main__":
    main()

"""Where a whole ``ingest`` spends its time: ``python -m benchmarks.throughput [SOURCE]``.

Processor time depends little on what else the machine is doing; the wall time beside it does.
"""

import argparse
import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.common import corpus_zip, print_table
from scorestyle.jobs.broker import any_worker_answers
from tests.support.cluster import Cluster
from tests.support.inline import run_next, submit
from tests.support.processes import COMMAND, wait_until
from tests.support.servers import Postgres, Redis

PARTS = ("embedded", "celery", "listing")


def cpu_seconds(*process_ids: int) -> float:
    """Add up the time of processes and all their descendants, living or ended."""
    total = 0.0
    for root in map(psutil.Process, process_ids):
        for process in [root, *root.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                total += sum(process.cpu_times()[:4])
    return total


def ingest(cluster: Cluster, *arguments: object) -> tuple[float, float]:
    """Return the command's wall time, and its processor time with that of its children."""
    before = os.times()
    subprocess.run([COMMAND, "ingest", *map(str, arguments)], env=cluster.env, capture_output=True)
    after = os.times()
    assert cluster.job(1)["state"] == "done"  # although a few files may have failed
    return after.elapsed - before.elapsed, sum(after[2:4]) - sum(before[2:4])


def embedded(source: Path, folder: Path) -> Iterator[tuple]:
    for readers in (1, 2):
        with Cluster(folder / f"embedded-{readers}") as cluster:
            cluster.database.ensure_schema()
            yield f"Embedded, `--jobs {readers}`", *ingest(cluster, source, "--jobs", readers), 0, 0


def celery(source: Path, folder: Path) -> Iterator[tuple]:
    for count in (1, 2):
        with Postgres(durable=True) as postgres, Redis() as redis:
            urls = {"database_url": postgres.new_database(), "broker_url": redis.url}
            with Cluster(folder / f"celery-{count}", **urls) as cluster:
                cluster.database.ensure_schema()
                workers = [cluster.start("worker", "--concurrency", 1) for _ in range(count)]
                wait_until(lambda: any_worker_answers(cluster.database.settings))
                time.sleep(3)  # the other worker is still starting
                groups = [w.process.pid for w in workers], [postgres.process.pid, redis.process.pid]
                before = [cpu_seconds(*group) for group in groups]
                times = ingest(cluster, source)
                used = [cpu_seconds(*g) - was for g, was in zip(groups, before, strict=True)]
                yield f"Celery, {count} × one reader", *times, *used


def listing(source: Path, folder: Path) -> str:
    """Run the first task alone, on Postgres."""
    with (
        Postgres(durable=True) as postgres,
        Cluster(folder / "listing", database_url=postgres.new_database()) as cluster,
    ):
        job_id = submit(cluster.database, source)
        clocks = {
            "wall": time.perf_counter,
            "CPU in the walking thread": time.thread_time,
            "CPU in all threads": time.process_time,
            "CPU in Postgres": lambda: cpu_seconds(postgres.process.pid),
        }
        before = {name: clock() for name, clock in clocks.items()}
        run_next(cluster.database)
        seconds = {name: clock() - before[name] for name, clock in clocks.items()}
        files = cluster.job(job_id)["found"]
    times = ", ".join(f"{1000 * s / files:.2f} ms {name}" for name, s in seconds.items())
    return f"Listing {files:,} files, for each: {times}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, nargs="?", default=corpus_zip("panorama"))
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        if "listing" in options.parts:
            print(listing(options.source, Path(folder)), flush=True)
        runs = [run for run in (embedded, celery) if run.__name__ in options.parts]
        rows = (row for run in runs for row in run(options.source, Path(folder)))
        print_table(
            ["deployment", "wall s", "command CPU s", "workers CPU s", "Postgres and Redis CPU s"],
            ([name, *(f"{s:.1f}" for s in times)] for name, *times in rows),
        )


if __name__ == "__main__":
    main()

"""A large job under random faults must lose and double nothing: ``python -m benchmarks.soak``."""

import argparse
import hashlib
import random
import tempfile
import time
import zipfile
from collections import Counter
from contextlib import suppress
from pathlib import Path

import psutil

from benchmarks.common import print_table
from benchmarks.variations import write_varied_corpus
from tests.support.cluster import Cluster
from tests.support.processes import Service
from tests.support.servers import Postgres, Redis


def faults(cluster: Cluster, postgres: Postgres, redis: Redis, chance: random.Random) -> dict:
    """Start the services, and return the ways to disturb them."""
    workers = [cluster.start("worker", "--concurrency", 1) for _ in range(2)]
    scheduler = cluster.start("scheduler")

    def restart(service: Service) -> None:
        service.kill()
        service.start()

    def kill_busiest_process() -> None:
        with suppress(psutil.NoSuchProcess, ValueError):
            children = psutil.Process(chance.choice(workers).process.pid).children(recursive=True)
            max(children, key=lambda child: child.cpu_times().user).kill()

    def restart_redis() -> None:
        redis.stop()
        redis.start()

    def crash_postgres() -> None:
        postgres.stop(crash=True)
        postgres.start()

    return {
        "worker killed": lambda: restart(chance.choice(workers)),
        "worker's process killed": kill_busiest_process,
        "scheduler killed": lambda: restart(scheduler),
        "Redis restarted empty": restart_redis,
        "Postgres crashed": crash_postgres,
        "messages doubled": cluster.double_messages,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scores", type=int, default=25_000)
    parser.add_argument("--faults", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    chance, struck = random.Random(options.seed), Counter()
    with (
        tempfile.TemporaryDirectory() as folder,
        Postgres(durable=True) as postgres,
        Redis() as redis,
    ):
        source = write_varied_corpus(Path(folder, "soak.zip"), options.scores)
        with zipfile.ZipFile(source) as archive:
            names = [name for name in archive.namelist() if name != "labels.csv"]
            expected = {hashlib.sha256(archive.read(name)).hexdigest() for name in names}
        urls = {"database_url": postgres.new_database(), "broker_url": redis.url}
        with Cluster(folder, retrain_every="1w", **urls) as cluster:
            ways = faults(cluster, postgres, redis, chance)
            cluster.wait_for_rows("SELECT name FROM turns")  # the scheduler found nothing to train
            cluster.run("sources", "add", source)
            cluster.wait_for_rows("SELECT id FROM jobs")
            start = time.monotonic()
            # Faults are spread by progress, so that all of them strike in mid-job.
            marks = sorted(
                chance.randrange(options.scores * 97 // 100) for _ in range(options.faults)
            )
            for mark in marks:
                job = cluster.wait_for_job(
                    1, lambda job, mark=mark: job["stored"] >= mark or job["finished_at"], 600
                )
                if not job["finished_at"]:
                    struck[name := chance.choice(list(ways))] += 1
                    ways[name]()
            job = cluster.wait_for_job(1, seconds=900)
            stored = [
                row[0]
                for row in cluster.rows("SELECT sha256 FROM scores JOIN features ON score_id = id")
            ]
    lost, doubled = len(expected - set(stored)), len(stored) - len(set(stored))
    counts = {name: job[name] for name in ("state", "found", "stored", "duplicates", "failed")}
    results = {**struck, "faults": struck.total(), **counts, "lost": lost, "doubled": doubled}
    print_table(
        ["what", "measured"], [*results.items(), ("seconds", round(time.monotonic() - start))]
    )
    raise SystemExit(
        bool(lost or doubled or (job["found"], job["stored"]) != (len(names), len(expected)))
    )


if __name__ == "__main__":
    main()

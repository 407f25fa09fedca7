"""Faults in mid-job on Postgres, Redis and Celery. Each must end as an undisturbed run does."""

import psutil
import pytest

from tests.support.cluster import Cluster, counts
from tests.support.corpus import corpus_files, kern_piece, write_folder
from tests.support.inline import ingest
from tests.support.processes import wait_until
from tests.support.servers import Postgres


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    files = corpus_files(40, chords=30) | {
        "bad.krn": b"?",
        "copy.krn": kern_piece("chorale", 0, 30),
    }
    return write_folder(tmp_path_factory.mktemp("faults") / "source", files)


@pytest.fixture(scope="module")
def undisturbed(source, tmp_path_factory):
    with Cluster(tmp_path_factory.mktemp("undisturbed")) as cluster:
        job = counts(vars(ingest(cluster.database, source)))
        assert (job["stored"], job["duplicates"], job["failed"]) == (120, 1, 1)
        return job, cluster.contents()


@pytest.fixture(scope="module")
def server():
    with Postgres() as postgres:
        yield postgres


@pytest.fixture
def cluster(request, tmp_path, server, redis_server):
    limit = getattr(request, "param", 120)
    urls = {"database_url": server.new_database(), "broker_url": redis_server.url}
    with Cluster(
        tmp_path, faulty_reader=True, lease_time=2, file_time_limit=limit, **urls
    ) as cluster:
        cluster.worker = cluster.start("worker", "--concurrency", 2)
        yield cluster


@pytest.fixture
def mid_job(cluster, source, undisturbed):
    """Give a test a job that is under way, and then check how it ends."""
    cluster.scheduler = cluster.start("scheduler")
    cluster.run("sources", "add", source)
    wait_until(lambda: cluster.rows("SELECT id FROM scores"))
    assert cluster.job(1)["state"] == "running"
    yield cluster
    assert (counts(cluster.wait_for_job(1)), cluster.contents()) == undisturbed
    assert cluster.rows("SELECT id FROM jobs WHERE kind = 'ingest'") == [(1,)]


def test_a_worker_is_killed(mid_job):
    mid_job.worker.kill()
    assert mid_job.job(1)["pending"]
    mid_job.worker.start()


def test_a_worker_s_processes_are_killed_under_it(mid_job):
    for process in psutil.Process(mid_job.worker.process.pid).children(recursive=True):
        process.kill()


def test_redis_restarts_empty(mid_job, redis_server):
    redis_server.stop()
    redis_server.start()


def test_postgres_restarts(mid_job, server):
    server.stop(crash=True)
    server.start()


def test_the_scheduler_is_killed(mid_job):
    mid_job.scheduler.kill()
    mid_job.scheduler.start()


def test_messages_are_delivered_twice(mid_job):
    assert mid_job.double_messages()


def test_two_jobs_race_on_the_same_files(cluster, source, undisturbed):
    for _ in range(2):
        cluster.start("ingest", source)
    wait_until(lambda: len(cluster.rows("SELECT id FROM jobs")) == 2)
    first, second = cluster.wait_for_job(1), cluster.wait_for_job(2)
    assert cluster.contents() == undisturbed[1]
    assert [first[name] + second[name] for name in ("stored", "duplicates", "failed")] == [
        120,
        122,
        2,
    ]


@pytest.mark.parametrize("cluster", [2], indirect=True)
def test_files_that_kill_or_hang_a_worker_are_set_aside(cluster, tmp_path):
    files = corpus_files(2) | {f"{how}.krn": f"!!{how}\n".encode() for how in ("kill", "hang")}
    job = cluster.json("ingest", write_folder(tmp_path / "some", files), status=1)
    assert (job["stored"], job["failed"]) == (6, 2)
    query = "SELECT path FROM failures WHERE reason LIKE 'set aside%' ORDER BY path"
    assert cluster.rows(query) == [("hang.krn",), ("kill.krn",)]

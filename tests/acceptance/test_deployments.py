"""The whole product, embedded and on Postgres, Redis and Celery."""

import json
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from tests.support.archives import zip_of
from tests.support.cluster import Cluster
from tests.support.corpus import corpus_files, kern_piece, write_folder
from tests.support.inline import ingest, submit
from tests.support.processes import CELERY, wait_until

NEW_SCORE = {"file": ("new.krn", kern_piece("invention", 99))}


@pytest.fixture
def distributed(tmp_path, postgres, redis_server):
    urls = {"database_url": postgres.new_database(), "broker_url": redis_server.url}
    with Cluster(tmp_path / "distributed", retrain_every="1s", **urls) as cluster:
        yield cluster


def client(cluster):
    return httpx.Client(base_url=cluster.serve() + "/api/v1", timeout=60, trust_env=False)


def period_of_new_score(api):
    return api.post("/classify", files=NEW_SCORE).raise_for_status().json()["predictions"]["period"]


def test_a_job_goes_from_the_api_to_a_retrained_model(distributed, corpus_folder, tmp_path):
    """With Celery's own commands, and no options."""
    worker = distributed.start("worker", command=CELERY)
    with client(distributed) as api:
        assert period_of_new_score(api)["model"] == "starter"
        upload = {"file": ("invented.zip", zip_of(corpus_files()))}
        job = api.post("/jobs", files=upload).raise_for_status().json()
        assert distributed.wait_for_job(job["job"])["stored"] == 24
        distributed.start("beat", command=CELERY)
        distributed.wait_for_rows("SELECT id FROM models WHERE target = 'period'")
    inspect = [*CELERY, "inspect", "registered", "--timeout=5"]
    tasks = subprocess.run(inspect, env=distributed.env, capture_output=True, text=True).stdout
    assert "scorestyle.read_batch" in tasks
    with Cluster(tmp_path / "embedded") as embedded:
        ingest(embedded.database, corpus_folder)
        assert embedded.contents() == distributed.contents()
    logged = [json.loads(line) for line in worker.output().splitlines() if line.startswith("{")]
    assert {"list_files", "finish_job", "train"} <= {entry.get("task") for entry in logged}


def test_ingest_says_that_no_worker_runs_and_workers_need_no_shared_disk(distributed, tmp_path):
    path = write_folder(tmp_path, {"one.krn": kern_piece("chorale", 0)}) / "one.krn"
    assert "No worker is running" in distributed.run("ingest", path, "--detach").stderr
    path.unlink()
    worker = distributed.start("worker", "--concurrency", 1)
    assert distributed.wait_for_job(1)["stored"] == 1
    children = psutil.Process(worker.process.pid).children(recursive=True)
    worker.process.terminate()
    assert worker.process.wait(60) == 0
    assert psutil.wait_procs(children, 10)[1] == []


def test_a_stalled_crawl_takes_no_reader_s_place(distributed, corpus_folder):
    distributed.start("worker", "--concurrency", 1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        submit(distributed.database, f"http://127.0.0.1:{silent.getsockname()[1]}/scores.zip")
        distributed.wait_for_job(1, lambda job: job["state"] == "running")
        assert distributed.json("ingest", corpus_folder)["stored"] == 24
        assert distributed.job(1)["state"] == "running"


def test_two_schedulers_queue_nothing_twice_and_crawl_only_what_is_new(distributed, tmp_path):
    folder = write_folder(tmp_path / "watched", corpus_files())
    distributed.start("worker", "--concurrency", 1)
    schedulers = [distributed.start("scheduler") for _ in range(2)]
    wait_until(lambda: all("started" in scheduler.output() for scheduler in schedulers))
    for crawls in (1, 2):
        distributed.run("sources", "add", folder, "--every", "1d")
        done = "SELECT stored, duplicates FROM jobs WHERE kind = 'ingest' AND state = 'done'"
        wait_until(lambda: len(distributed.rows(done)) == crawls)  # noqa: B023
        write_folder(folder, {"unlabelled.krn": kern_piece("chorale", 99)})
    distributed.wait_for_rows("SELECT id FROM models WHERE target = 'composer'")
    assert distributed.rows(done + " ORDER BY id") == [(24, 0), (1, 24)]
    kinds = distributed.rows("SELECT kind, count(*) FROM jobs GROUP BY kind ORDER BY kind")
    assert kinds == [("ingest", 2), ("train", 2)]


def test_on_sqlite_the_api_an_ingestion_and_a_training_run_together(stocked_settings, tmp_path):
    folder = write_folder(tmp_path / "more", corpus_files(100, first=100, chords=30))
    with Cluster(tmp_path) as cluster, client(cluster) as api, ThreadPoolExecutor() as threads:
        commands = [
            threads.submit(cluster.json, "ingest", folder),
            threads.submit(cluster.json, "train", "--target", "period", "--corpus", "invented"),
        ]
        uploads = []
        while not all(command.done() for command in commands):
            period_of_new_score(api)
            api.get("/scores").raise_for_status()
            if len(uploads) < 5:
                upload = {"file": ("up.krn", kern_piece("prelude", 900 + len(uploads)))}
                uploads.append(api.post("/jobs", files=upload).raise_for_status().json()["job"])
        job, model = (command.result() for command in commands)
        assert job["stored"] == 300
        assert period_of_new_score(api)["model"] == model["id"]
        assert [cluster.wait_for_job(upload)["stored"] for upload in uploads] == [1] * len(uploads)
        assert "locked" not in cluster.services[0].output()

"""The API as users run it: under gunicorn, and on Postgres."""

import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace

import httpx
import psutil

from tests.support.api import BROKEN, NEW_INVENTION, client_for, train_model
from tests.support.corpus import kern_piece
from tests.support.processes import Deployment, free_port, wait_until

PIECE = {"file": ("new.krn", NEW_INVENTION)}


def connect(address, **options):
    """Each request gets a new connection, and so any of the workers."""
    limits = httpx.Limits(max_keepalive_connections=0)
    return httpx.Client(base_url=address, trust_env=False, timeout=120, limits=limits, **options)


def at_once(request, times):
    with ThreadPoolExecutor(32) as clients:
        return list(clients.map(lambda _: request(), range(times)))


def test_32_clients_are_answered_counted_and_given_a_new_model(stocked_settings, embedded):
    embedded.env["WEB_CONCURRENCY"] = "3"
    with connect(embedded.serve()) as client:

        def answers():
            responses = at_once(lambda: client.post("/api/v1/classify", files=PIECE), 48)
            (text,) = {response.raise_for_status().text for response in responses}
            return json.loads(text)["predictions"]["period"]["model"]

        assert answers() == "starter"
        large = {"file": ("large.krn", NEW_INVENTION + b"!! remark\n" * 60_000)}
        assert all(
            r.is_success for r in at_once(lambda: client.post("/api/v1/analysis", files=large), 3)
        )
        model_id = train_model(stocked_settings)
        assert answers() == model_id
        counted = 'requests_total{method="POST",route="/api/v1/classify",status="200"} 96.0'
        for response in at_once(lambda: client.get("/metrics"), 8):
            assert counted in response.text and "scorestyle_stored_scores 24.0" in response.text


def test_the_server_works_off_jobs_outlives_a_worker_and_leaves_no_process(embedded):
    with connect(embedded.serve()) as client:
        (service,) = embedded.services
        master = psutil.Process(service.process.pid)
        worker = next(child for child in master.children() if child.cmdline() == master.cmdline())
        worker.terminate()
        wait_until(lambda: not worker.is_running())

        files = [("a.krn", NEW_INVENTION), ("a.krn", kern_piece("chorale", 1)), ("b.krn", BROKEN)]
        address = client.post("/api/v1/jobs", files=[("file", f) for f in files]).headers[
            "Location"
        ]
        wait_until(lambda: client.get(address).json()["state"] == "done")
        assert client.get(address).json()["stored"] == 2
        assert [f["path"] for f in client.get(f"{address}/failures").json()["items"]] == ["b.krn"]
        assert client.get("/metrics").is_success

    children = master.children(recursive=True)
    service.process.send_signal(signal.SIGTERM)
    assert service.process.wait() == 0
    wait_until(lambda: all(map(has_ended, children)))
    assert {json.loads(line)["level"] for line in service.output().splitlines()} == {"info"}


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def test_limits_hold_across_workers_and_no_secret_is_logged(tmp_path):
    token = "never-in-a-log"
    with Deployment(tmp_path, api_token=token, requests_per_minute=20, max_upload_mb=1) as server:
        server.env["WEB_CONCURRENCY"] = "3"
        with connect(server.serve(), headers={"Authorization": f"Bearer {token}"}) as client:
            large = client.post("/api/v1/jobs", files={"file": ("a.zip", bytes(8 * 2**20))})
            assert large.status_code == 413
            address = f"/{token}?password=hunter2"
            statuses = [client.get(address).status_code for _ in range(25)]
        assert statuses == [404] * 19 + [429] * 6
        log = server.services[0].output()
    assert '"status": 429' in log and token not in log and "hunter2" not in log


def test_without_a_token_another_host_is_refused(embedded):
    assert "SCORESTYLE_API_TOKEN" in embedded.run("serve", "--host", "0.0.0.0", status=2).stderr


def test_a_port_in_use_is_named(embedded):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert f"127.0.0.1:{port}" in embedded.run("serve", "--port", port, status=1).stderr


def test_a_lost_database_gives_503_and_shows_no_password(home_settings):
    url = f"postgresql://user:hunter2@127.0.0.1:{free_port()}/scores"
    client = client_for(replace(home_settings, database_url=url))
    assert client.get("/healthz").status_code == 200
    assert "scorestyle_database_up 0.0" in client.get("/metrics").text
    ready, scores = client.get("/readyz"), client.get("/api/v1/scores")
    assert (ready.status_code, scores.status_code) == (503, 503)
    assert "127.0.0.1" not in ready.text and "hunter2" not in scores.text


def test_readiness_follows_the_broker(home_settings, redis_server):
    client = client_for(replace(home_settings, broker_url=redis_server.url))
    assert client.get("/readyz").status_code == 200
    redis_server.stop()
    assert "broker" in client.get("/readyz").json["error"]


def test_postgres_gives_the_answers_of_sqlite(stocked_settings, postgres, corpus_folder, tmp_path):
    url = postgres.new_database()
    Deployment(tmp_path / "postgres", database_url=url).run("ingest", corpus_folder)
    ours, theirs = (
        client_for(stocked_settings),
        client_for(replace(stocked_settings, database_url=url)),
    )
    with closing(theirs.application.extensions["scorestyle"].database):
        for route in (
            "scores?period=baroque&q=INVENTION&offset=2",
            "scores?q=%00",
            "scores/3",
            f"scores/{2**40}",
            "scores/3/analysis",
            "labels",
            "map?by=instrumentation&composer=alpha",
            "jobs/1/failures",
        ):
            first, second = (client.get(f"/api/v1/{route}").json for client in (ours, theirs))
            assert first | {"revision": None} == second | {"revision": None}
        assert "scorestyle_pending_scores 0.0" in theirs.get("/metrics").text

"""macOS and Windows, as far as Linux can stand in for them."""

import httpx

from tests.support.api import NEW_INVENTION
from tests.support.cluster import Cluster
from tests.support.corpus import corpus_files, write_folder


def test_everything_embedded_works_without_what_windows_lacks(tmp_path, corpus_folder):
    with Cluster(tmp_path, spawning=True) as cluster:
        cluster.env["WITHOUT_POSIX"] = "1"
        many = write_folder(tmp_path / "many", corpus_files(10, first=50, chords=20))
        assert len(cluster.run("classify", many, "--json", "-j", 2).stdout.splitlines()) == 30
        assert cluster.json("ingest", corpus_folder, "--detach")["state"] == "queued"
        assert cluster.wait_for_job(1)["stored"] == 24

        with httpx.Client(base_url=cluster.serve(), trust_env=False, timeout=60) as client:
            upload = {"file": ("new.krn", NEW_INVENTION)}
            assert client.post("/api/v1/classify", files=upload).headers["Server"] == "waitress"
            assert "<svg" in client.get("/api/v1/scores/1/excerpt").text
            job = client.post("/api/v1/jobs", files=upload).json()["job"]
            assert cluster.wait_for_job(job)["stored"] == 1
            assert "scorestyle_stored_scores 25.0" in client.get("/metrics").text
        server = cluster.services[0].process
        server.terminate()
        assert server.wait(60) == 0

        cluster.start("scheduler")
        cluster.wait_for_rows("SELECT id FROM jobs WHERE kind = 'train' AND state = 'done'")


def test_a_celery_worker_with_spawned_children_knows_a_user_s_family(
    tmp_path, corpus_folder, postgres, redis_server
):
    family = tmp_path / "mine.py"
    family.write_text(
        "from scorestyle.extraction.custom import family\n"
        "@family('mine', {'mine_notes': 'How many notes.'})\n"
        "def mine(score):\n"
        "    return {'mine_notes': len(score.notes)}\n"
    )
    urls = {"database_url": postgres.new_database(), "broker_url": redis_server.url}
    with Cluster(tmp_path, spawning=True, families=family, **urls) as cluster:
        cluster.start("worker", "--concurrency", 1)
        assert cluster.json("ingest", corpus_folder)["stored"] == 24
        assert cluster.rows("SELECT count(*) FROM features_mine WHERE mine_notes > 0") == [(24,)]

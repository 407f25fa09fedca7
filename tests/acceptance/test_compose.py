"""docker-compose.yml, checked by Compose and then run as plain processes."""

import os
import shutil
import subprocess
from contextlib import closing
from pathlib import Path

import httpx
import psycopg2
import pytest
import yaml

from tests.support.archives import zip_of
from tests.support.cluster import Cluster
from tests.support.corpus import corpus_files
from tests.support.processes import COMMAND, Service, environment, free_port, wait_until
from tests.support.servers import program

ROOT = Path(__file__).parents[2]
SECRETS = {
    "POSTGRES_PASSWORD": "first-secret",
    "REDIS_PASSWORD": "second-secret",
    "ANALYST_PASSWORD": "third-secret",
    "SCORESTYLE_API_TOKEN": "fourth-secret-of-some-length",
}


def compose_config(folder, secrets):
    (folder / "env").write_text("".join(f"{name}={value}\n" for name, value in secrets.items()))
    plugin = ["docker", "compose"]
    has_plugin = (
        shutil.which("docker")
        and not subprocess.run([*plugin, "version"], capture_output=True).returncode
    )
    command = [
        *(plugin if has_plugin else [program("docker-compose")]),
        "--env-file",
        folder / "env",
        "config",
    ]
    env = {"PATH": os.environ["PATH"]}
    return subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)


@pytest.mark.parametrize("missing", SECRETS)
def test_no_secret_has_a_default(missing, tmp_path):
    done = compose_config(
        tmp_path, {name: value for name, value in SECRETS.items() if name != missing}
    )
    assert done.returncode and f"set {missing}" in done.stderr


def test_its_commands_and_health_checks_work_together(tmp_path, postgres):
    done = compose_config(tmp_path, SECRETS)
    assert done.returncode == 0, done.stderr
    url, api_port, redis_port = postgres.new_database(), free_port(), free_port()
    config = done.stdout.replace("$$", "$")
    for inside, here in {
        "postgresql://scorestyle@postgres:5432/scorestyle": url,
        "redis:6379": f"127.0.0.1:{redis_port}",
        "0.0.0.0": "127.0.0.1",
        "8000": str(api_port),
    }.items():
        config = config.replace(inside, here)
    services = yaml.safe_load(config)["services"]

    def env(name):
        own = environment(home=tmp_path / name) | services[name]["environment"]
        if "SCORESTYLE_HEARTBEAT_FILE" in own:
            own["SCORESTYLE_HEARTBEAT_FILE"] = str(tmp_path / f"{name}.alive")
        return own | {"PATH": f"{Path(COMMAND).parent}{os.pathsep}{own['PATH']}"}

    def is_healthy(name):
        kind, *test = services[name]["healthcheck"]["test"]
        return not subprocess.run(
            test, shell=kind == "CMD-SHELL", env=env(name), capture_output=True
        ).returncode

    ours = ("api", "worker", "scheduler")
    assert not any(map(is_healthy, ours))
    with Cluster(tmp_path, database_url=url) as cluster:
        redis, *options = services["redis"]["command"]
        commands = {
            "redis": [program(redis), *options, "--bind", "127.0.0.1", "--port", redis_port]
        }
        commands |= {name: [COMMAND, *services[name]["command"]] for name in ours}
        subprocess.run([COMMAND, *services["migrate"]["command"]], env=env("migrate"), check=True)
        for name, command in commands.items():
            cluster.services.append(Service(command, env(name), tmp_path / f"{name}.log"))
        wait_until(lambda: all(map(is_healthy, ours)), pause=0.5)
        job = httpx.post(
            f"http://127.0.0.1:{api_port}/api/v1/jobs",
            files={"file": ("set.zip", zip_of(corpus_files(2)))},
            headers={"Authorization": f"Bearer {SECRETS['SCORESTYLE_API_TOKEN']}"},
            trust_env=False,
        ).json()
        assert cluster.wait_for_job(job["job"])["stored"] == 6
        logs = "".join(service.output() for service in cluster.services)
        assert not [secret for secret in SECRETS.values() if secret in logs]

    with closing(psycopg2.connect(url.replace("postgres@", "analyst@"))) as analyst:
        analyst.autocommit = True
        cursor = analyst.cursor()
        cursor.execute("SELECT count(*) FROM scores JOIN features ON score_id = id")
        assert cursor.fetchall() == [(6,)]
        for forbidden in ("DELETE FROM failures", "SELECT * FROM job_records"):
            with pytest.raises(psycopg2.errors.InsufficientPrivilege):
                cursor.execute(forbidden)

"""Running the command and the services as real processes."""

import csv
import io
import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

COMMAND = str(Path(sys.executable).with_name("scorestyle"))
CELERY = (sys.executable, "-m", "celery", "-A", "scorestyle_worker")


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=90, pause=0.05):
    """Return the condition's first true value."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still not true after {seconds} s: {condition}"
        time.sleep(pause)
    return value


def environment(**settings):
    """Return this process's environment with these settings, and no others."""
    inherited = {k: value for k, value in os.environ.items() if not k.startswith("SCORESTYLE_")}
    return inherited | {f"SCORESTYLE_{k.upper()}": str(value) for k, value in settings.items()}


class Service:
    """A process in a group of its own, so that it can be killed with all its children."""

    def __init__(self, command, env, log):
        self.command, self.env, self.log = [str(part) for part in command], env, Path(log)
        self.start()

    def start(self):
        with self.log.open("ab") as log:
            self.process = subprocess.Popen(
                self.command,
                env=self.env,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def kill(self):
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL)
            self.process.wait()

    def output(self):
        return self.log.read_text(errors="replace")


class Deployment:
    """The command and the services under one set of settings."""

    def __init__(self, folder, **settings):
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.env = environment(**{"home": self.folder / "home", **settings})
        self.env["TMPDIR"] = str(self.folder)  # a killed service cannot tidy up
        self.services = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for service in self.services:
            service.kill()

    def run(self, *arguments, status=0, cwd=None):
        """Run a command to its end, and check its exit status and that it did not crash."""
        command = [COMMAND, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, cwd=cwd, capture_output=True, text=True)
        assert done.returncode == status and "Traceback" not in done.stderr, done.stderr
        return done

    def json(self, *arguments, status=0):
        return json.loads(self.run(*arguments, "--json", status=status).stdout)

    def sql(self, query):
        """Return the rows of a query as lists of text."""
        return list(csv.reader(io.StringIO(self.run("sql", query).stdout)))[1:]

    def start(self, *arguments, command=(COMMAND,)):
        log = self.folder / f"service-{len(self.services)}.log"
        self.services.append(Service([*command, *arguments], self.env, log))
        return self.services[-1]

    def serve(self):
        """Start the API, and return its address once it answers."""
        import httpx

        port = free_port()
        service = self.start("serve", "--port", port)

        def answers():
            assert service.process.poll() is None, service.output()
            with suppress(httpx.TransportError):
                return httpx.get(f"http://127.0.0.1:{port}/healthz", trust_env=False).is_success

        wait_until(answers)
        return f"http://127.0.0.1:{port}"

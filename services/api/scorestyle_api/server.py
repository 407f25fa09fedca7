"""Running the application under gunicorn."""

import gc
import logging
import os
import socket
import tempfile
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from threadpoolctl import threadpool_limits

from scorestyle.errors import UnavailableError, UsageError
from scorestyle.jobs.companion import local_worker
from scorestyle.jobs.logs import configure_logging
from scorestyle.settings import Settings
from scorestyle_api.guards import is_loopback

_MAX_DEFAULT_WORKERS = 4

logger = logging.getLogger("scorestyle.api")


class RootLogger(Logger):
    """Sends gunicorn's own messages through our formatter."""

    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True


class Gunicorn(BaseApplication):
    """Forks workers from an application that is already loaded."""

    def __init__(self, app: Flask, listener: socket.socket) -> None:
        self._app = app
        self._descriptor = listener.detach()
        super().__init__()

    def load_config(self) -> None:
        options = {
            "bind": f"fd://{self._descriptor}",
            # Threads, so that a slow upload or a browser's idle connection holds up nobody.
            "worker_class": "gthread",
            "threads": 8,
            "graceful_timeout": 10,
            "logger_class": RootLogger,
            "control_socket_disable": True,
            # The workers already fill the cores.
            "post_fork": lambda arbiter, worker: threadpool_limits(1),
        }
        if "WEB_CONCURRENCY" not in os.environ:
            options["workers"] = min(os.cpu_count() or 1, _MAX_DEFAULT_WORKERS)
        for name, value in options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app

    def run(self) -> None:
        master_id = os.getpid()
        try:
            super().run()
        except SystemExit as ending:
            # A worker ends by raising through the master's frames, whose clean-up is not its own.
            if os.getpid() != master_id:
                os._exit(int(ending.code or 0))
            raise


def serve(settings: Settings, host: str, port: int) -> None:
    """Serve until a signal ends the process. Without a broker, also work off the jobs."""
    _check_address(settings, host, port)
    configure_logging("api", settings)
    with tempfile.TemporaryDirectory(prefix="scorestyle-metrics-") as folder:
        # prometheus_client reads this when it is imported.
        os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder
        from scorestyle_api.app import create_app

        app = create_app(settings)
        listener = _listen(host, port)
        app.extensions["scorestyle"].preload()
        with local_worker(settings):
            shown_host = f"[{host}]" if listener.family == socket.AF_INET6 else host
            logger.info("serving at http://%s:%d/", shown_host, listener.getsockname()[1])
            gc.freeze()  # keeps the loaded modules' memory shared between the workers
            Gunicorn(app, listener).run()


def _check_address(settings: Settings, host: str, port: int) -> None:
    if not 0 <= port <= 65535:
        raise UsageError(f"--port {port} is not between 0 and 65535")
    if not settings.api_token and not is_loopback(host):
        raise UsageError(
            f"--host {host} would let other machines in without a token; "
            "set SCORESTYLE_API_TOKEN, or listen on 127.0.0.1"
        )


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        return socket.create_server((host.strip("[]"), port), family=family)
    except OSError as error:
        raise UnavailableError(
            f"cannot listen on {host}:{port}: {error.strerror}; choose another --host or --port"
        ) from None

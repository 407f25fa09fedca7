"""Serving the application: with gunicorn's processes where forking is safe, else with waitress."""

import logging
import multiprocessing
import os
import signal
import socket
import tempfile
from contextlib import AbstractContextManager, closing, nullcontext, suppress
from pathlib import Path

from filelock import FileLock
from flask import Flask

from scorestyle.errors import UnavailableError, UsageError
from scorestyle.jobs.schedule import queue_refresh
from scorestyle.jobs.service import start_service, working_locally
from scorestyle.settings import Settings, core_count
from scorestyle.store.database import Database
from scorestyle_api.guards import is_loopback
from scorestyle_api.memory import use_one_heap

THREADS = 8

logger = logging.getLogger("scorestyle.api")


def serve(host: str, port: int) -> None:
    """Serve until a signal ends the process. Without a broker, also work off the jobs."""
    settings = start_service("api")
    _check_address(settings, host, port)
    use_one_heap()
    with tempfile.TemporaryDirectory(prefix="scorestyle-", ignore_cleanup_errors=True) as folder:
        if forks := _can_fork():
            os.environ["PROMETHEUS_MULTIPROC_DIR"] = folder  # read when the client is imported
        from scorestyle_api.app import create_app

        app = create_app(settings, Path(folder))
        listener = _listen(host, port)
        # After an upgrade, no scheduler may be there to ask for the new features.
        with suppress(UnavailableError), closing(Database(settings)) as database:
            queue_refresh(database)
        app.extensions["scorestyle"].preload()
        shown_host = f"[{host}]" if listener.family == socket.AF_INET6 else host
        logger.info("serving at http://%s:%d/", shown_host, listener.getsockname()[1])

        def running_jobs() -> AbstractContextManager[None]:
            if settings.broker_url:
                return nullcontext()
            lock = FileLock(Path(folder, "jobs.lock"))  # one of the server's processes does it
            return working_locally(Database(settings), core_count(), lock)

        if forks:
            from scorestyle_api.forking import Gunicorn

            Gunicorn(app, listener, THREADS, running_jobs).run()
        else:
            with running_jobs():
                _serve_in_threads(app, listener)


def _can_fork() -> bool:
    """Windows cannot, and on macOS, where Python spawns, system libraries crash in a fork."""
    with suppress(ImportError):
        import gunicorn.util  # noqa: F401  (it needs fcntl and pwd)

        return hasattr(os, "fork") and multiprocessing.get_start_method() != "spawn"
    return False


def _serve_in_threads(app: Flask, listener: socket.socket) -> None:
    import waitress

    signal.signal(signal.SIGTERM, signal.default_int_handler)
    logging.getLogger("waitress.queue").setLevel(logging.ERROR)  # a request that waits is no news
    # The guards read a proxy's headers, and only ever to refuse.
    waitress.serve(
        app, sockets=[listener], threads=2 * THREADS, clear_untrusted_proxy_headers=False
    )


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

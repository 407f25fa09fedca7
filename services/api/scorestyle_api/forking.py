"""Running the application in several processes, under gunicorn."""

import gc
import os
import socket
from collections.abc import Callable
from contextlib import AbstractContextManager, ExitStack
from typing import Any

from flask import Flask
from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger
from threadpoolctl import threadpool_limits

from scorestyle.settings import core_count

_MAX_DEFAULT_WORKERS = 4


class RootLogger(Logger):
    """Sends gunicorn's own messages through our formatter."""

    def setup(self, cfg: Any) -> None:
        self.error_log.propagate = True


class Gunicorn(BaseApplication):
    """Forks workers from an application that is already loaded. Each lives within ``during()``."""

    def __init__(
        self,
        app: Flask,
        listener: socket.socket,
        threads: int,
        during: Callable[[], AbstractContextManager[None]],
    ) -> None:
        self._app = app
        stack = ExitStack()
        self._options = {
            "bind": f"fd://{listener.detach()}",
            # Threads, so that a slow upload or a browser's idle connection holds up nobody.
            "worker_class": "gthread",
            "threads": threads,
            "graceful_timeout": 10,
            "logger_class": RootLogger,
            "control_socket_disable": True,
            # The workers already fill the cores.
            "post_fork": lambda arbiter, worker: threadpool_limits(1),
            "post_worker_init": lambda worker: stack.enter_context(during()),
            "worker_exit": lambda arbiter, worker: stack.close(),
        }
        if "WEB_CONCURRENCY" not in os.environ:
            self._options["workers"] = min(core_count(), _MAX_DEFAULT_WORKERS)
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> Flask:
        return self._app

    def run(self) -> None:
        gc.freeze()  # keeps the loaded modules' memory shared between the workers
        master_id = os.getpid()
        try:
            super().run()
        except SystemExit as ending:
            # A worker ends by raising through the master's frames, whose clean-up is not its own.
            if os.getpid() != master_id:
                os._exit(int(ending.code or 0))
            raise

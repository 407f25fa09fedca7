"""What the worker, the scheduler and the server share: starting, and working without a broker."""

import logging
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from filelock import FileLock

from scorestyle.errors import ScorestyleError
from scorestyle.extraction.registry import family_names
from scorestyle.jobs.local import LocalRunner
from scorestyle.jobs.logs import configure_logging
from scorestyle.settings import Settings, load_settings
from scorestyle.store.database import Database

logger = logging.getLogger(__name__)


def start_service(name: str) -> Settings:
    """Check the settings and the users' feature families, and set up logging."""
    settings = load_settings()
    family_names()
    configure_logging(name, settings)
    logger.info("started")
    return settings


@contextmanager
def working_locally(
    database: Database, readers: int, lock: FileLock | None = None
) -> Iterator[None]:
    """Run all jobs' tasks from a thread meanwhile. Of those who share a lock, only one does."""
    stopping = threading.Event()

    def work() -> None:
        while lock and not lock.is_locked and not stopping.is_set():
            with suppress(TimeoutError):
                lock.acquire(timeout=0.5, poll_interval=0.5)
        with LocalRunner(database, readers=readers, service="worker") as runner:
            while not stopping.is_set():
                _outlive_errors(lambda: runner.tick(0.2))

    thread = threading.Thread(target=work, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()


def repeat_until_stopped(action: Callable[[], None], pause: float) -> None:
    """Call ``action`` every ``pause`` seconds until Ctrl-C or SIGTERM."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            _outlive_errors(action)
            time.sleep(pause)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second request must not cut the clean-up


def _outlive_errors(action: Callable[[], None]) -> None:
    try:
        action()
    except Exception as error:
        logger.warning("%s", error, exc_info=not isinstance(error, ScorestyleError))
        time.sleep(1)

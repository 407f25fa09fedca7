"""What the worker and the scheduler share: starting up, and a loop that outlives outages."""

import logging
import signal
import time
from collections.abc import Callable
from contextlib import suppress

from scorestyle.errors import UnavailableError
from scorestyle.jobs.logs import configure_logging
from scorestyle.settings import Settings
from scorestyle.store.database import Database, open_database

logger = logging.getLogger(__name__)


def start_service(name: str) -> Database:
    """Set up logging, and return the database."""
    database = open_database()
    configure_logging(name, database.settings)
    logger.info("started")
    return database


def repeat_until_stopped(tick: Callable[[], None], settings: Settings, *, pause: float) -> None:
    """Call ``tick`` until Ctrl-C or SIGTERM, waiting out the times when the database is away."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt):
        while True:
            try:
                tick()
                if settings.heartbeat_file:
                    settings.heartbeat_file.touch()
                time.sleep(pause)
            except UnavailableError as error:
                logger.warning("%s", error)
                time.sleep(max(pause, 1))
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # a second request must not cut the clean-up

"""Running tasks on this machine, where there is no broker."""

import logging
import multiprocessing
import os
import threading
import time
from collections import Counter
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import suppress
from functools import cache
from multiprocessing.context import SpawnContext
from typing import Any, Self

from pebble import ProcessExpired, ProcessPool, concurrent
from sqlalchemy import Row

from scorestyle.errors import ScorestyleError, UnavailableError
from scorestyle.extraction import registry
from scorestyle.jobs.bodies import run_task
from scorestyle.jobs.broker import QUEUES
from scorestyle.jobs.logs import configure_logging
from scorestyle.settings import Settings
from scorestyle.store.database import Database, OutageError
from scorestyle.store.tasks import Sweeper, mark_lost, mark_sent, unsent_tasks
from scorestyle.workflows.extract import load_extractors

_IDLE_SECONDS = 30
_NO_START = 'the readers do not start; a script must work under `if __name__ == "__main__":`'

logger = logging.getLogger(__name__)


class LocalRunner:
    """Runs the tasks of one job, or of all.

    Reading and training go to pools of processes, which may crash or be ended. Listing
    and finishing take a thread each. With no ``readers``, everything stays in this process.
    The processes log as JSON if a ``service`` is named.
    """

    def __init__(
        self,
        database: Database,
        *,
        readers: int,
        job_id: int | None = None,
        service: str | None = None,
    ) -> None:
        self._database, self._job_id, self._service = database, job_id, service
        self._pool_sizes = {"read": readers, "train": 1} if readers else {}
        # A reader finds its next batch waiting.
        self._room = {"read": 2 * readers or 1, "train": 1, "list": 8}
        self._pools: dict[str, ProcessPool] = {}
        self._running: dict[Future, Row] = {}
        self._sweeper = Sweeper(database)
        self._sweep_at = self._idle_at = 0.0
        self._breaks = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """End the processes. Each writes in transactions, so nothing is left half done."""
        self._stop_pools()
        with suppress(UnavailableError), self._database.write() as connection:
            mark_lost(connection, [task.id for task in self._running.values()])

    @property
    def is_idle(self) -> bool:
        """Whether none of its tasks is running."""
        return not self._running

    def fork_readers(self) -> None:
        """Start the readers as copies of this process, which spares each of them its imports.

        A copy must not inherit a connection to SQLite, so the process may have none but ours.
        """
        if multiprocessing.get_start_method() != "spawn":  # else the platform cannot fork safely
            load_extractors()
            self._database.close()
            self._start_pool("read", _ForkingWhileAlone())

    def tick(self, seconds: float) -> None:
        """Start the tasks that there is room for, then :meth:`watch` them."""
        with self._database.read() as connection:
            unsent = unsent_tasks(connection, self._job_id, limit=1000)
        taken = Counter(QUEUES[task.name] for task in self._running.values())
        chosen = []
        for task in unsent:
            taken[queue := QUEUES[task.name]] += 1
            if taken[queue] <= self._room[queue]:
                chosen.append(task)
        if self._job_id and taken["read"] and not taken["list"] and "read" in self._pool_sizes:
            # All the job's batches are known, and a small one need not start every reader.
            self._pool_sizes["read"] = min(self._pool_sizes["read"], taken["read"])
        if chosen:
            with self._database.write() as connection:
                chosen = mark_sent(connection, chosen)
        for task in chosen:
            self.start(task)
        self.watch(seconds)

    def start(self, task: Row) -> None:
        """Start a task that is marked as sent."""
        queue, ids = QUEUES[task.name], (task.job_id, task.id)
        settings = self._database.settings
        if queue not in self._pool_sizes:
            self._running[concurrent.thread(_run_through_outages)(self._database, *ids)] = task
            return
        if queue not in self._pools or not self._pools[queue].active:
            self._start_pool(queue, SpawnContext())
        limit = settings.file_time_limit if queue == "read" else None
        future = self._pools[queue].schedule(_run_in_child, [settings, *ids], timeout=limit)
        self._running[future] = task

    def watch(self, seconds: float) -> None:
        """Give the heartbeat, and wait until a task ends or the time is up."""
        settings, now = self._database.settings, time.monotonic()
        if now >= self._sweep_at:
            held = [task.id for task in self._running.values()]
            self._sweeper.sweep(held, () if settings.broker_url else QUEUES, now)
            self._sweep_at = now + settings.sweep_every
        if not self._running:
            if now > self._idle_at:
                self._stop_pools()
            time.sleep(seconds)
            return
        self._idle_at = now + _IDLE_SECONDS
        for future in wait(self._running, seconds, FIRST_COMPLETED).done:
            task = self._running.pop(future)
            try:
                future.result()
            except (ProcessExpired, TimeoutError, BrokenExecutor) as error:
                with self._database.write() as connection:
                    mark_lost(connection, [task.id])
                self._breaks = self._breaks + 1 if isinstance(error, BrokenExecutor) else 0
        if self._breaks > 3 * self._room["read"]:  # pool after pool broke before it began a task
            raise ScorestyleError(_NO_START)

    def _start_pool(self, queue: str, context: Any) -> None:
        self._stop_pools(queue)
        arguments = [self._database.settings, self._service, registry.snapshot()]
        self._pools[queue] = ProcessPool(
            self._pool_sizes[queue], initializer=_prepare_child, initargs=arguments, context=context
        )
        _ = self._pools[queue].active  # asking starts its processes

    def _stop_pools(self, only: str | None = None) -> None:
        for queue in [queue for queue in self._pools if only in (None, queue)]:
            pool = self._pools.pop(queue)
            pool.stop()
            pool.join()


class _ForkingWhileAlone(SpawnContext):
    """Spawns once there are other threads, as a fork would inherit the locks that they hold."""

    def Process(self, **options: Any) -> Any:  # type: ignore[override]
        method = "fork" if threading.active_count() == 1 else "spawn"
        return multiprocessing.get_context(method).Process(**options)  # type: ignore[attr-defined]


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _prepare_child(settings: Settings, service: str | None, families: bytes) -> None:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    if service:
        configure_logging(service, settings)
    registry.restore(families)
    load_extractors()


_database_of = cache(Database)


def _run_in_child(settings: Settings, job_id: int, task_id: int) -> None:
    _run_through_outages(_database_of(settings), job_id, task_id)


def _run_through_outages(database: Database, job_id: int, task_id: int) -> None:
    is_retry = False
    while True:
        try:
            return run_task(database, job_id, task_id, is_retry=is_retry)
        except OutageError as error:
            logger.warning("%s", error)
            is_retry = True
            time.sleep(1)

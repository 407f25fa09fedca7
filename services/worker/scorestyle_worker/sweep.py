"""What a worker's main process does every two seconds, beside handing out tasks.

Redis gives back a dead worker's messages only after an hour, and an empty Redis never does.
"""

import logging
import time
from contextlib import closing

from celery import bootsteps
from celery.worker import state
from celery.worker.consumer import Consumer

from scorestyle.errors import UnavailableError
from scorestyle.jobs.broker import QUEUES, celery_name, send_tasks
from scorestyle.store.tasks import READ_BATCH, Sweeper
from scorestyle_worker.tasks import database, settings

#: This many listings and trainings may run beside the worker's ``--concurrency`` readers.
MAX_EXTRA_PROCESSES = 4

logger = logging.getLogger("scorestyle.worker")


class Sweep(bootsteps.StartStopStep):
    """Gives the heartbeat of this worker's tasks, and sends lost ones again."""

    requires = ("celery.worker.consumer.tasks:Tasks",)
    _timer = None

    def start(self, consumer: Consumer) -> None:
        self._sweeper = Sweeper(database())
        self._extra = 0
        self._timer = consumer.timer.call_repeatedly(settings.sweep_every, self._tick, (consumer,))

    def stop(self, consumer: Consumer) -> None:
        if self._timer:
            self._timer.cancel()

    shutdown = stop

    def _tick(self, consumer: Consumer) -> None:
        held = [request for request in state.reserved_requests if "task_id" in request.kwargs]
        self._make_room(consumer, sum(r.name != celery_name(READ_BATCH) for r in held))
        channel = consumer.connection.default_channel
        # On Redis an empty queue does not exist, which a passive declaration would refuse.
        empty = [
            task
            for task, queue in QUEUES.items()
            if not channel.queue_declare(celery_name(queue)).message_count
        ]
        try:
            with closing(database()):  # children are forked from this process
                ids = [request.kwargs["task_id"] for request in held]
                self._sweeper.sweep(ids, empty, time.monotonic())
                send_tasks(database())
        except UnavailableError as error:
            logger.warning("%s", error)

    def _make_room(self, consumer: Consumer, long_tasks: int) -> None:
        """Take one more task for each long one, so that a crawl does not hold up the reading."""
        extra = min(long_tasks, MAX_EXTRA_PROCESSES)
        missing = consumer.controller.concurrency + extra - consumer.pool.num_processes
        if extra and missing > 0:
            consumer.pool.grow(missing)
            consumer.pool.maintain_pool()
        consumer.qos.increment_eventually(max(extra - self._extra, 0))
        consumer.qos.decrement_eventually(max(self._extra - extra, 0))
        self._extra = extra

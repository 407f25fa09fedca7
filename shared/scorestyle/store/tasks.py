"""The rows of unfinished tasks, from which lost ones are sent again."""

from collections.abc import Collection, Sequence
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, func, insert, or_, select, update

from scorestyle.store.columns import database_now
from scorestyle.store.database import Database
from scorestyle.store.schema.jobs import job_tasks

LIST_FILES, READ_BATCH, FINISH_JOB = "list_files", "read_batch", "finish_job"
TRAIN, EVALUATE = "train", "evaluate"
LOWEST_PRIORITY = 9

_tasks = job_tasks.c


def add_task(connection: Connection, job_id: int, name: str, priority: int = 0) -> int:
    """Record a task that is yet to be sent, and return its id."""
    statement = insert(job_tasks).values(job_id=job_id, name=name, priority=priority)
    return connection.execute(statement.returning(_tasks.id)).scalar_one()


def unsent_tasks(
    connection: Connection, job_id: int | None = None, limit: int | None = None
) -> Sequence[Row]:
    """Return the tasks to send, of one job or of all, the most urgent first."""
    query = select(*_tasks["id", "job_id", "name", "priority"]).filter_by(seen_at=None)
    if job_id:
        query = query.filter_by(job_id=job_id)
    else:  # Models are fitted one at a time, since each may take gigabytes.
        fits = _tasks.name.in_([TRAIN, EVALUATE])
        first = select(func.min(_tasks.id)).where(fits).correlate(None).scalar_subquery()
        query = query.where(or_(~fits, _tasks.id == first))
    return connection.execute(query.order_by(_tasks.priority, _tasks.id).limit(limit)).all()


def mark_sent(connection: Connection, tasks: Sequence[Row]) -> list[Row]:
    """Mark tasks as sent, and return those that no other process marked first."""
    chosen = _tasks.id.in_([task.id for task in tasks]) & _tasks.seen_at.is_(None)
    marked = _update_tasks(connection, chosen, seen_at=database_now())
    return [task for task in tasks if task.id in marked]


def mark_lost(connection: Connection, task_ids: Collection[int]) -> None:
    """Have tasks sent again, ahead of others, because their process has ended."""
    _update_tasks(connection, _tasks.id.in_(task_ids), is_running=False, seen_at=None, priority=0)


class Sweeper:
    """Gives a worker's heartbeat, and finds the tasks whose heartbeats have stopped."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._last_beat = self._judges_from = -float("inf")

    def sweep(self, held: Collection[int], empty_queues: Collection[str], now: float) -> None:
        """Give the heartbeat of the ``held`` tasks, and mark lost ones.

        A task that was sent but has not started is lost only if its name is among
        ``empty_queues``; otherwise its message may still be waiting. ``now`` is in seconds on
        a monotonic clock.
        """
        settings = self._database.settings
        with self._database.write() as connection:
            # After an outage every heartbeat is overdue, so let the other workers give theirs.
            if now - self._last_beat > settings.lease_time / 2:
                self._judges_from = now + settings.sweep_every * 1.5
            self._last_beat = now
            _update_tasks(connection, _tasks.id.in_(held), seen_at=database_now())
            if now >= self._judges_from:
                silent = select(_tasks.id).where(
                    _tasks.seen_at < database_now() - settings.lease_time,
                    _tasks.is_running | _tasks.name.in_(empty_queues),
                )
                mark_lost(connection, connection.scalars(silent).all())
        if settings.heartbeat_file:
            settings.heartbeat_file.touch()


def _update_tasks(connection: Connection, chosen: ColumnElement[bool], **values: Any) -> set[int]:
    """Update tasks and return their ids. A locked one is in use, and waiting could deadlock."""
    free = select(_tasks.id).where(chosen).correlate(None).with_for_update(skip_locked=True)
    statement = update(job_tasks).where(_tasks.id.in_(free)).values(values)
    return set(connection.scalars(statement.returning(_tasks.id)))

"""What the database keeps of tasks: enough to write each result once and to resend lost ones.

A task has a row from the transaction that calls for it until the one that writes its result.
A *run* is one attempt at a task.
"""

from collections.abc import Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Connection, Row, delete, func, insert, or_, select, update

from scorestyle.jobs.records import job_row, update_job
from scorestyle.store.columns import database_now
from scorestyle.store.database import Database
from scorestyle.store.schema.jobs import job_tasks

LIST_FILES, READ_BATCH, FINISH_JOB = "list_files", "read_batch", "finish_job"
TRAIN, EVALUATE = "train", "evaluate"
LOWEST_PRIORITY = 9

_tasks = job_tasks.c


class Superseded(Exception):
    """The job was cancelled, or a later run has taken the task over."""


@dataclass(frozen=True)
class Run:
    """One attempt at a task, counted from 1. ``job`` is the job's row as the attempt began."""

    database: Database
    job: Row
    task_id: int
    name: str
    attempt: int

    @property
    def job_id(self) -> int:
        return self.job.id

    @property
    def request(self) -> dict[str, Any]:
        return self.job.request

    @property
    def scheduled(self) -> bool:
        """Whether the schedule asked for the job, and no user."""
        return self.job.schedule_key is not None

    @contextmanager
    def write(self) -> Iterator[Connection]:
        """Open a transaction with the job locked. Only a task's latest run gets one."""
        with self.database.write() as connection:
            job_row(connection, self.job_id, lock=True)
            latest = connection.scalar(select(_tasks.attempts).filter_by(id=self.task_id))
            if latest != self.attempt:
                raise Superseded
            yield connection

    def report_progress(self, done: int, total: int) -> None:
        """Record how far the job has come."""
        with self.write() as connection:
            update_job(connection, self.job_id, progress=done / total)

    def complete(self, connection: Connection) -> None:
        """Strike the task off, with its result. After a job's last one, the job is finished."""
        connection.execute(delete(job_tasks).filter_by(id=self.task_id))
        if not connection.scalar(select(_tasks.id).filter_by(job_id=self.job_id).limit(1)):
            add_task(connection, self.job_id, FINISH_JOB)


def add_task(connection: Connection, job_id: int, name: str, priority: int = 0) -> int:
    """Record a task that is yet to be sent, and return its id."""
    statement = insert(job_tasks).values(job_id=job_id, name=name, priority=priority)
    return connection.execute(statement.returning(_tasks.id)).scalar_one()


def start_run(database: Database, job_id: int, task_id: int, *, is_retry: bool) -> Run | None:
    """Begin a run, unless the task is done or running. A retry replaces the run that failed."""
    started = update(job_tasks).filter_by(id=task_id, job_id=job_id)
    if not is_retry:
        started = started.filter_by(is_running=False)
    started = started.values(is_running=True, attempts=_tasks.attempts + 1, seen_at=database_now())
    with database.write() as connection:
        job = job_row(connection, job_id, lock=True)
        task = connection.execute(started.returning(_tasks.name, _tasks.attempts)).first()
        if task and job.state == "queued":
            update_job(connection, job_id, state="running")
    return Run(database, job, task_id, *task) if task else None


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
        """Vouch for the ``held`` tasks, and mark lost ones.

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

"""Writing each task's result once.

A task has a row from the transaction that calls for it until the one that writes its result.
A *run* is one attempt at a task.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection, Row, bindparam, delete, select, update

from scorestyle.store.columns import database_now
from scorestyle.store.database import Database
from scorestyle.store.jobs import job_row, update_job
from scorestyle.store.schema.jobs import job_tasks
from scorestyle.store.tasks import FINISH_JOB, add_task

_tasks = job_tasks.c
_ATTEMPTS = select(_tasks.attempts).filter_by(id=bindparam("task"))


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
            if connection.scalar(_ATTEMPTS, {"task": self.task_id}) != self.attempt:
                raise Superseded
            yield connection

    def report_progress(self, done: int, total: int) -> None:
        """Record how far the job has come."""
        with self.write() as connection:
            update_job(connection, self.job_id, progress=done / total)

    def complete(self, connection: Connection) -> None:
        """Delete the task, in the transaction of its result. The last one adds ``finish_job``."""
        connection.execute(delete(job_tasks).filter_by(id=self.task_id))
        if not connection.scalar(select(_tasks.id).filter_by(job_id=self.job_id).limit(1)):
            add_task(connection, self.job_id, FINISH_JOB)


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

"""The tables of jobs, of the schedule and of sessions.

A Double that holds a moment counts seconds since 1970 on the database's clock.
"""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
)

from scorestyle.store.columns import StorableText as Text
from scorestyle.store.schema.base import metadata, required

job_records = Table(
    "job_records",
    metadata,
    Column("id", Integer, primary_key=True),
    required("kind", Text),
    Column("state", Text, nullable=False, index=True),
    Column("corpus", Text),
    required("description", Text),
    required("request", JSON),
    Column("schedule_key", Text, index=True),  # lets the scheduler see what it already queued
    required("listed", Boolean, False),
    *(
        required(name, Integer, 0)
        for name in ("pending", "stored", "duplicates", "skipped", "failed")
    ),
    Column("error", Text),
    required("notices", JSON, list),
    Column("progress", Double),  # of a training or an evaluation, from 0 to 1
    Column("result", JSON(none_as_null=True)),
    required("asked_at", Double, 0.0),  # keeps older work from overwriting newer
    required("created_at", DateTime(timezone=True)),
    Column("finished_at", DateTime(timezone=True)),
    sqlite_autoincrement=True,
)

#: A job's upload and label file.
job_files = Table(
    "job_files",
    metadata,
    Column("job_id", ForeignKey("job_records.id"), primary_key=True),
    Column("role", Text, primary_key=True),
    required("name", Text),
    required("data", LargeBinary),
)

job_items = Table(
    "job_items",
    metadata,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    Column("job_id", ForeignKey("job_records.id"), nullable=False),
    Column("origin", Text),
    required("path", Text),
    Column("sha256", String(64)),  # NULL when the bytes could not be had
    required("size", Integer),  # compressed, in bytes
    required("labels", JSON),
    required("state", Text),  # the job's counter that counts it
    Column("reason", Text),
    required("corrections", JSON, dict),  # the labels from the job's own label file
    required("asked_at", Double, 0.0),  # when a retry found the file changed; else 0
    Column("task_id", Integer),  # the task that reads it
    Index("ix_job_items_task", "job_id", "state", "task_id"),
    sqlite_autoincrement=True,
)

#: The tasks that have yet to succeed, so that a lost one can be sent again.
job_tasks = Table(
    "job_tasks",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("job_id", ForeignKey("job_records.id"), nullable=False, index=True),
    required("name", Text),
    required("priority", Integer, 0),  # 0 is the most urgent, as in Celery on Redis
    required("attempts", Integer, 0),  # how often it was started
    required("is_running", Boolean, False),
    Column("seen_at", Double),  # when it was sent, then its last heartbeat; NULL until sent
    sqlite_autoincrement=True,
)

source_records = Table(
    "source_records",
    metadata,
    Column("id", Integer, primary_key=True),
    required("source", Text),
    required("corpus", Text),
    Column("instrumentation", Text),
    required("every_seconds", Double),
    required("due_at", Double),
    Column("last_job_id", ForeignKey("job_records.id")),
    sqlite_autoincrement=True,
)

#: When something may next happen: a request to a host, or a check for retraining.
turns = Table(
    "turns", metadata, Column("name", Text, primary_key=True), required("next_at", Double)
)

#: Browser sessions that were signed out before their cookie expired.
revoked_sessions = Table(
    "revoked_sessions",
    metadata,
    Column("id", Text, primary_key=True),
    required("expires_at", Double),
)

ACTIVE_STATES = ("queued", "running")
is_active = job_records.c.state.in_(ACTIVE_STATES)

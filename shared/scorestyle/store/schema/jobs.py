"""The tables of jobs and of the schedule."""

from typing import Any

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


def _lease() -> list[Column[Any]]:
    return [
        Column("lease_owner", Text),
        required("lease_until", Double, 0.0),  # seconds since 1970 on the database's clock
        required("attempts", Integer, 0),
    ]


job_records = Table(
    "job_records",
    metadata,
    Column("id", Integer, primary_key=True),
    required("kind", Text),
    required("lane", Text),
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
    required("served_at", Double, 0.0),
    required("created_at", DateTime(timezone=True)),
    Column("finished_at", DateTime(timezone=True)),
    *_lease(),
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
    required("size", Integer),
    required("labels", JSON),
    required("state", Text),  # the job's counter that counts it
    Column("reason", Text),
    *_lease(),
    Index("ix_job_items_queue", "job_id", "state", "id"),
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

ACTIVE_STATES = ("queued", "running")
is_active = job_records.c.state.in_(ACTIVE_STATES)

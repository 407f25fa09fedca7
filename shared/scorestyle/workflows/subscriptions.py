"""Sources that the scheduler crawls again and again."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime

from sqlalchemy import Connection, Row, delete, func, insert, or_, select, update

from scorestyle.errors import NotFoundError
from scorestyle.sources import canonical_source, default_corpus, redact
from scorestyle.store.columns import MAX_ID, database_now, iso_time
from scorestyle.store.database import serialize
from scorestyle.store.schema.jobs import is_active, job_records, source_records
from scorestyle.workflows.checks import checked_corpus, checked_instrumentation

#: Crawls wait mostly, so this many at once leave the workers room for other jobs.
MAX_CRAWLS = 3

_WITH_LAST_JOB = select(source_records, job_records.c.state).outerjoin_from(
    source_records, job_records
)


@dataclass(frozen=True)
class Subscription:
    """A scheduled source as ``sources`` shows it."""

    id: int
    source: str
    corpus: str
    instrumentation: str | None
    every_seconds: float
    next_crawl: str | None
    last_job: int | None
    last_state: str | None


def subscribe(
    connection: Connection,
    source: str,
    *,
    every_seconds: float,
    corpus: str | None = None,
    instrumentation: str | None = None,
) -> Subscription:
    """Schedule a source, due at once. Adding it to the same corpus again changes its schedule."""
    serialize(connection, "schedule")
    key = {
        "source": canonical_source(source),
        "corpus": checked_corpus(corpus or default_corpus(source)),
    }
    schedule = {
        "instrumentation": checked_instrumentation(instrumentation),
        "every_seconds": every_seconds,
        "due_at": database_now(),
    }
    returned = source_records.c.id
    source_id = connection.scalar(
        update(source_records).filter_by(**key).values(schedule).returning(returned)
    ) or connection.scalar(insert(source_records).values(**key, **schedule).returning(returned))
    return next(row for row in list_subscriptions(connection) if row.id == source_id)


def unsubscribe(connection: Connection, id_or_source: str) -> None:
    """Stop crawling a source. Its scores stay."""
    if id_or_source.isdecimal() and int(id_or_source) <= MAX_ID:
        chosen = source_records.c.id == int(id_or_source)
    else:
        chosen = source_records.c.source == canonical_source(id_or_source)
    if not connection.execute(delete(source_records).where(chosen)).rowcount:
        raise NotFoundError(f"{redact(id_or_source)} is not a scheduled source")


def list_subscriptions(connection: Connection) -> list[Subscription]:
    """Return the scheduled sources by id."""
    return [
        Subscription(
            id=row.id,
            source=redact(row.source),
            corpus=row.corpus,
            instrumentation=row.instrumentation,
            every_seconds=row.every_seconds,
            next_crawl=iso_time(datetime.fromtimestamp(row.due_at, UTC)),
            last_job=row.last_job_id,
            last_state=row.state,
        )
        for row in connection.execute(_WITH_LAST_JOB.order_by(source_records.c.id))
    ]


def due_subscriptions(connection: Connection) -> Sequence[Row]:
    """Return the due sources whose last crawl has ended, as many as there is room for."""
    serialize(connection, "schedule")
    is_idle = or_(job_records.c.id.is_(None), ~is_active)
    due = _WITH_LAST_JOB.where(source_records.c.due_at <= database_now(), is_idle)
    crawls = select(func.count()).select_from(_WITH_LAST_JOB.where(is_active).subquery())
    room = max(MAX_CRAWLS - connection.execute(crawls).scalar_one(), 0)
    return connection.execute(due.order_by(source_records.c.due_at).limit(room)).all()


def record_crawl(connection: Connection, source_id: int, job_id: int) -> None:
    """Note a source's latest job, and when the next is due."""
    due_at = database_now() + source_records.c.every_seconds
    crawled = update(source_records).filter_by(id=source_id)
    connection.execute(crawled.values(last_job_id=job_id, due_at=due_at))

"""Who works on what.

There are two kinds of work. A *step* is a job's listing, finishing or training; one process
does it. A *batch* is some of a job's files to read. Each is claimed under a lease that its
holder renews, so work whose holder has died is simply free to claim again.
"""

import logging
import math
import threading
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import pairwise
from uuid import uuid4

from sqlalchemy import ColumnElement, Connection, Row, Select, and_, case, or_, select, update

from scorestyle.errors import UnavailableError
from scorestyle.jobs.records import NO_LEASE, end_job, job_row, update_job
from scorestyle.score.limits import MIB
from scorestyle.store.columns import database_now
from scorestyle.store.database import Database, serialize
from scorestyle.store.schema.jobs import is_active, job_items, job_records

BATCH_FILES = 32
BATCH_BYTES = 8 * MIB
#: A file is tried once in a batch, then alone until its process has died this often in all.
MAX_FILE_ATTEMPTS = 4
#: Deaths in a row, without progress, after which a step's job fails.
MAX_STEP_ATTEMPTS = 8
#: Long steps that may run at once, so that a process is always left for short ones.
LANE_WIDTHS = {"crawl": 3, "train": 1}
STEP_PROCESSES = sum(LANE_WIDTHS.values()) + 2

logger = logging.getLogger(__name__)
_jobs, _items = job_records.c, job_items.c


class LostClaim(Exception):
    """The job was cancelled, or its work went to another process."""


@dataclass(frozen=True)
class Claim:
    """The right to do a job's next step or, with ``items``, to settle those."""

    job_id: int
    owner: str
    items: Sequence[Row] = ()


@dataclass(frozen=True)
class Backlog:
    """Work that nobody holds."""

    steps: int
    batches: int


def new_owner() -> str:
    """Return a name for one process's claims."""
    return uuid4().hex


def backlog(connection: Connection, job_id: int | None = None) -> Backlog:
    """Estimate the free work of one job, or of all."""
    pending = connection.scalars(_jobs_with_free_items(job_id).with_only_columns(_jobs.pending))
    batches = sum(math.ceil(count / 4) for count in pending)  # large files make small batches
    return Backlog(len(_free_steps(connection, job_id)), batches)


def claim_step(connection: Connection, seconds: float, job_id: int | None = None) -> Claim | None:
    """Claim the next step of one job, or of the oldest job that has one free."""
    serialize(connection, "claims")
    for free_id in _free_steps(connection, job_id):
        job = job_row(connection, free_id, lock=True)
        if job.finished_at is not None:
            continue
        if job.attempts >= MAX_STEP_ATTEMPTS:
            end_job(connection, job.id, "failed", error=f"its process died {job.attempts} times")
            continue
        claim = Claim(job.id, new_owner())
        lease = {"lease_owner": claim.owner, "lease_until": database_now() + seconds}
        update_job(connection, job.id, state="running", attempts=job.attempts + 1, **lease)
        return claim
    return None


def claim_batch(
    connection: Connection, seconds: float, owner: str, job_id: int | None = None
) -> Claim | None:
    """Claim files of the job that was served longest ago, so that jobs take turns."""
    serialize(connection, "claims")
    chosen = connection.scalar(_jobs_with_free_items(job_id).order_by(_jobs.served_at).limit(1))
    if chosen is None:
        return None
    update_job(connection, chosen, served_at=database_now())
    free = select(job_items).where(_is_free_item(chosen)).order_by(_items.id).limit(BATCH_FILES)
    items = _one_batch(connection.execute(free).all())
    if not items:
        return None
    claimed = update(job_items).where(_items.id.in_([item.id for item in items]))
    lease = {"lease_owner": owner, "lease_until": database_now() + seconds}
    connection.execute(claimed.values(attempts=_items.attempts + 1, **lease))
    return Claim(chosen, owner, items)


def confirm(connection: Connection, claim: Claim) -> Row:
    """Lock and return the claim's job; raise LostClaim unless the claim may still write."""
    job = job_row(connection, claim.job_id, lock=True)
    if job.finished_at is not None or not (claim.items or job.lease_owner == claim.owner):
        raise LostClaim
    return job


def release(connection: Connection, owner: str) -> None:
    """Free at once what a process held when it died."""
    for table in (job_records, job_items):
        held = update(table).filter_by(lease_owner=owner)
        connection.execute(held.values(NO_LEASE))


def held_items(claim: Claim) -> ColumnElement[bool]:
    """Select those of the claim's items that no other process has taken over."""
    ids = [item.id for item in claim.items]
    return and_(_items.id.in_(ids), _items.lease_owner == claim.owner)


@contextmanager
def renewing(database: Database, claim: Claim) -> Iterator[None]:
    """Keep the claim's lease alive from a thread."""
    seconds = database.settings.lease_time
    if claim.items:
        held = update(job_items).where(held_items(claim))
    else:
        held = update(job_records).filter_by(id=claim.job_id, lease_owner=claim.owner)
    done = threading.Event()

    def renew() -> None:
        while not done.wait(seconds / 4):
            try:
                with database.write() as connection:
                    job_row(connection, claim.job_id, lock=True)
                    connection.execute(held.values(lease_until=database_now() + seconds))
            except UnavailableError as error:
                logger.warning("lease not renewed: %s", error, extra={"job": claim.job_id})

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def _one_batch(free: Sequence[Row]) -> list[Row]:
    """Take files up to the size of a batch. One whose process has died before goes alone."""
    batch, size = list(free[:1]), 0
    for previous, item in pairwise(free):
        size += previous.size
        if previous.attempts or item.attempts or size + item.size > BATCH_BYTES:
            break
        batch.append(item)
    return batch


def _is_free_item(job_id: int | ColumnElement[int]) -> ColumnElement[bool]:
    is_pending = and_(_items.job_id == job_id, _items.state == "pending")
    return and_(is_pending, _items.lease_until < database_now())


def _active_jobs(job_id: int | None) -> Select:
    query = select(_jobs.id).where(is_active)
    return query if job_id is None else query.where(_jobs.id == job_id)


def _jobs_with_free_items(job_id: int | None) -> Select:
    has_free_item = select(_items.id).where(_is_free_item(_jobs.id)).exists()
    return _active_jobs(job_id).where(_jobs.pending > 0, has_free_item)


def _free_steps(connection: Connection, job_id: int | None) -> list[int]:
    is_held = _jobs.lease_until >= database_now()
    has_step = or_(~_jobs.listed, _jobs.pending == 0)
    lane = case((_jobs.listed, "finishing"), else_=_jobs.lane)
    query = _active_jobs(job_id).add_columns(lane.label("lane"), is_held.label("is_held"))
    rows = connection.execute(query.where(has_step).order_by(_jobs.id)).all()
    taken = Counter(row.lane for row in rows if row.is_held)
    free = []
    for row in rows:
        if not row.is_held and taken[row.lane] < LANE_WIDTHS.get(row.lane, len(rows)):
            taken[row.lane] += 1
            free.append(row.id)
    return free

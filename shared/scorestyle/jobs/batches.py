"""Reading a batch of a job's files, and storing their features."""

import faulthandler
import logging
import os
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path

from sqlalchemy import Connection, Row, select, update

from scorestyle.errors import ScoreError
from scorestyle.extraction import extract_profile
from scorestyle.jobs.claims import (
    MAX_FILE_ATTEMPTS,
    Claim,
    LostClaim,
    claim_batch,
    confirm,
    held_items,
    renewing,
)
from scorestyle.jobs.settling import Item, recount, settle
from scorestyle.labels.instrumentation import instrumentation_of
from scorestyle.reading import read_score
from scorestyle.store.contents import load_contents
from scorestyle.store.database import Database
from scorestyle.store.profiles import Reading, current_descriptions, save_readings
from scorestyle.store.schema.jobs import job_items

logger = logging.getLogger(__name__)


def work_on_batch(database: Database, owner: str, job_id: int | None = None) -> bool:
    """Claim, read and settle one batch; tell whether there was one.

    Running past the time limit ends the process, after which each file is tried alone. So call
    this only where a supervisor starts another.
    """
    with database.write() as connection:
        claim = claim_batch(connection, database.settings.lease_time, owner, job_id)
    if claim is None:
        return False
    with renewing(database, claim), suppress(LostClaim):
        with database.read() as connection:
            hashes = {item.sha256 for item in claim.items}
            unread = hashes - set(current_descriptions(connection, hashes))
            contents = load_contents(connection, unread)
        with _time_limit(database.settings.file_time_limit):
            readings, reasons = _read(claim, contents)
        with database.write() as connection:
            save_readings(connection, readings)
        with database.write() as connection:
            _settle(connection, claim, reasons)
    return True


def _read(claim: Claim, contents: Mapping[str, bytes]) -> tuple[list[Reading], dict[int, str]]:
    """Return the new readings, and why each other item failed."""
    readings, reasons = {}, {}
    for item in (item for item in claim.items if item.sha256 in contents):
        if item.attempts >= MAX_FILE_ATTEMPTS:
            reasons[item.id] = (
                f"set aside: in {item.attempts} tries, reading it killed the worker or ran past "
                "SCORESTYLE_FILE_TIME_LIMIT"
            )
            continue
        try:
            readings[item.sha256] = _reading(item, contents[item.sha256])
        except ScoreError as error:
            reasons[item.id] = str(error)
        except Exception as error:  # our bug, yet no reason to fail the other files
            logger.exception("internal error", extra={"job": claim.job_id, "path": item.path})
            reasons[item.id] = f"internal error: {type(error).__name__}: {error}"
    return list(readings.values()), reasons


def _reading(item: Row, data: bytes) -> Reading:
    score = read_score(data, item.path)
    profile = extract_profile(score)
    return Reading(
        item.sha256, item.path, score.format, instrumentation_of(score), score.header, profile
    )


@contextmanager
def _time_limit(seconds: float) -> Iterator[None]:
    """End the process if the block runs too long, even inside a C library."""
    with Path(os.devnull).open("w") as nowhere:
        faulthandler.dump_traceback_later(seconds, exit=True, file=nowhere)
        try:
            yield
        finally:
            faulthandler.cancel_dump_traceback_later()


def _settle(connection: Connection, claim: Claim, reasons: dict[int, str]) -> None:
    job = confirm(connection, claim)
    held = set(connection.scalars(select(job_items.c.id).where(held_items(claim))))
    items = {
        row.id: Item(row.origin, row.path, row.sha256, row.size, row.labels)
        for row in claim.items
        if row.id in held
    }
    for item_id in held & set(reasons):
        items[item_id].state, items[item_id].reason = "failed", reasons[item_id]
    settle(connection, job, list(items.values()))
    outcomes = defaultdict(list)
    for item_id, item in items.items():
        outcomes[item.state, item.reason].append(item_id)
    for (state, reason), ids in outcomes.items():
        settled = update(job_items).where(job_items.c.id.in_(ids))
        connection.execute(settled.values(state=state, reason=reason, lease_owner=None))
    changes = Counter(item.state for item in items.values())
    changes["pending"] -= len(items)
    recount(connection, job.id, changes)

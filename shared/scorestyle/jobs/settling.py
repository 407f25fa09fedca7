"""Giving a job's files their outcome, and counting them."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import Connection, Row

from scorestyle.jobs.records import update_job
from scorestyle.store.entries import Arrival, add_entries, take_up_new_readings
from scorestyle.store.profiles import current_descriptions
from scorestyle.store.schema.jobs import job_records


@dataclass
class Item:
    """One file of a job: a row of ``job_items``."""

    origin: str | None
    path: str
    sha256: str | None
    size: int
    labels: Mapping[str, str]
    state: str = "pending"
    reason: str | None = None


def settle(connection: Connection, job: Row, items: Sequence[Item]) -> None:
    """Store those pending items whose content has been read, and set their state."""
    pending = {item.sha256 for item in items if item.state == "pending" and item.sha256}
    described = current_descriptions(connection, pending)
    wanted = job.request.get("instrumentation")
    arrivals: list[tuple[Item, Arrival]] = []
    for item in items:
        found = described.get(item.sha256 or "") if item.state == "pending" else None
        if found is None:
            continue
        if job.kind == "refresh":
            item.state = "stored"
        elif wanted and found.instrumentation != wanted:
            item.state, item.reason = "skipped", f"{found.instrumentation}, not {wanted}"
        else:
            arrival = Arrival(found.sha256, item.origin, item.path, item.labels, found.header)
            arrivals.append((item, arrival))
    if job.kind == "refresh":
        take_up_new_readings(connection, described)
    elif arrivals:
        added = add_entries(connection, job.corpus, [arrival for _, arrival in arrivals])
        for item, arrival in arrivals:
            item.state = "stored" if arrival.sha256 in added else "duplicates"
            added.discard(arrival.sha256)


def recount(connection: Connection, job_id: int, changes: Counter[str], **others: object) -> None:
    """Add to a job's counters, which are named as the items' states."""
    counters = {state: job_records.c[state] + change for state, change in changes.items()}
    update_job(connection, job_id, **counters, **others)

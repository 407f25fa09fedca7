"""Queuing what keeps scores, features and models current. Asking twice queues nothing twice."""

import logging

from sqlalchemy import ColumnElement, Connection, select

from scorestyle.jobs.submitting import submit_ingest, submit_job
from scorestyle.store.database import Database, serialize
from scorestyle.store.schema.jobs import is_active, job_records
from scorestyle.store.turns import take_turn_if_due
from scorestyle.workflows.extract import create_views, extraction_key, outdated_contents
from scorestyle.workflows.subscriptions import due_subscriptions, record_crawl

logger = logging.getLogger(__name__)
_jobs = job_records.c


def queue_due_jobs(database: Database) -> None:
    """Queue the crawls, the extraction and the trainings that are due."""
    create_views(database)  # of families that a user has added
    with database.write() as connection:
        crawls = queue_due_crawls(connection)
    queue_refresh(database)
    for job_id in crawls + queue_retraining(database):
        logger.info("job queued", extra={"job": job_id})


def queue_due_crawls(connection: Connection) -> list[int]:
    """Queue a crawl of each due source, and return the jobs' ids."""
    job_ids = []
    for due in due_subscriptions(connection):
        options = {"corpus": due.corpus, "instrumentation": due.instrumentation}
        job_ids.append(submit_ingest(connection, [due.source], schedule_key="crawl", **options))
        record_crawl(connection, due.id, job_ids[-1])
    return job_ids


def queue_refresh(database: Database) -> int | None:
    """Have missing and outdated features extracted; return the job, if one is needed."""
    with database.read() as connection:
        outdated = len(outdated_contents(connection))
    if not outdated:
        return None
    # Files that this release cannot read stay outdated; the key keeps them from an endless loop.
    key = f"refresh {outdated} to {extraction_key()}"
    with database.write() as connection:
        serialize(connection, "schedule")
        if running := _find_job(connection, is_active, _jobs.kind == "refresh"):
            return running
        was_in_vain = _jobs.schedule_key == key, _jobs.state != "cancelled", _jobs.stored == 0
        if _find_job(connection, *was_in_vain):
            return None
        description = "missing and outdated features"
        return submit_job(
            connection, "refresh", description=description, request={}, schedule_key=key
        )


def queue_retraining(database: Database) -> list[int]:
    """When the time has come, queue a training for each target whose data has changed.

    A model whose features are outdated does not wait for the time.
    """
    from scorestyle.workflows.retrain import due_retrainings

    with database.write() as connection:
        if _find_job(connection, is_active, _jobs.kind.in_(["refresh", "train"])):
            return []
        is_time = take_turn_if_due(connection, "retraining", database.settings.retrain_every)
    with database.read() as connection:
        due = due_retrainings(connection, is_time)
    with database.write() as connection:
        serialize(connection, "schedule")
        return [
            submit_job(
                connection,
                "train",
                description=each.target,
                request=each.request,
                schedule_key=each.key,
            )
            for each in due
            if not _find_job(connection, _jobs.schedule_key == each.key)
        ]


def _find_job(connection: Connection, *conditions: ColumnElement[bool]) -> int | None:
    return connection.scalar(select(_jobs.id).where(*conditions).limit(1))

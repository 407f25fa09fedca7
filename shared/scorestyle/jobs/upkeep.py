"""Queuing what keeps features and models current. Asking twice queues nothing twice."""

from dataclasses import asdict

from sqlalchemy import ColumnElement, Connection, func, select

from scorestyle.errors import LearningError, NotFoundError
from scorestyle.extraction import FEATURE_VERSION
from scorestyle.jobs.records import submit
from scorestyle.store.database import Database, serialize
from scorestyle.store.labelled import STANDARD_TARGETS, labelled_scores
from scorestyle.store.models import has_learned, published_models
from scorestyle.store.profiles import is_current
from scorestyle.store.schema.jobs import is_active, job_records
from scorestyle.store.schema.scores import profiles
from scorestyle.store.turns import take_turn_if_due

_jobs = job_records.c


def queue_refresh(database: Database) -> int | None:
    """Have outdated features extracted again; return the job that does so, if one is needed."""
    with database.read() as connection:
        outdated = connection.scalar(select(func.count()).select_from(profiles).where(~is_current))
    if not outdated:
        return None
    # Files that this release cannot read stay outdated; the key keeps them from an endless loop.
    key = f"refresh {outdated} to version {FEATURE_VERSION}"
    with database.write() as connection:
        serialize(connection, "schedule")
        if running := _find_job(connection, is_active, _jobs.kind == "refresh"):
            return running
        if _find_job(
            connection, _jobs.schedule_key == key, _jobs.state == "done", _jobs.stored == 0
        ):
            return None
        description = f"features of version {FEATURE_VERSION}"
        return submit(
            connection,
            kind="refresh",
            lane="local",
            description=description,
            request={},
            schedule_key=key,
        )


def queue_retraining(database: Database) -> list[int]:
    """When the time has come, queue a training for each target whose data has changed.

    A target keeps the corpus and recipe of its published model. A model of an older feature
    version does not wait for the time.
    """
    from scorestyle.workflows.train import Plan, data_fingerprint

    with database.write() as connection:
        serialize(connection, "schedule")
        if _find_job(connection, is_active, _jobs.kind.in_(["refresh", "train"])):
            return []
        published = published_models(connection)
        plans = {name: Plan(name, model.corpus, model.recipe) for name, model in published.items()}
        if take_turn_if_due(connection, "retraining", database.settings.retrain_every):
            plans = {target: Plan(target) for target in STANDARD_TARGETS} | plans
        else:
            plans = {name: plan for name, plan in plans.items() if not published[name].is_usable}
        job_ids = []
        for plan in plans.values():
            try:
                scores = labelled_scores(connection, plan.target, plan.corpus)
            except (LearningError, NotFoundError):
                continue
            fingerprint = data_fingerprint(plan, scores)
            key = f"train {plan.target} {fingerprint}"
            if (
                len({score.label for score in scores}) > 1
                and not has_learned(connection, plan.target, fingerprint)
                and not _find_job(connection, _jobs.schedule_key == key)
            ):
                job = {"corpus": plan.corpus, "description": plan.target, "request": asdict(plan)}
                job_ids.append(
                    submit(connection, kind="train", lane="train", schedule_key=key, **job)
                )
        return job_ids


def _find_job(connection: Connection, *conditions: ColumnElement[bool]) -> int | None:
    return connection.scalar(select(_jobs.id).where(*conditions).limit(1))

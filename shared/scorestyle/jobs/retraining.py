"""The step of a scheduled training: fit a model, and publish it only if it is no worse."""

from dataclasses import replace

import numpy as np

from scorestyle.jobs.claims import Claim, confirm
from scorestyle.jobs.records import end_job, job_row
from scorestyle.learning.evaluation.holdout import Trial, held_out_scores, objection, run_trial
from scorestyle.learning.recipes import parse_recipe
from scorestyle.store.database import Database
from scorestyle.store.models import learned_labels, lock_models, published_models
from scorestyle.workflows.train import Material, Plan, fit_candidate, gather, store_candidate


def retrain(database: Database, claim: Claim) -> None:
    """Store the candidate as published or rejected, and end the job."""
    with database.read() as connection:
        plan = Plan(**job_row(connection, claim.job_id).request)
        present = published_models(connection).get(plan.target)
        learned = learned_labels(connection, present.id) if present and present.is_usable else None
    candidate = fit_candidate(gather(database, plan))
    why_not = None
    if present and (present.corpus, present.recipe) != (plan.corpus, plan.recipe):
        why_not = f"model {present.id} of another corpus or recipe was published meanwhile"
    elif learned is not None:
        why_not = objection(candidate.trial, _trial_of_present(candidate.material, learned))
    with database.write() as connection:
        confirm(connection, claim)
        lock_models(connection)
        if published_models(connection).get(plan.target) != present:
            why_not = "the published model changed while this one was fitted"
        model = store_candidate(
            connection, candidate, "rejected" if why_not else "published", why_not
        )
        notice = f"model {model.id} {model.state}" + (f": {why_not}" if why_not else "")
        end_job(connection, claim.job_id, "done", listed=True, notices=[notice])


def _trial_of_present(material: Material, learned: dict[str, str]) -> Trial | None:
    """Put the present model to the candidate's test, refitted without the held-out works.

    Testing on new works alone would not do: if their labels are wrong, they cannot show it.
    """
    held = held_out_scores(material.dataset)
    labels = np.array([learned.get(score.sha256, "") for score in material.scores])
    training = replace(material.dataset, labels=labels).take(np.flatnonzero(~held & (labels != "")))
    test = material.dataset.take(np.flatnonzero(held))
    return run_trial(parse_recipe(material.plan.recipe), training, test)

"""Scheduled training: what is due, and whether the new model is good enough to publish."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np
from sqlalchemy import Connection

from scorestyle.errors import ScorestyleError
from scorestyle.extraction.registry import versions
from scorestyle.labels.spellings import label_key
from scorestyle.learning.evaluation import gate
from scorestyle.learning.evaluation.holdout import Trial, holdout_folds, model_trial, refit_trial
from scorestyle.learning.evaluation.splits import Fold
from scorestyle.learning.recipes import parse_recipe
from scorestyle.learning.repertoire import REPERTOIRE_READS, Repertoire
from scorestyle.learning.starter import STARTER_TARGETS, starter_model
from scorestyle.store import models
from scorestyle.store.database import Database
from scorestyle.store.labelled import labelled_scores
from scorestyle.store.models import ModelRecord
from scorestyle.store.publishing import lock_models, pinned_targets, promote
from scorestyle.store.selection import Selection
from scorestyle.workflows.plans import Material, Plan, data_fingerprint, gather, number_of
from scorestyle.workflows.train import Candidate, store_candidate

#: Up to this many scores, every fifth of the works is held out in turn; beyond, only one.
_MAX_CROSS_VALIDATED = 500
#: A model can be fitted again if the library still has this share of its scores.
_SHARE_TO_REFIT = 0.8


class Retraining(NamedTuple):
    """A training that is due."""

    target: str
    #: Equal for the same work, so that it is queued once.
    key: str
    #: For :func:`judge`.
    request: dict[str, Any]


@dataclass(frozen=True)
class Decision:
    """A fitted candidate, and why it must not be published, if there is a reason."""

    candidate: Candidate
    #: The published model, and whether the target was pinned, when the fitting began.
    present: ModelRecord | None
    pinned: bool
    objection: str | None


def due_retrainings(connection: Connection, everything: bool) -> list[Retraining]:
    """Return a refit for each outdated model and, if ``everything``, for each change of data.

    A target keeps the plan of its published model. A pinned one ignores changes of data, and an
    imported model is left alone.
    """
    published, pinned = models.published_models(connection), pinned_targets(connection)
    due = []
    for target in dict.fromkeys([*STARTER_TARGETS, *published]):
        present = published.get(target)
        if present and present.selection is None:
            continue
        # Without its labels, its corpus or its families, a target has nothing to learn from.
        with suppress(ScorestyleError):
            plan = _plan_of(present) if present else Plan(target)
            features = sorted(versions(parse_recipe(plan.recipe).needs).items())
            if present and not present.is_usable:
                request = plan.to_json() | {"refits": present.id}
                due.append(Retraining(target, f"refit {present.id} {features}", request))
            if everything and target not in pinned:
                scores = labelled_scores(connection, target, plan.selection)
                fingerprint = data_fingerprint(plan, scores)
                known = models.has_learned(connection, target, fingerprint) or (
                    present and present.data_fingerprint == fingerprint
                )
                if not known and len({score.label for score in scores}) > 1:
                    key = f"train {target} {fingerprint} {features}"
                    due.append(Retraining(target, key, plan.to_json()))
    return due


def judge(database: Database, request: Mapping[str, Any]) -> Decision:
    """Fit the model that a :class:`Retraining` asks for, and test it against the one in use."""
    plan = Plan.from_json(request)
    with database.read() as connection:
        present = models.published_models(connection).get(plan.target)
        pinned = plan.target in pinned_targets(connection)
        learned = models.learned_labels(connection, present.id) if present else {}
    refits = present is not None and present.id == request.get("refits")
    # The starter is a rival until the user has chosen a model over it.
    rivals_starter = plan.target in STARTER_TARGETS and (present is None or present.automatic)
    starter = starter_model(plan.target) if rivals_starter else None

    also_read = [*starter.reads, *REPERTOIRE_READS] if starter else []
    material = gather(database, plan, also_read=also_read)
    can_refit = _can_refit(material, learned)
    if refits and can_refit:
        del material  # a large library would not fit in memory twice
        material = gather(database, plan, also_read=also_read, labels=learned)
    elif present and present.is_usable and not can_refit:
        del material
        material = gather(database, plan, also_read=[*also_read, *present.reads])
    dataset, recipe = material.dataset, parse_recipe(plan.recipe)
    folds = holdout_folds(dataset, seed=plan.seed)
    folds = folds if len(dataset) <= _MAX_CROSS_VALIDATED else folds[:1]
    trial = refit_trial(recipe, dataset, folds)

    if pinned and not refits:
        objection: str | None = f"the model for {plan.target} is pinned"
    elif present and not _has_plan(present, plan):
        objection = f"model {present.id} of other scores or another recipe was published meanwhile"
    elif (objection := gate.object_to_evidence(trial)) or trial is None:
        # The user's own model, from the same scores as before, needs no new proof.
        objection = None if refits and not starter else objection
    else:
        objection = (
            gate.object_to_guessing(trial)
            or (
                present
                and _compare_with_published(database, present, learned, material, folds, trial)
            )
            or (_compare_with_starter(material, trial) if starter else None)
        )
    key = partial(label_key, plan.target)
    repertoire = Repertoire.survey(dataset, starter, key) if starter else None
    candidate = Candidate(material, recipe.fit(dataset), trial, repertoire)
    return Decision(candidate, present, pinned, objection)


def store_decision(connection: Connection, decision: Decision) -> ModelRecord:
    """Store the candidate as published or as rejected. A choice made meanwhile prevails."""
    lock_models(connection)
    target, objection = decision.candidate.material.plan.target, decision.objection
    now = models.published_models(connection).get(target), target in pinned_targets(connection)
    if now != (decision.present, decision.pinned):
        objection = "the model in use was chosen or changed while this one was fitted"
    model = store_candidate(connection, decision.candidate, "rejected", objection)
    if not objection:
        promote(connection, model)
    return models.get_model(connection, model.id)


def refit_outdated(database: Database) -> None:
    """Refit the outdated published models here and now, as the scheduler would."""
    with database.read() as connection:
        published = models.published_models(connection)
        due = [
            retraining
            for retraining in due_retrainings(connection, everything=False)
            if not models.has_rejected_refit(connection, published[retraining.target])
        ]
    for retraining in due:
        with suppress(ScorestyleError):  # the model stays outdated, and asking for it says so
            decision = judge(database, retraining.request)
            with database.write() as connection:
                store_decision(connection, decision)


def _plan_of(model: ModelRecord) -> Plan:
    selection = Selection.from_json(model.selection or Selection().to_json())
    numeric = model.target == "year" or not model.classes
    return Plan(model.target, selection, model.recipe, numeric, model.seed)


def _has_plan(model: ModelRecord, plan: Plan) -> bool:
    theirs = _plan_of(model)
    same = (theirs.selection, theirs.recipe) == (plan.selection, plan.recipe)
    return same and model.selection is not None


def _can_refit(material: Material, learned: Mapping[str, str]) -> bool:
    return sum(s.sha256 in learned for s in material.scores) >= _SHARE_TO_REFIT * len(learned)


def _compare_with_published(
    database: Database,
    present: ModelRecord,
    learned: Mapping[str, str],
    material: Material,
    folds: list[Fold],
    trial: Trial,
) -> str | None:
    """Put the published model to the same test, refitted without the held-out works.

    Testing on new works alone would not do: if their labels are wrong, they cannot show it.
    If its scores have left the library, the model is tested as it stands.
    """
    dataset, target, recipe = material.dataset, present.target, parse_recipe(present.recipe)
    stands = present.is_usable and dataset.numeric == (not present.classes)
    if stands and not _can_refit(material, learned):
        with database.read() as connection:
            model = recipe.load(models.model_weights(connection, present.id))
        rival = model_trial(model, dataset, trial.rows, partial(label_key, target))
        return gate.object_for_predecessor(trial, rival)
    labels: list[Any] = [learned.get(score.sha256) for score in material.scores]
    if dataset.numeric:
        labels = [label and number_of(target, label) for label in labels]
    else:
        spelling = {label_key(target, label): label for label in np.unique(dataset.labels).tolist()}
        labels = [label and spelling.get(label_key(target, label), label) for label in labels]
    twin = refit_trial(recipe, dataset, folds, learned=labels)
    return gate.object_for_predecessor(trial, twin) if twin else None


def _compare_with_starter(material: Material, trial: Trial) -> str | None:
    target = material.plan.target
    starter, key = starter_model(target), partial(label_key, target)
    rival = model_trial(starter, material.dataset, trial.rows, key)
    classes = set(map(key, starter.classes))
    nameable = [trial.numeric or key(label) in classes for label in trial.labels.tolist()]
    return gate.object_for_starter(trial, rival, np.array(nameable))

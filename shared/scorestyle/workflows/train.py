"""From stored, labelled scores to a stored model."""

from dataclasses import dataclass

from sqlalchemy import Connection

from scorestyle.errors import UsageError
from scorestyle.extraction.registry import versions
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.evaluation.holdout import Trial, holdout_folds, refit_trial
from scorestyle.learning.recipes import parse_recipe
from scorestyle.learning.repertoire import REPERTOIRE_READS, Repertoire
from scorestyle.store.database import Database
from scorestyle.store.models import ModelRecord, get_model, save_model
from scorestyle.store.publishing import promote, set_pin
from scorestyle.workflows.plans import (
    Material,
    Plan,
    gather,
    join_notes,
    program_versions,
)

_UNMEASURED = "not tested, since too little is left to learn from when a fifth of the works is out"


@dataclass(frozen=True)
class Candidate:
    """A fitted model that is not stored yet."""

    material: Material
    classifier: Classifier
    trial: Trial | None
    #: Given if the model is to stand in for the starter within this range only.
    repertoire: Repertoire | None = None


def train(
    database: Database, plan: Plan, *, publish: bool = True, pin: bool = False
) -> ModelRecord:
    """Fit a model on the library's labelled scores, and store it.

    Parameters
    ----------
    publish
        Let it answer for its target. The scheduler then keeps to this plan: it refits the model
        when the plan's scores change, and publishes the refit if that is no worse.
    pin
        Keep this very model published until the target is released.
    """
    check_publishing(publish=publish, pin=pin)
    candidate = fit_candidate(gather(database, plan))
    with database.write() as connection:
        return store_trained(connection, candidate, publish=publish, pin=pin)


def check_publishing(*, publish: bool, pin: bool) -> None:
    """Refuse options of :func:`train` that contradict each other."""
    if pin and not publish:
        raise UsageError("only a model that is published can be pinned")


def fit_candidate(material: Material) -> Candidate:
    """Measure the recipe on a fifth of the works, then fit it on all."""
    recipe, dataset = parse_recipe(material.plan.recipe), material.dataset
    trial = refit_trial(recipe, dataset, holdout_folds(dataset, seed=material.plan.seed)[:1])
    return Candidate(material, recipe.fit(dataset), trial)


def store_trained(
    connection: Connection, candidate: Candidate, *, publish: bool, pin: bool
) -> ModelRecord:
    """Store a model that the user asked for, as :func:`train` describes."""
    model = store_candidate(connection, candidate, "unpublished")
    if publish:
        promote(connection, model)
        set_pin(connection, model.target, "train" if pin else None)
    return get_model(connection, model.id)


def store_candidate(
    connection: Connection, candidate: Candidate, state: str, note: str | None = None
) -> ModelRecord:
    """Store a model as ``unpublished``, ``rejected`` or ``demo``."""
    material, trial, repertoire = candidate.material, candidate.trial, candidate.repertoire
    plan = material.plan
    return save_model(
        connection,
        candidate.classifier.to_bytes(),
        {score.sha256: score.label for score in material.scores},
        repertoire.to_bytes() if repertoire else None,
        target=plan.target,
        corpus=plan.corpus,
        selection=plan.selection.to_json(),
        recipe=plan.recipe,
        state=state,
        automatic=repertoire is not None,
        reads={**candidate.classifier.reads, **versions(REPERTOIRE_READS if repertoire else ())},
        data_fingerprint=material.fingerprint,
        seed=plan.seed,
        classes=list(candidate.classifier.classes),
        tested_scores=len(trial) if trial else 0,
        versions=program_versions(),
        note=join_notes(note, material.note, None if trial else _UNMEASURED),
        **(trial.measures() if trial else {}),
    )

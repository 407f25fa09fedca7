"""From stored, labelled scores to a stored model."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import numpy as np
from sqlalchemy import Connection

from scorestyle.extraction import FEATURE_VERSION
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.cross_validation import check_learnable, thin_classes
from scorestyle.learning.evaluation.holdout import Trial, held_out_scores, run_trial
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.store.database import Database
from scorestyle.store.labelled import LabelledScore, labelled_scores, load_dataset
from scorestyle.store.models import ModelRecord, get_model, publish_model, save_model


@dataclass(frozen=True)
class Plan:
    """What to learn, from which scores, and how."""

    target: str
    corpus: str | None = None
    recipe: str = DEFAULT_RECIPE


@dataclass(frozen=True)
class Material:
    """A plan's scores and, in the same order, their dataset."""

    plan: Plan
    fingerprint: str
    scores: Sequence[LabelledScore]
    dataset: Dataset
    #: Says which classes were left out for having a single work.
    note: str | None


@dataclass(frozen=True)
class Candidate:
    """A fitted model that is not stored yet."""

    material: Material
    classifier: Classifier
    trial: Trial | None


def data_fingerprint(plan: Plan, scores: Sequence[LabelledScore]) -> str:
    """Return a hash of all that decides what a training gives."""
    rows = sorted((score.sha256, score.label, score.composer, score.works) for score in scores)
    subject = [FEATURE_VERSION, parse_recipe(plan.recipe).spec, rows]
    return hashlib.sha256(json.dumps(subject).encode()).hexdigest()


def gather(database: Database, plan: Plan, *, keep_thin: bool = False) -> Material:
    """Load what the plan learns from. Thin classes, of only one work, are left out unless kept."""
    recipe = parse_recipe(plan.recipe)
    with database.read() as connection:
        scores = labelled_scores(connection, plan.target, plan.corpus)
        dataset = load_dataset(connection, scores, recipe.needs)
    thin = [] if keep_thin else thin_classes(dataset.labels, dataset.works)
    if len(set(dataset.labels)) - len(thin) < 2:
        check_learnable(dataset)  # raises, and says what is lacking
    kept = np.flatnonzero(~np.isin(dataset.labels, thin))
    return Material(
        plan=plan,
        fingerprint=data_fingerprint(plan, scores),
        scores=[scores[row] for row in kept],
        dataset=dataset.take(kept),
        note=f"left out, with only one work each: {', '.join(thin)}" if thin else None,
    )


def fit_candidate(material: Material) -> Candidate:
    """Measure the recipe on held-out works, then fit it on all."""
    recipe, dataset = parse_recipe(material.plan.recipe), material.dataset
    held = held_out_scores(dataset)
    trial = run_trial(
        recipe, dataset.take(np.flatnonzero(~held)), dataset.take(np.flatnonzero(held))
    )
    return Candidate(material, recipe.fit(dataset), trial)


def store_candidate(
    connection: Connection, candidate: Candidate, state: str, note: str | None = None
) -> ModelRecord:
    """Store a model as ``published``, ``rejected`` or ``demo``."""
    material, trial = candidate.material, candidate.trial
    model_id = save_model(
        connection,
        candidate.classifier.to_bytes(),
        {score.sha256: score.label for score in material.scores},
        target=material.plan.target,
        corpus=material.plan.corpus,
        recipe=parse_recipe(material.plan.recipe).spec,
        state="retired" if state == "published" else state,
        data_fingerprint=material.fingerprint,
        scores=len(material.scores),
        classes=list(candidate.classifier.classes),
        accuracy=trial and trial.accuracy,
        balanced_accuracy=trial and trial.balanced_accuracy,
        tested_scores=trial.scores if trial else 0,
        versions={name: version(name) for name in ("scorestyle", "numpy", "scikit-learn")},
        note="; ".join(filter(None, [note, material.note])) or None,
    )
    return (publish_model if state == "published" else get_model)(connection, model_id)


def train(database: Database, plan: Plan) -> ModelRecord:
    """Fit a model and publish it."""
    candidate = fit_candidate(gather(database, plan))
    with database.write() as connection:
        return store_candidate(connection, candidate, "published")

"""What models make of the labels: accuracy, telling features and doubts, all on held-out works."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from scorestyle.errors import LearningError
from scorestyle.extraction.registry import THESIS_FAMILIES, features_of
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset, Rows
from scorestyle.learning.evaluation.cross_validation import cross_validate, partition
from scorestyle.learning.evaluation.results import Evaluation
from scorestyle.learning.evaluation.splits import sample_rows
from scorestyle.learning.importance import Importance, rank_by_effect
from scorestyle.learning.recipes import FAMILY_RECIPE, Recipe, parse_recipe
from scorestyle.learning.studies.forest import rank_features
from scorestyle.workflows.plans import Material

#: A model learns from about this many scores at most. Every score is still tested.
MAX_LEARNED = 3000
#: Of more classes, the largest are studied: an SVM's cost grows with the square of their number.
MAX_CLASSES = 200
MAX_DOUBTS = 40
_MIN_LEARNED_PER_CLASS = 10


@dataclass(frozen=True, eq=False)
class Findings:
    """All that needs two classes of two works each, or five works with a number."""

    #: The tested scores, in the order of every evaluation's answers.
    material: Material
    evaluation: Evaluation
    #: For each of them, the model that it was held out from.
    models: list[Classifier]
    #: The recipe that compares families, and its results on all of them and on each alone.
    family_recipe: str
    families: dict[str, Evaluation]
    ranking: list[Importance]
    #: With the recipe ``thesis``, also that study's ranking by a random forest.
    forest: list[Importance]
    #: Whether the models learned from a sample of their training folds.
    is_sampled: bool


@dataclass(frozen=True)
class _SampledRecipe(Recipe):
    """A recipe that learns from a sample, and keeps each fold's model."""

    seed: int = 0
    models: list[Classifier] = field(default_factory=list)

    def fit(self, dataset: Dataset) -> Classifier:
        self.models.append(super().fit(_sample(dataset, self.seed)))
        return self.models[-1]


@dataclass(frozen=True)
class _UncalibratedRecipe(Recipe):
    """A study's recipe that learns from a sample, for its answers but not its probabilities."""

    seed: int = 0

    def fit(self, dataset: Dataset) -> Classifier:
        sample = _sample(dataset, self.seed)
        # With one work there are no inner folds, which only calibrate and take most of the time.
        return super().fit(replace(sample, works=np.zeros_like(sample.works)))


def study_labels(material: Material, on_progress: Callable[[float], None]) -> Findings:
    """Cross-validate by work. ``on_progress`` is given the share done."""
    # The page has its own words for the classes that are left out.
    material = replace(material.with_largest_classes(MAX_CLASSES), note=material.note)
    dataset, seed, recipe = material.dataset, material.plan.seed, parse_recipe(material.plan.recipe)

    sampled = _SampledRecipe(recipe.name, recipe.settings, recipe.families, seed)
    parts = partition(dataset, seed=seed)
    evaluation = cross_validate(
        dataset, sampled, parts, lambda done, of: on_progress(done / of / 2)
    )
    folds = [(model, test) for model, (_, test) in zip(sampled.models, parts.folds, strict=True)]
    model_of = {row: model for model, rows in folds for row in rows.tolist()}

    family_recipe = FAMILY_RECIPE if recipe.families or dataset.numeric else "thesis"
    compared = _family_recipes(recipe, family_recipe)
    families = {}
    for done, (name, tried) in enumerate(compared.items(), start=1):
        quick = _UncalibratedRecipe(tried.name, tried.settings, tried.families, seed)
        # A family that no score has a value of, such as lyrics, cannot be learned from.
        with suppress(LearningError):
            families[name] = (
                evaluation if tried == recipe else cross_validate(dataset, quick, parts)
            )
        on_progress((1 + done / len(compared)) / 2)
    return Findings(
        material=material,
        evaluation=evaluation,
        models=[model_of[row] for row in range(len(dataset))],
        family_recipe=family_recipe,
        families=families,
        ranking=rank_by_effect(((model, dataset.take(rows)) for model, rows in folds), seed),
        forest=_forest(dataset) if recipe.name == "thesis" else [],
        is_sampled=any(len(training) > MAX_LEARNED for training, _ in parts.folds),
    )


def most_doubted(result: Evaluation) -> Rows:
    """Order the wrong answers by how many times likelier than the label the answer is.

    Wrong labels come earlier by this ratio than by the difference, which stops growing near 1.
    Estimates whose interval misses the label are ordered by their error.
    """
    if result.estimates is None:
        agreement = label_probabilities(result) / result.probabilities.max(axis=1)
    else:
        agreement = -abs(result.predicted - result.labels)
    order = np.argsort(agreement, kind="stable")
    return order[~result.correct[order]]


def label_probabilities(result: Evaluation) -> np.ndarray:
    """Return the probability that each tested score was given for its own class."""
    columns = np.searchsorted(result.classes, result.labels)
    return result.probabilities[np.arange(len(columns)), columns]


def _forest(dataset: Dataset) -> list[Importance]:
    phrases = {feature.name: feature.phrase for feature in features_of(THESIS_FAMILIES)}
    return [Importance(name, phrases[name], share) for name, share in rank_features(dataset)]


def _sample(dataset: Dataset, seed: int) -> Dataset:
    least = _MIN_LEARNED_PER_CLASS
    return dataset.take(sample_rows(dataset.labels, MAX_LEARNED, least_per_class=least, seed=seed))


def _family_recipes(recipe: Recipe, name: str) -> dict[str, Recipe]:
    """Return the recipe ``name`` on all the families that are described, and on each alone."""
    families = recipe.families or THESIS_FAMILIES
    if len(families) == 1:
        return {}
    if recipe.families:
        return {"all": recipe} | {each: replace(recipe, families=(each,)) for each in families}
    together = parse_recipe(name, families if name == FAMILY_RECIPE else None)
    return {"all": together} | {each: parse_recipe(name, [each]) for each in families}

"""Which features a fitted model relies on, measured on scores that it did not learn from.

A feature's effect is how much of the right answer's lead over the other answers is lost when the
feature is put at its training mean. For a linear model, the effects add up to the lead.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

import numpy as np

from scorestyle.extraction.patterns.catalogue import block_of
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.design import design_matrix
from scorestyle.learning.linear.model import StyleModel
from scorestyle.learning.linear.regressor import Regressor
from scorestyle.learning.linear.svm import LinearSvm
from scorestyle.learning.studies.columns import ColumnMethod
from scorestyle.learning.studies.model import StudyModel
from scorestyle.learning.studies.regression import StudyRegressor
from scorestyle.learning.studies.token_columns import TokenColumns

#: Of each model's held-out scores. A model that is not linear answers again for every feature.
_MAX_SCORES_LINEAR = 300
_MAX_SCORES_OTHERWISE = 30
#: Of thousands of token runs, those that vary most are tried.
_MAX_TOKEN_RUNS = 200


@dataclass(frozen=True)
class Importance:
    """How much a model relies on a named feature, a block of patterns or a run of tokens."""

    name: str
    phrase: str
    #: From :func:`rank_by_effect`, a share of all positive effects; negative if it misleads.
    effect: float
    #: A block's most telling pattern, if it can be put into words.
    example: str = ""


def rank_by_effect(folds: Iterable[tuple[Classifier, Dataset]], seed: int = 0) -> list[Importance]:
    """Rank what some models read, most important first; empty if they have no features.

    Parameters
    ----------
    folds
        Models of one recipe, each with scores that were held out from it.
    seed
        Decides which scores are used, where there are many.
    """
    random = np.random.default_rng(seed)
    totals: dict[tuple[str, str], Importance] = {}
    for model, held_out in folds:
        for found in _effects(model, held_out.take(random.permutation(len(held_out)))):
            so_far = totals.setdefault((found.name, found.phrase), replace(found, effect=0))
            totals[found.name, found.phrase] = replace(so_far, effect=so_far.effect + found.effect)
    whole = sum(max(each.effect, 0) for each in totals.values()) or 1
    ranked = sorted(totals.values(), key=lambda each: -each.effect)
    return [replace(each, effect=each.effect / whole) for each in ranked]


def _effects(model: Classifier, held_out: Dataset) -> Iterator[Importance]:
    """The ``aims`` have a row per score: the mixture of margins that is its right answer's lead."""
    is_linear = isinstance(model, StyleModel | Regressor)
    most = _MAX_SCORES_LINEAR if is_linear else _MAX_SCORES_OTHERWISE
    scores = held_out.take(np.arange(min(len(held_out), most)))
    truth = scores.labels[:, None]
    if isinstance(model, StyleModel):
        yield from _linear(model.svm, scores, _centred(truth == model.classes) @ model.mixing.T)
    elif isinstance(model, Regressor):
        knots, smoothing = model.scale.knots, model.scale.smoothing
        nearest = abs(truth - knots).argmin(axis=1)
        yield from _linear(model.svm, scores, _centred(smoothing[nearest]))
    elif isinstance(model, StudyRegressor):
        yield from _averaged_in_turn(model.method, scores, (truth - model.mean) * [0, 1])
    elif isinstance(model, StudyModel) and isinstance(model.method, ColumnMethod):
        yield from _averaged_in_turn(model.method, scores, _centred(truth == model.classes))


def _centred(rows: np.ndarray) -> Matrix:
    return rows - rows.mean(axis=1, keepdims=True)


def _linear(svm: LinearSvm, scores: Dataset, aims: Matrix) -> Iterator[Importance]:
    columns, catalogue = svm.columns, svm.columns.catalogue
    pulls = design_matrix(columns, scores.profiles).T @ aims.astype(np.float32)
    effects = (pulls * svm.weights).sum(axis=1, dtype=np.float64) * svm.steps
    of_traits, of_patterns = np.split(effects, [len(columns.mean)])
    for trait, effect in zip(catalogue.traits, of_traits.tolist(), strict=True):
        yield Importance(f"s_{trait.name}", trait.phrase, effect)
    blocks = block_of(columns.keys)
    for at in np.unique(blocks).tolist():
        block, own = catalogue.blocks[at], of_patterns[blocks == at]
        best = int(columns.keys[blocks == at][own.argmax()])
        example = catalogue.words(best, {}) if block.quoted else ""
        yield Importance(block.name, block.phrase, float(own.sum()), example)


def _averaged_in_turn(method: ColumnMethod, scores: Dataset, aims: Matrix) -> Iterator[Importance]:
    encoder = method.encoder
    rows = encoder.encode(scores.profiles)
    margins = method.head.margins(rows)
    traits = np.unique(encoder.trait_of_column)
    if isinstance(encoder, TokenColumns):
        traits = np.argsort(-method.usual.std(axis=0), kind="stable")[:_MAX_TOKEN_RUNS]
    for trait in traits.tolist():
        averaged = np.where(encoder.trait_of_column == trait, method.average_row, rows)
        effect = ((margins - method.head.margins(averaged)) * aims).sum()
        feature, _ = encoder.describe(scores.profiles[0], trait)
        yield Importance(feature.name, feature.phrase, float(effect))

"""Testing a model on works kept out of its training, and judging it against the present one."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LearningError
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.cross_validation import check_learnable
from scorestyle.learning.recipes import Recipe

#: Fewer works than this cannot show what a class has in common.
_MIN_WORKS_PER_CLASS = 2
_HELD_OUT_SHARE = 0.2


@dataclass(frozen=True)
class Trial:
    """How a model did on held-out scores."""

    scores: int
    classes: int
    accuracy: float
    balanced_accuracy: float


def held_out_scores(dataset: Dataset) -> NDArray[np.bool_]:
    """Mark about a fifth of each class's works, leaving it enough to learn from."""
    random = np.random.default_rng(0)
    held: list[int] = []
    for label in np.unique(dataset.labels):
        works = random.permutation(np.unique(dataset.works[dataset.labels == label]))
        count = min(math.ceil(len(works) * _HELD_OUT_SHARE), len(works) - _MIN_WORKS_PER_CLASS)
        held.extend(works[: max(count, 0)])
    return np.isin(dataset.works, held)


def run_trial(recipe: Recipe, training: Dataset, test: Dataset) -> Trial | None:
    """Fit on one set and test on the other; None if either is too small."""
    if not len(test):
        return None
    try:
        check_learnable(training)
        classifier = recipe.fit(training)
    except LearningError:
        return None
    answers = np.array(classifier.classes)[classifier.probabilities(test.profiles).argmax(axis=1)]
    right = answers == test.labels
    recalls = [right[test.labels == label].mean() for label in np.unique(test.labels)]
    return Trial(len(test), len(recalls), float(right.mean()), float(np.mean(recalls)))


def objection(candidate: Trial | None, present: Trial | None) -> str | None:
    """Return why the candidate must not replace the present model, if there is a reason."""
    if candidate is None:
        return "there are too few works to test it against the published model"
    where = f"on {candidate.scores} scores of works that neither learned from"
    if present and candidate.accuracy < present.accuracy:
        return (
            f"worse than the published model: accuracy {candidate.accuracy:.1%} against "
            f"{present.accuracy:.1%} {where}"
        )
    # With scrambled labels both models only guess, and the candidate may win by luck.
    chance = 1 / max(candidate.classes, 2)
    luck = math.sqrt(chance * (1 - chance) / candidate.scores)
    if candidate.balanced_accuracy <= chance + 1.5 * luck:
        return (
            f"no better than guessing: balanced accuracy {candidate.balanced_accuracy:.1%} {where}"
        )
    return None

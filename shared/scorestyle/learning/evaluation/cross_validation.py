"""Cross-validation of a recipe: all fitting and tuning happens inside each training fold."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LearningError, UsageError
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.requirements import check_groups, name_some
from scorestyle.learning.evaluation.results import ESTIMATE, Evaluation
from scorestyle.learning.evaluation.splits import Fold, draw_per_class, grouped_folds
from scorestyle.learning.recipes import Recipe

#: Called after each fold with the number done and the number in all.
OnFold = Callable[[int, int], None]

DEFAULT_FOLDS = 10
#: Up to this many values of a label, such as composers, are left out one at a time.
MAX_LEFT_OUT_SINGLY = 50


class Partition(NamedTuple):
    """A dataset's folds, and what they keep together."""

    split: str
    #: Equal for the scores that are held out together.
    groups: np.ndarray
    folds: list[Fold]


def evaluate(
    dataset: Dataset, recipe: Recipe, *, on_fold: OnFold | None = None, **options: Any
) -> Evaluation:
    """Cross-validate a recipe on the folds that :func:`partition` makes with these options."""
    return cross_validate(dataset, recipe, partition(dataset, **options), on_fold)


def partition(
    dataset: Dataset,
    *,
    split: str = "work",
    values: NDArray[np.str_] | None = None,
    folds: int | None = None,
    train_per_class: int | None = None,
    seed: int = 0,
) -> Partition:
    """Divide the scores into folds, or raise an error that says why they cannot be.

    Parameters
    ----------
    split
        What is never on both sides of a fold: ``score``, ``work``, ``composer`` or another label.
    values
        For another label, each score's value; empty where it has none.
    folds
        By default 10, but up to 50 values of a label are left out one at a time.
    train_per_class
        In place of folds, train once on this many scores of each class and test on the rest.
    seed
        Decides which scores share a fold.
    """
    if folds is not None and folds < 2:
        raise UsageError(f"cross-validation needs at least 2 folds, not {folds}")
    if train_per_class is not None and train_per_class < 1:
        raise UsageError(f"training needs at least 1 score per class, not {train_per_class}")
    if train_per_class and dataset.numeric:
        raise UsageError("a numeric target has no classes to draw scores from; use folds")
    own = {"score": np.arange(len(dataset)), "work": dataset.works, "composer": dataset.composers}
    groups = own.get(split, values)
    if groups is None:
        raise UsageError(f"there is no split {split!r}: choose from {', '.join(own)}")
    return Partition(
        split, groups, _plan_folds(dataset, split, groups, folds, train_per_class, seed)
    )


def cross_validate(
    dataset: Dataset,
    recipe: Recipe,
    parts: Partition,
    on_fold: OnFold | None = None,
) -> Evaluation:
    """Answer for each score with a model that did not learn from it."""
    split, groups, plan = parts
    classes = np.array([], str) if dataset.numeric else np.unique(dataset.labels)
    probabilities = np.zeros((len(dataset), len(classes)))
    estimates = np.zeros(len(dataset), ESTIMATE)
    for done, (training, test) in enumerate(plan, start=1):
        model, profiles = recipe.fit(dataset.take(training)), dataset.take(test).profiles
        if dataset.numeric:
            baseline = np.median(dataset.labels[training])
            estimates[test] = [
                (answer.value, *(answer.interval or ()), baseline)
                for answer in model.answers(profiles)
            ]
        else:
            columns = classes.searchsorted(list(model.classes))
            probabilities[np.ix_(test, columns)] = model.probabilities(profiles)
        if on_fold:
            on_fold(done, len(plan))

    rows = np.sort(np.concatenate([test for _, test in plan]))
    return Evaluation(
        recipe=recipe.spec,
        split=split,
        folds=len(plan),
        classes=tuple(classes.tolist()),
        rows=rows,
        labels=dataset.labels[rows],
        composers=dataset.composers[rows],
        groups=groups[rows],
        probabilities=probabilities[rows],
        estimates=estimates[rows] if dataset.numeric else None,
    )


def _plan_folds(
    dataset: Dataset,
    split: str,
    groups: np.ndarray,
    folds: int | None,
    train_per_class: int | None,
    seed: int,
) -> list[Fold]:
    by_label = split not in ("score", "work")
    # A score without the label may belong to the group that is left out.
    usable = np.flatnonzero(groups != "") if by_label else np.arange(len(dataset))
    if by_label and len(dataset):
        _check_label_split(dataset, split, groups)
    labels, groups = dataset.labels[usable], groups[usable]
    check_groups(labels, groups, split)

    if train_per_class:
        plan = [draw_per_class(groups, labels, train_per_class, seed=seed)]
        if untested := np.setdiff1d(labels, labels[plan[0][1]]).tolist():
            raise LearningError(
                f"too few scores: training on {train_per_class} per class leaves no {split} "
                f"to test for {name_some(untested)}"
            )
    else:
        singly = by_label and len(np.unique(groups)) <= MAX_LEFT_OUT_SINGLY
        count = folds or (MAX_LEFT_OUT_SINGLY if singly else DEFAULT_FOLDS)
        plan = list(grouped_folds(groups, labels, count, seed=seed))
    plan = [(usable[training], usable[test]) for training, test in plan]
    if by_label:
        # A work may span two values, and one piece may be stored under two composers' names.
        works = dataset.works
        plan = [(train[~np.isin(works[train], works[test])], test) for train, test in plan]
    if any(len(np.unique(dataset.labels[training])) < 2 for training, _ in plan):
        raise LearningError(
            f"too few scores: a split by {split} leaves at most one class or value to learn from, "
            "since no work may be on both sides of a fold"
        )
    return plan


def _check_label_split(dataset: Dataset, split: str, values: NDArray[np.str_]) -> None:
    known = values != ""
    if dataset.numeric:
        if not known.any():
            raise LearningError(f"cannot split by {split}: no labelled score has one")
    elif unknown := np.setdiff1d(dataset.labels, dataset.labels[known]).tolist():
        raise LearningError(f"cannot split by {split}: none is known for {name_some(unknown)}")
    elif (dataset.labels == values).all():
        raise LearningError(
            f"cannot split by {split} when the {split} is the target: "
            "a model cannot name one that it never saw; split by work"
        )

"""Ways to divide labelled scores into training and test sets. All are repeatable."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[np.intp]
#: The positions of the training scores, and of the test scores.
Fold = tuple[Rows, Rows]


def deal_folds(groups: np.ndarray, labels: np.ndarray, count: int, *, seed: int = 0) -> Rows:
    """Give each score a fold, keeping groups whole and spreading each class evenly.

    Groups are dealt in random order, largest first, each to the fold that has least of its
    classes. So a class with two groups is in two folds, and with fewer groups than ``count``
    the folds in use are the first ones.
    """
    group = np.unique(groups, return_inverse=True)[1]
    label = np.unique(labels, return_inverse=True)[1]
    contents = np.zeros((group.max() + 1, label.max() + 1), np.int32)
    np.add.at(contents, (group, label), 1)
    sizes = contents.sum(axis=1)
    shuffled = np.random.default_rng(seed).permutation(len(sizes))

    dealt = np.zeros((count, contents.shape[1]), np.int64)
    fold_sizes = np.zeros(count, np.int64)
    fold_of_group = np.zeros(len(sizes), np.intp)
    for next_group in shuffled[np.argsort(-sizes[shuffled], kind="stable")]:
        fold = np.lexsort((fold_sizes, dealt @ contents[next_group]))[0]
        fold_of_group[next_group] = fold
        dealt[fold] += contents[next_group]
        fold_sizes[fold] += sizes[next_group]
    return fold_of_group[group]


def grouped_folds(
    groups: np.ndarray, labels: np.ndarray, count: int, *, seed: int = 0
) -> Iterator[Fold]:
    """Yield up to ``count`` folds in which no group is on both sides."""
    fold_of_score = deal_folds(groups, labels, count, seed=seed)
    for fold in np.unique(fold_of_score):
        yield np.flatnonzero(fold_of_score != fold), np.flatnonzero(fold_of_score == fold)


def draw_per_class(groups: np.ndarray, labels: np.ndarray, count: int, *, seed: int = 0) -> Fold:
    """Draw up to ``count`` training scores of each class; the untouched groups are the test set."""
    group = np.unique(groups, return_inverse=True)[1]
    turn = np.random.default_rng(seed).permutation(group.max() + 1)[group]
    order = np.argsort(turn, kind="stable")
    drawn = [order[labels[order] == label][:count] for label in np.unique(labels)]
    training = np.sort(np.concatenate(drawn))
    return training, np.flatnonzero(~np.isin(group, group[training]))

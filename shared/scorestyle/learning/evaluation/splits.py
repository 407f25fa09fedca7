"""Ways to divide labelled scores into training and test sets. All are repeatable."""

import warnings
from collections.abc import Iterator

import numpy as np

from scorestyle.learning.dataset import Rows

#: The positions of the training scores, and of the test scores.
Fold = tuple[Rows, Rows]

#: A numeric target is stratified by this many quantiles.
_STRATA = 10


def deal_folds(groups: np.ndarray, labels: np.ndarray, count: int, *, seed: int = 0) -> Rows:
    """Give each score a fold, keeping groups whole and spreading each class evenly.

    Parameters
    ----------
    groups
        Equal for scores that must share a fold, such as the movements of a work.
    labels
        Each score's class; floats are a numeric target.
    count
        How many folds. With fewer groups than that, each group is a fold.
    seed
        Decides the order in which groups are dealt.

    Examples
    --------
    >>> folds = deal_folds(np.array([1, 1, 2, 3, 4]), np.array([*"aaabb"]), 2)
    >>> bool(folds[0] == folds[1] != folds[2]), bool(folds[3] != folds[4])
    (True, True)
    """
    from sklearn.model_selection import StratifiedGroupKFold

    group, strata = _shuffled_ids(groups, seed), _strata(labels)
    if count == 1 or group.max() < count:
        return group % count
    # scikit-learn wants one class with a member for every fold. A spare class supplies it.
    group = np.append(group, group.max() + 1 + np.arange(count))
    strata = np.append(strata, np.full(count, strata.max() + 1))
    folds = np.zeros(len(group), np.intp)
    # It also warns of small classes, which are expected here.
    with warnings.catch_warnings(action="ignore", category=UserWarning):
        for fold, (_, test) in enumerate(StratifiedGroupKFold(count).split(group, strata, group)):
            folds[test] = fold
    return np.unique(folds[:-count], return_inverse=True)[1]


def deal_in_turn(groups: np.ndarray, labels: np.ndarray, count: int) -> Rows:
    """Give each score a fold, dealing each class's groups round the folds, the largest first.

    It is far quicker than :func:`deal_folds`, and a group counts for its first score's class.

    >>> deal_in_turn(np.array([1, 1, 2, 3, 4]), np.array([*"aaabb"]), 2).tolist()
    [0, 0, 1, 0, 1]
    """
    _, first, group, sizes = np.unique_all(groups)
    return np.lexsort((-sizes, labels[first])).argsort()[group] % count


def grouped_folds(
    groups: np.ndarray, labels: np.ndarray, count: int, *, seed: int = 0
) -> Iterator[Fold]:
    """Yield the training and test positions of each fold of :func:`deal_folds`."""
    fold_of_score = deal_folds(groups, labels, count, seed=seed)
    for fold in np.unique(fold_of_score):
        yield np.flatnonzero(fold_of_score != fold), np.flatnonzero(fold_of_score == fold)


def draw_per_class(groups: np.ndarray, labels: np.ndarray, count: int, *, seed: int = 0) -> Fold:
    """Draw up to ``count`` training scores of each class; the untouched groups are the test set."""
    group = _shuffled_ids(groups, seed)
    order = np.argsort(group, kind="stable")
    drawn = [order[labels[order] == label][:count] for label in np.unique(labels)]
    training = np.sort(np.concatenate(drawn))
    return training, np.flatnonzero(~np.isin(group, group[training]))


def sample_rows(labels: np.ndarray, size: int, *, least_per_class: int, seed: int = 0) -> Rows:
    """Draw about ``size`` positions, each class in proportion; numeric labels are one class.

    A class gives at least ``least_per_class`` scores, or all that it has.

    >>> labels = np.array(["a"] * 90 + ["b"] * 10)
    >>> "".join(labels[sample_rows(labels, 10, least_per_class=3)])
    'aaaaaaaaabbb'
    """
    strata = np.zeros(len(labels), int) if labels.dtype.kind == "f" else _strata(labels)
    random, share = np.random.default_rng(seed), size / len(labels)
    members = (random.permutation(np.flatnonzero(strata == at)) for at in range(strata.max() + 1))
    drawn = [rows[: max(round(len(rows) * share), least_per_class)] for rows in members]
    return np.sort(np.concatenate(drawn))


def _shuffled_ids(groups: np.ndarray, seed: int) -> Rows:
    """Number the groups from 0, in random order."""
    group = np.unique(groups, return_inverse=True)[1]
    return np.random.default_rng(seed).permutation(group.max() + 1)[group]


def _strata(labels: np.ndarray) -> Rows:
    if labels.dtype.kind == "f":
        labels = np.quantile(labels, np.arange(1, _STRATA) / _STRATA).searchsorted(labels)
    return np.unique(labels, return_inverse=True)[1]

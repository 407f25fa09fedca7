"""What a dataset must hold before a model can be fitted to it and tested."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from scorestyle.errors import LearningError
from scorestyle.learning.dataset import Dataset

#: Fewer works than this give no estimate of a regression's error.
MIN_NUMERIC_WORKS = 5
_NAMES_IN_A_MESSAGE = 8


def check_learnable(dataset: Dataset) -> None:
    """Refuse a dataset without two classes, with a class of one work, or with too few numbers."""
    works = len(np.unique(dataset.works))
    if dataset.numeric and works < MIN_NUMERIC_WORKS:
        raise LearningError(
            f"too few scores: a numeric target needs {MIN_NUMERIC_WORKS} works, not {works}"
        )
    check_groups(dataset.labels, dataset.works, "work")


def check_groups(labels: np.ndarray, groups: np.ndarray, unit: str) -> None:
    """Refuse labels that leave nothing to learn once a group, called a ``unit``, is held out."""
    values = np.unique(labels).tolist()
    if labels.dtype.kind == "f" and values:
        if len(values) == 1:
            raise LearningError(f"every labelled score has the value {values[0]:g}")
        if len(np.unique(groups)) == 1:
            raise LearningError(f"too few scores: all have the same {unit}")
        return
    need = f"at least two classes are needed, each with scores of two {unit}s or more"
    if not values:
        raise LearningError(f"there are no labelled scores: {need}")
    if len(values) == 1:
        raise LearningError(f"every labelled score is of one class, {values[0]}: {need}")
    if thin := thin_classes(labels, groups):
        raise LearningError(f"too few scores: only one {unit} for {name_some(thin)}; {need}")


def thin_classes(labels: np.ndarray, groups: np.ndarray) -> list[str]:
    """Return the classes with only one group, such as one work: none can be held out.

    >>> thin_classes(np.array([*"aabb"]), np.array([1, 2, 3, 3]))
    ['b']
    """
    if labels.dtype.kind == "f":
        return []
    pairs = set(zip(labels.tolist(), groups.tolist(), strict=True))
    return sorted(label for label, count in Counter(pair[0] for pair in pairs).items() if count < 2)


def name_some(names: Sequence[str]) -> str:
    """List the first few names for a message, and count the rest."""
    more = len(names) - _NAMES_IN_A_MESSAGE
    return ", ".join(names[:_NAMES_IN_A_MESSAGE]) + (f" and {more} more" if more > 0 else "")

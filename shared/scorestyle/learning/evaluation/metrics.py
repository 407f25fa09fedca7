"""Measures of a model's held-out answers."""

import math

import numpy as np
from numpy.typing import NDArray

_Z_95 = 1.959964
_CALIBRATION_BINS = 10


def accuracy_interval(correct: NDArray[np.bool_], groups: np.ndarray) -> tuple[float, float]:
    """Return a 95% Wilson interval for accuracy.

    The scores of a group tend to be right or wrong together, so the number of scores is first
    divided by the design effect: their variance by group over their variance one by one.
    """
    accuracy = float(correct.mean())
    group = np.unique(groups, return_inverse=True)[1]
    by_group = float(np.square(np.bincount(group, correct - accuracy)).sum())
    one_by_one = len(correct) * accuracy * (1 - accuracy)
    # All right or all wrong says nothing of how groups vary: count each as one observation.
    size = len(correct) / max(by_group / one_by_one, 1) if one_by_one else int(group.max()) + 1
    pull = _Z_95**2 / size
    centre = (accuracy + pull / 2) / (1 + pull)
    half = math.sqrt(pull * accuracy * (1 - accuracy) + pull**2 / 4) / (1 + pull)
    return max(centre - half, 0.0), min(centre + half, 1.0)


def calibration_error(confidence: NDArray[np.float64], correct: NDArray[np.bool_]) -> float:
    """Return the mean gap between the winning probability and accuracy, over ten equal bins."""
    bins = np.minimum(confidence * _CALIBRATION_BINS, _CALIBRATION_BINS - 1).astype(int)
    return float(np.abs(np.bincount(bins, correct - confidence)).sum() / len(correct))


def mean_interval(errors: NDArray[np.float64], groups: np.ndarray) -> tuple[float, float]:
    """Return a 95% interval for the mean of absolute errors, from their variance by group.

    >>> mean_interval(np.array([3.0, 3.0, 3.0]), np.array([1, 1, 2]))
    (3.0, 3.0)
    """
    mean = float(errors.mean())
    sums = np.bincount(np.unique(groups, return_inverse=True)[1], errors - mean)
    variance = np.square(sums).sum() * len(sums) / max(len(sums) - 1, 1)
    half = _Z_95 * math.sqrt(variance) / len(errors)
    return max(mean - half, 0.0), mean + half

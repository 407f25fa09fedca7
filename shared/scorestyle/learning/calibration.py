"""From a classifier's margins to probabilities, fitted on margins for held-out scores."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]

_TEMPERATURES = np.geomspace(100, 0.01, 121)


def softmax(logits: Matrix) -> Matrix:
    """Return probabilities along the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def smoothed_targets(targets: NDArray[np.intp], class_count: int) -> Matrix:
    """Return one-hot rows, softened as Platt does: a dozen right answers are no certainty."""
    doubt = 1 / (len(targets) + 2)
    return np.eye(class_count)[targets] * (1 - doubt) + doubt / class_count


def fit_temperature(margins: Matrix, targets: NDArray[np.intp]) -> float:
    """Return the divisor of the margins under which the true classes are likeliest.

    Parameters
    ----------
    margins
        A row per held-out score and a column per class.
    targets
        Each score's true column.

    Examples
    --------
    >>> margins = np.array([[1.0, 0.0]] * 10)
    >>> fit_temperature(margins, np.array([0] * 9 + [1])) < 1
    True
    """
    if not len(targets):
        return 1.0
    truth = smoothed_targets(targets, margins.shape[1])
    losses = [-(truth * np.log(softmax(margins / t) + 1e-300)).sum() for t in _TEMPERATURES]
    return float(_TEMPERATURES[np.argmin(losses)])

"""The second stage: a logistic regression from the SVM's margins to the classes' logits.

Beside calibrating, it learns which classes are mistaken for which, and how far a small class's
margins fall short of a large one's.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax

from scorestyle.learning.calibration import Matrix, smoothed_targets

#: Standard deviations of the normal priors on one class's own margin and on the others'.
_OWN_PRIOR = 2.5
_CROSS_PRIOR = 1.2
#: Held-out margins of a few scores are noisy. The floor keeps them from turning the SVM over.
_COMMON_FACTOR = (4, 40)


def fit_mixing(margins: Matrix, targets: NDArray[np.intp]) -> tuple[Matrix, NDArray[np.float64]]:
    """Return the matrix and the offsets under which the true classes are likeliest."""
    count = margins.shape[1]
    identity = np.eye(count)
    priors = np.where(identity, _OWN_PRIOR, _CROSS_PRIOR)
    truth = smoothed_targets(targets, count)
    # Halfway between weighing scores equally and weighing classes equally.
    weight = np.bincount(targets, minlength=count)[targets, None] ** -0.5
    weight *= len(weight) / (weight.sum() or 1)

    def unpack(point: NDArray[np.float64]) -> tuple[Matrix, NDArray[np.float64]]:
        matrix = point[0] * identity + priors * point[1 + count :].reshape(count, count)
        return matrix, point[1 : 1 + count]

    def loss(point: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        matrix, offsets = unpack(point)
        logs = log_softmax(margins @ matrix + offsets, axis=1)
        errors = weight * (np.exp(logs) - truth)
        slopes = margins.T @ errors
        gradient = np.concatenate(([slopes.trace()], errors.sum(axis=0), (priors * slopes).ravel()))
        gradient[1:] += point[1:]
        return point[1:] @ point[1:] / 2 - (weight * truth * logs).sum(), gradient

    start = np.zeros(1 + count + count**2)
    low, high = np.full_like(start, -np.inf), np.full_like(start, np.inf)
    low[0], high[0] = _COMMON_FACTOR
    start[0] = 2 * low[0]
    return unpack(minimize(loss, start, jac=True, method="L-BFGS-B", bounds=Bounds(low, high)).x)

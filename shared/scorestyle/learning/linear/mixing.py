"""The second stage: from the SVM's margins to the classes' logits, fitted on held-out margins.

Beside calibrating, it learns which classes are mistaken for which, and how far a small class's
margins fall short of a large one's.
"""

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax

from scorestyle.learning.calibration import Matrix, smoothed_targets
from scorestyle.learning.linear.columns import Floats

Targets = NDArray[np.intp]

#: Least squares shortchanges a small class, so margins are divided by this power of its size.
_SIZE_POWER = 0.42
#: Standard deviations of the normal priors on one class's own margin and on the others'.
_OWN_PRIOR = 2.5
_CROSS_PRIOR = 1.2
#: Held-out margins of a few scores are noisy. The floor keeps them from turning the SVM over.
_COMMON_FACTOR = (4, 40)
_MAX_ITERATIONS = 50


def fit_templates(margins: Matrix, targets: Targets, sizes: Floats) -> Matrix:
    """Return the matrix that matches margins to each class's template.

    A template lies halfway between the class's own margin alone and the mean margins of its
    held-out scores. With many classes, there are too few scores to learn that by regression.
    """
    factors = (sizes / sizes.mean()) ** -_SIZE_POWER
    truth = np.eye(len(sizes))[targets]
    means = truth.T @ (margins * factors) / truth.sum(axis=0).clip(1)[:, None]
    templates = np.eye(len(sizes))
    if means.trace() > 0:
        templates += means / means.diagonal().mean() * (means.diagonal() > 0)[:, None]
    return factors[:, None] * templates.T / np.linalg.norm(templates, axis=1)


def fit_mixing(margins: Matrix, targets: Targets, class_weights: Floats) -> tuple[Matrix, Floats]:
    """Return the matrix and the offsets of a logistic regression.

    ``class_weights`` says how much one score of each class counts; only their ratios matter.
    """
    count = margins.shape[1]
    identity = np.eye(count)
    priors = np.where(identity, _OWN_PRIOR, _CROSS_PRIOR)
    truth = smoothed_targets(targets, count)
    sample_weight = class_weights[targets, None]
    sample_weight *= len(targets) / (sample_weight.sum() or 1)

    def unpack(point: Floats) -> tuple[Matrix, Floats]:
        matrix = point[0] * identity + priors * point[1 + count :].reshape(count, count)
        return matrix, point[1 : 1 + count]

    def loss(point: Floats) -> tuple[float, Floats]:
        matrix, offsets = unpack(point)
        logs = log_softmax(margins @ matrix + offsets, axis=1)
        errors = sample_weight * (np.exp(logs) - truth)
        slopes = margins.T @ errors
        gradient = np.concatenate(([slopes.trace()], errors.sum(axis=0), (priors * slopes).ravel()))
        gradient[1:] += point[1:]
        return point[1:] @ point[1:] / 2 - (sample_weight * truth * logs).sum(), gradient

    start = np.zeros(1 + count + count**2)
    low, high = np.full_like(start, -np.inf), np.full_like(start, np.inf)
    low[0], high[0] = _COMMON_FACTOR
    start[0] = 2 * low[0]
    options = {"maxiter": _MAX_ITERATIONS}
    return unpack(minimize(loss, start, jac=True, bounds=Bounds(low, high), options=options).x)

"""Finding how clearly a winning class must stand out, from held-out scores and strangers."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize
from scipy.special import expit

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.linear.columns import Floats
from scorestyle.learning.linear.familiarity import Familiarity, signs

#: The share of strangers' scores that may stand out as clearly as a confident answer must.
_STRANGERS_PASSED = 0.02
#: The share of a model's own held-out scores that each test may turn away.
OWN_REFUSED = 0.015
_OWN_REFUSED_AMONG_STRANGERS = 0.1
#: Too few held-out scores show nothing.
_FEWEST = 10


class HeldOut(NamedTuple):
    """A figure per class, for scores of known classes that were told rightly, and for strangers."""

    known: Matrix
    strangers: Matrix
    #: For each class, figures that say how much its winning proves.
    class_signs: Matrix


def clarity_test(held_out: HeldOut) -> Familiarity:
    """Find how clearly a winner must stand out: more than strangers', or else as the known do."""
    known, strangers, class_signs = held_out
    if len(known) < _FEWEST:
        return Familiarity(np.zeros(3), np.full(len(class_signs), 2.0), 0)
    if len(strangers) < _FEWEST:
        tops = known.max(axis=1)
        lowest = _widened(tops, OWN_REFUSED)
        slope = 3 / max(np.median(tops) - lowest, 1e-6)
        return Familiarity(np.array([slope, 0, 0]), np.full(len(class_signs), -slope * lowest), 0)

    strengths = np.concatenate((known, strangers))
    inputs = np.hstack((signs(strengths), class_signs[strengths.argmax(axis=1)]))
    weights = _logistic_weights(inputs, np.arange(len(strengths)) < len(known))
    own, others = np.split(inputs @ weights, [len(known)])
    limit = np.quantile(others, 1 - _STRANGERS_PASSED)
    # Where strangers are easily told, the limit lies midway between them and the known.
    least_own = np.quantile(own, _OWN_REFUSED_AMONG_STRANGERS)
    limit = max(limit, (limit + _widened(own, OWN_REFUSED)) / 2)
    leeway = float(max(limit - least_own, 0))
    return Familiarity(weights[:3], class_signs @ weights[3:] - limit, leeway)


def _widened(values: Floats, share: float) -> float:
    """Return a low quantile, moved further down the fewer the values are."""
    low = np.quantile(values, share)
    return float(low - (np.median(values) - low + 0.1 * abs(low)) * 20 / len(values))


def _logistic_weights(inputs: Matrix, truth: NDArray[np.bool_]) -> Floats:
    """Return the slopes of a logistic regression, with a unit prior on standardised inputs."""
    spread = inputs.std(axis=0).clip(1e-9)
    design = np.column_stack(((inputs - inputs.mean(axis=0)) / spread, np.ones(len(inputs))))

    def loss(weights: Floats) -> tuple[float, Floats]:
        logits = design @ weights
        value = np.logaddexp(0, logits).sum() - logits[truth].sum() + weights @ weights / 2
        return value, (expit(logits) - truth) @ design + weights

    return minimize(loss, np.zeros(design.shape[1]), jac=True, method="L-BFGS-B").x[:-1] / spread

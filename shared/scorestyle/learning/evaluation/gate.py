"""The test that a scheduled model must pass. Each function returns an objection, or None."""

import math

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.evaluation.holdout import Trial

#: Fewer held-out works than this prove nothing.
MIN_TESTED_WORKS = 8
#: A lead counts if luck would give it at most this often.
_SIGNIFICANCE = 0.05
#: In standard errors, how far above chance a model must be.
_LEAD_OVER_CHANCE = 1.5


def object_to_evidence(trial: Trial | None) -> str | None:
    """Object if too few works were held out."""
    works = _count_works(trial) if trial else 0
    if works < MIN_TESTED_WORKS:
        return f"too few works to test it: {works} could be held out, of {MIN_TESTED_WORKS} needed"
    return None


def object_to_guessing(trial: Trial) -> str | None:
    """Object if the model does no better than chance, or than always giving the median.

    With scrambled labels all models only guess, and a new one may win by luck.
    """
    measures = trial.measures()
    if trial.numeric:
        guesses = measures["mean_error"] >= measures["baseline_error"]
    else:
        chance = 1 / max(len(np.unique(trial.labels)), 2)
        luck = math.sqrt(chance * (1 - chance) / len(trial))
        guesses = measures["balanced_accuracy"] <= chance + _LEAD_OVER_CHANCE * luck
    return f"no better than guessing: {_figure(trial)} {_scope(trial)}" if guesses else None


def object_for_predecessor(candidate: Trial, predecessor: Trial) -> str | None:
    """Object if the candidate is worse than the library's own published model."""
    candidate, predecessor = candidate.among(predecessor.rows), predecessor.among(candidate.rows)
    if candidate.errors.sum() <= predecessor.errors.sum():
        return None
    return f"worse than the published model: {_contrast(candidate, predecessor)}"


def object_for_starter(candidate: Trial, starter: Trial, nameable: NDArray[np.bool_]) -> str | None:
    """Object unless the candidate clearly beats the starter model on the same scores.

    ``nameable`` marks the scores whose class the starter has. Wins on other classes do not make
    up for clear losses on those.
    """
    # The starter's answers for works that it learned from flatter it. They count only when too
    # few others are left: a candidate that wins even so has proved itself.
    fair = ~np.isin(starter.works, starter.works[starter.seen])
    is_fair = len(np.unique(starter.works[fair])) >= MIN_TESTED_WORKS
    rows = starter.rows[fair] if is_fair else starter.rows
    ours, theirs = candidate.among(rows), starter.among(rows)
    if not _clearly_better(ours, theirs):
        caveat = "" if is_fair or fair.all() else ", most of which the starter learned from"
        return f"not clearly better than the starter model: {_contrast(ours, theirs)}{caveat}"
    shared = starter.rows[nameable & fair]
    ours, theirs = candidate.among(shared), starter.among(shared)
    if len(shared) and _clearly_better(theirs, ours):
        return f"worse than the starter model on the classes of both: {_contrast(ours, theirs)}"
    return None


def _clearly_better(first: Trial, second: Trial) -> bool:
    """A sign test by work, since the movements of a work are right or wrong together."""
    from scipy.stats import binomtest

    leads = np.bincount(
        np.unique(first.works, return_inverse=True)[1], second.errors - first.errors
    )
    if leads.sum() <= 0:
        return False
    test = binomtest(int((leads > 0).sum()), int((leads != 0).sum()), alternative="greater")
    return bool(test.pvalue <= _SIGNIFICANCE)


def _count_works(trial: Trial) -> int:
    return len(np.unique(trial.works))


def _contrast(ours: Trial, theirs: Trial) -> str:
    return f"{_figure(ours)} against {_figure(theirs).split()[-1]} {_scope(ours)}"


def _figure(trial: Trial) -> str:
    error = trial.errors.mean()
    return f"mean error {error:.3g}" if trial.numeric else f"accuracy {1 - error:.1%}"


def _scope(trial: Trial) -> str:
    return f"on {len(trial):,} scores of {_count_works(trial):,} held-out works"

"""The first stage: fitting the SVM, and finding its margins for scores that it did not learn."""

from typing import NamedTuple

import numpy as np

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.dataset import Dataset, Rows
from scorestyle.learning.evaluation.splits import deal_in_turn, sample_rows
from scorestyle.learning.linear.columns import Floats
from scorestyle.learning.linear.design import PackedDesign, design_matrix, learn_columns
from scorestyle.learning.linear.least_squares import RIDGE, BlockDescent, LeastSquares
from scorestyle.learning.linear.svm import LinearSvm

#: More scores than this are fitted by iteration.
MAX_EXACT = 10_000
#: The second stage learns badly from a class with few held-out margins. So a sample has up to
#: this many of even a small class, while all such additions stay within twice its size.
_SAMPLED_PER_CLASS = 50
_FOLDS = 2
_MAX_LENGTH_RATIO = 10


class Fit(NamedTuple):
    """The SVM, and the held-out margins of all its training scores or of a sample of them."""

    svm: LinearSvm
    sample: Rows
    #: A row for each of the sample, from a fit without its work, or without its composer.
    by_work: Matrix
    by_composer: Matrix


def fit_svm(
    dataset: Dataset, targets: np.ndarray, *, for_periods: bool, max_exact: int = MAX_EXACT
) -> Fit:
    """Fit an output to each column of ``targets``, which has a row per score.

    Parameters
    ----------
    for_periods
        Learn what many composers share, not what tells them apart.
    max_exact
        More scores than this are fitted by iteration, and about so many are then the sample.
    """
    if len(dataset) > max_exact:
        return _fit_by_iteration(dataset, targets, max_exact, for_periods=for_periods)
    columns = learn_columns(dataset.profiles, for_periods=for_periods)
    design = design_matrix(columns, dataset.profiles)
    exact = LeastSquares(design @ design.T, targets, ridges_of(dataset, for_periods=for_periods))
    weights = design.T @ exact.duals
    del design
    svm = LinearSvm.quantised(columns, weights, exact.duals.sum(axis=0))
    by_work, by_composer = map(exact.held_out, (dataset.works, dataset.authors))
    return Fit(svm, np.arange(len(dataset)), by_work, by_composer)


def ridges_of(dataset: Dataset, *, for_periods: bool) -> Floats:
    """Return each score's ridge, which is inverse to its sample weight."""
    if for_periods:
        # One composer's scores say much the same, so together they weigh less than their number.
        return RIDGE / np.bincount(dataset.authors)[dataset.authors] ** -0.5
    # A short score is a noisy sample of its style.
    notes = np.array([max(profile.note_count, 1) for profile in dataset.profiles])
    return RIDGE / (notes / np.median(notes)).clip(1 / _MAX_LENGTH_RATIO, _MAX_LENGTH_RATIO) ** 0.5


def _fit_by_iteration(
    dataset: Dataset, targets: np.ndarray, sample_size: int, *, for_periods: bool
) -> Fit:
    """Learn the weights from all scores, and the columns from evenly spaced ones."""
    spaced = np.linspace(0, len(dataset) - 1, sample_size, dtype=np.intp)
    columns = learn_columns(dataset.take(spaced).profiles, for_periods=for_periods)
    ridges = ridges_of(dataset, for_periods=for_periods)
    descent = BlockDescent(PackedDesign(columns, dataset.profiles), targets, ridges)
    svm = LinearSvm.quantised(columns, *descent.solve())

    least = min(_SAMPLED_PER_CLASS, 2 * sample_size // targets.shape[1] + 1)
    sample = sample_rows(dataset.labels, sample_size, least_per_class=least)
    by_work, by_composer = (
        descent.held_out(deal_in_turn(groups, dataset.labels, _FOLDS), sample)
        for groups in (dataset.works, dataset.authors)
    )
    return Fit(svm, sample, by_work, by_composer)

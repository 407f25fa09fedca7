"""Fitting the default models. All that is tuned is tuned on held-out margins of their own data."""

import math
from collections.abc import Sequence
from itertools import product

import numpy as np

from scorestyle.errors import LearningError
from scorestyle.learning.calibration import Matrix, fit_temperature
from scorestyle.learning.dataset import Dataset, Rows
from scorestyle.learning.linear.columns import Floats
from scorestyle.learning.linear.first_stage import MAX_EXACT, fit_svm
from scorestyle.learning.linear.mixing import fit_mixing, fit_templates
from scorestyle.learning.linear.model import StyleModel
from scorestyle.learning.linear.regressor import KNOTS, Regressor, Scale
from scorestyle.learning.linear.strangers import HeldOut, clarity_test
from scorestyle.learning.linear.survey import survey_classes
from scorestyle.learning.seen import Seen

#: Classes are like periods when most have this many composers.
_COMPOSERS_IN_A_PERIOD = 3
#: With fewer classes, templates add nothing, and one held out says little about strangers.
_MANY_CLASSES = 5

_BANDWIDTHS = (0.1, 0.15, 0.22, 0.33, 0.5, 0.75)  # in standard deviations of the target
_POWERS = (1, 1.5, 2, 3, 4, 6)
_COVERAGE = 0.8
#: With this many composers, a model is calibrated for the scores of others too.
_MANY_COMPOSERS = 50


def fit_classes(
    dataset: Dataset, *, standalone: bool = False, max_exact: int = MAX_EXACT
) -> StyleModel:
    """Fit a model of classes.

    Parameters
    ----------
    dataset
        A score with an empty label belongs to none of the classes, and is learned as a stranger's.
    standalone
        Leave out the test of familiarity that asks the starter model, as the starters must.
    max_exact
        More scores than this are fitted by iteration.
    """
    classes = np.unique(dataset.labels[dataset.labels != ""])
    truth = dataset.labels[:, None] == classes
    named = dataset.composers != ""
    composers = [len(np.unique(dataset.composers[named & own])) for own in truth.T]
    broad = bool(np.median(composers) >= _COMPOSERS_IN_A_PERIOD)
    fit = fit_svm(dataset, truth, for_periods=broad, max_exact=max_exact)
    sizes = truth.sum(axis=0, dtype=np.float64)
    sample, truth = dataset.take(fit.sample), truth[fit.sample]
    members = [np.flatnonzero(own) for own in truth.T]

    tested = _testable(members, sample.works)
    # Where classes have many composers, the next score may as well be by another.
    unseen = _testable(members, sample.composers) if broad else tested[:0]
    margins = np.concatenate((fit.by_work[tested], fit.by_composer[unseen]))
    targets = truth[np.concatenate((tested, unseen))].argmax(axis=1)
    many = len(classes) >= _MANY_CLASSES
    templates = fit_templates(margins, targets, sizes) if many and not broad else np.eye(len(sizes))
    # A large class's scores count for less, and a sampled one stands for those left unsampled.
    balance = 0.25 if broad else 0.5
    weights = np.bincount(targets, minlength=len(classes)).clip(1) ** -balance
    weights *= (sizes / truth.sum(axis=0)) ** (1 - balance)
    mixing, offsets = fit_mixing(margins @ templates, targets, weights)
    mixing = templates @ mixing
    if broad and not _has_many_composers(sample):
        by_work = fit.by_work[tested] @ mixing + offsets
        temperature = fit_temperature(by_work, targets[: len(tested)])
        mixing, offsets = mixing / temperature, offsets / temperature

    logits = margins @ mixing + offsets
    usual = [(fit.by_work[rows] @ mixing[:, at]).mean() for at, rows in enumerate(members)]
    strangers = _strangers(fit.by_composer @ mixing + offsets, truth, sample.authors)
    held_out = HeldOut(
        known=logits[logits.argmax(axis=1) == targets],
        strangers=strangers if many else strangers[:0],
        class_signs=np.column_stack((usual, np.log(sizes))),
    )
    means, familiarity = survey_classes(
        fit.svm.columns, sample.profiles, members, clarity_test(held_out), standalone=standalone
    )
    seen = Seen.of(dataset.profiles)
    return StyleModel(fit.svm, means, familiarity, seen, classes.tolist(), mixing, offsets)


def _has_many_composers(dataset: Dataset) -> bool:
    return len(np.unique(dataset.composers)) >= _MANY_COMPOSERS


def _testable(members: Sequence[Rows], groups: np.ndarray) -> Rows:
    """Return the scores whose class has other groups: holding out all of one shows nothing."""
    kept = [rows for rows in members if len(np.unique(groups[rows])) > 1]
    return np.concatenate([np.zeros(0, np.intp), *kept])


def _strangers(logits: Matrix, truth: np.ndarray, authors: Rows) -> Matrix:
    """Return the logits of held-out composers who have no class, or whose class left with them."""
    alone = np.array([len(np.unique(authors[own])) == 1 for own in truth.T])
    # Their own class is not there to win.
    logits = np.where(truth, logits.mean(axis=1, keepdims=True), logits)
    return logits[~truth[:, ~alone].any(axis=1)]


def fit_numbers(
    dataset: Dataset, *, standalone: bool = False, max_exact: int = MAX_EXACT
) -> Regressor:
    """Fit a model of a number. The options are those of :func:`fit_classes`."""
    distinct = np.unique(dataset.labels)
    if len(distinct) < 2:
        raise LearningError("every score has the same value, so there is nothing to learn")
    knots = np.quantile(distinct, np.linspace(0, 1, KNOTS))
    shares = knot_shares(dataset.labels, knots)
    fit = fit_svm(dataset, shares, for_periods=True, max_exact=max_exact)
    sample = dataset.take(fit.sample)
    margins = fit.by_composer if _has_many_composers(sample) else fit.by_work
    values = sample.labels

    scales = [Scale(knots, b * float(distinct.std()), p) for b, p in product(_BANDWIDTHS, _POWERS)]
    scale = min(scales, key=lambda each: abs(each.quantiles(margins, [0.5])[:, 0] - values).mean())
    pairs = zip(values, scale.cumulative(margins), strict=True)
    levels = np.array([np.interp(value, knots, row) for value, row in pairs])
    rank = min(_COVERAGE * (1 + 1 / len(values)), 1)
    reach = float(np.quantile(abs(levels - 0.5), rank))

    distances = abs(values - knots[:, None])
    near = distances <= np.maximum(distances.min(axis=1, keepdims=True), scale.bandwidth)
    held_out = HeldOut(margins @ scale.smoothing, margins[:0], np.zeros((KNOTS, 0)))
    members = [np.flatnonzero(row) for row in near]
    means, familiarity = survey_classes(
        fit.svm.columns, sample.profiles, members, clarity_test(held_out), standalone=standalone
    )
    span = float(np.ptp(distinct))
    whole = span >= 10 and (distinct % 1 == 0).all()
    decimals = 0 if whole else max(2 - math.floor(math.log10(span)), 0)
    seen = Seen.of(dataset.profiles)
    return Regressor(fit.svm, means, familiarity, seen, scale, reach, decimals)


def knot_shares(values: Floats, knots: Floats) -> Matrix:
    """Divide each value between the two knots around it.

    >>> knot_shares(np.array([1775.0]), np.array([1600, 1700, 1800])).tolist()
    [[0.0, 0.25, 0.75]]
    """
    return np.column_stack([np.interp(values, knots, hat) for hat in np.eye(len(knots))])

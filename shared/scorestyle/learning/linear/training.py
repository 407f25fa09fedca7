"""Fitting the default model. All that is tuned is tuned on held-out margins of its own data."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LearningError
from scorestyle.extraction.patterns import BLOCKS
from scorestyle.extraction.profile import Profile
from scorestyle.learning.calibration import Matrix, fit_sharpness
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.envelope import Envelope
from scorestyle.learning.evaluation.splits import Rows, deal_folds
from scorestyle.learning.linear.columns import Columns
from scorestyle.learning.linear.habits import Habits
from scorestyle.learning.linear.least_squares import LeastSquares
from scorestyle.learning.linear.mixing import fit_mixing
from scorestyle.learning.linear.model import StyleModel

#: An exact fit takes time by the square of the scores. More than this are learned in shards.
_MAX_EXACT = 3_200
_SHARD_SIZE = 1_700
#: Shares of the variance that the SVM sees; the blocks of patterns have the rest.
_FEATURES_SHARE = 0.04
_TRAITS_SHARE = 0.18
#: A pattern is divided by this power of its spread, which lets rarer ones count for more.
_WHITENING = 0.25
_MAX_TRUST = 10
_LEAST_VARIANCE = 1e-9


class _Fit(NamedTuple):
    """The SVM's weights, and each score's margins with its work, or its composer, held out."""

    weights: NDArray[np.float16]
    by_work: Matrix
    by_composer: Matrix


def fit_model(dataset: Dataset, *, shard_count: int | None = None) -> StyleModel:
    """Fit the SVM, calibrate it, and note what is usual for each class."""
    classes, targets = np.unique(dataset.labels, return_inverse=True)
    shards = _deal_shards(dataset, shard_count)
    columns = Columns.learn(dataset.profiles[:: math.ceil(len(dataset) / _MAX_EXACT)])
    if not len(columns.keys):
        raise LearningError("the labelled scores have no pitched notes to learn from")

    weights, by_work, by_composer = _fit_svm(
        dataset, np.eye(len(classes))[targets], shards, columns
    )
    # Holding out the whole of a class shows nothing.
    other_works = _has_others(targets, dataset.works)
    other_composers = _has_others(targets, dataset.composers) & (dataset.composers != "")
    matrix, offsets = fit_mixing(
        np.concatenate((by_work[other_works], by_composer[other_composers])),
        np.concatenate((targets[other_works], targets[other_composers])),
    )
    sharpness = fit_sharpness(by_work[other_works] @ matrix + offsets, targets[other_works])
    usual_margins = [np.median(by_work[targets == at, at]) for at in range(len(classes))]
    return StyleModel(
        classes=classes.tolist(),
        columns=columns,
        weights=weights,
        mixing=sharpness * matrix,
        offsets=sharpness * offsets,
        usual_margins=np.array(usual_margins),
        habits=Habits.survey(dataset.profiles, targets, columns, weights),
        envelope=Envelope.around(dataset.profiles),
    )


def _deal_shards(dataset: Dataset, count: int | None) -> list[Rows]:
    if count is None:
        count = math.ceil(len(dataset) / _SHARD_SIZE) if len(dataset) > _MAX_EXACT else 1
    shard_of = deal_folds(dataset.works, dataset.labels, count)
    shards = [np.flatnonzero(shard_of == shard) for shard in np.unique(shard_of)]
    # Works stay whole, unless one of them alone is too large to fit.
    return [
        part
        for shard in shards
        for part in np.array_split(shard, math.ceil(len(shard) / _MAX_EXACT))
    ]


def _fit_svm(dataset: Dataset, truth: Matrix, shards: list[Rows], columns: Columns) -> _Fit:
    """Fit each shard to the errors that the earlier ones leave; one shard gives the exact SVM.

    The weights after the later half of the shards are averaged, lest the last have most say.
    """
    weights, total = np.zeros((2, len(columns), truth.shape[1]), np.float32)
    by_work, by_composer = np.zeros((2, *truth.shape))
    # A short score is a noisy sample of its style.
    lengths = np.array([max(profile.note_count, 1) for profile in dataset.profiles])
    trust = (lengths / np.median(lengths)).clip(1 / _MAX_TRUST, _MAX_TRUST)
    first_averaged = len(shards) // 2
    for turn, shard in enumerate(shards):
        design = _design([dataset.profiles[row] for row in shard], columns)
        if turn == 0:
            scales = _scales(design, columns)
        design *= scales
        so_far = design @ weights
        svm = LeastSquares(design, truth[shard] - so_far, trust[shard])
        by_work[shard] = so_far + svm.held_out(dataset.works[shard])
        by_composer[shard] = so_far + svm.held_out(dataset.composers[shard])
        weights += svm.weights
        if turn >= first_averaged:
            total += weights
    averaged = scales[:, None] * total / (len(shards) - first_averaged)
    return _Fit(averaged.astype(np.float16), by_work, by_composer)


def _design(profiles: Sequence[Profile], columns: Columns) -> NDArray[np.float32]:
    design = np.zeros((len(profiles), len(columns)), np.float32)
    for line, row in zip(design, map(columns.row, profiles), strict=True):
        line[row.columns] = row.values
    return design


def _scales(design: NDArray[np.float32], columns: Columns) -> NDArray[np.float32]:
    """Return the factor for each column that gives every group its share of the variance."""
    # Unlike ``design.var``, this makes no copy of the design.
    squares = np.einsum("ij,ij->j", design, design, dtype=np.float64) / len(design)
    variances = squares - design.mean(axis=0, dtype=np.float64) ** 2
    scales = np.where(variances > _LEAST_VARIANCE, variances, np.inf) ** (-_WHITENING / 2)
    per_weight = (1 - _FEATURES_SHARE - _TRAITS_SHARE) / sum(block.weight for block in BLOCKS)
    shares = [_FEATURES_SHARE, _TRAITS_SHARE, *(block.weight * per_weight for block in BLOCKS)]
    for group, share in zip(columns.groups(), shares, strict=True):
        if total := variances[group] @ scales[group] ** 2:
            scales[group] *= math.sqrt(share / total)
    return scales.astype(np.float32)


def _has_others(targets: NDArray[np.intp], groups: np.ndarray) -> NDArray[np.bool_]:
    """Mark the scores whose class has more groups than one."""
    counts = [len(np.unique(groups[targets == target])) for target in range(targets.max() + 1)]
    return np.array(counts)[targets] > 1

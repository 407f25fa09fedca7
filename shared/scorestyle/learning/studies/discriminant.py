"""Gaussian discriminants on the principal components of token frequencies."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.classifier import (
    Matrix,
    PublishedClassifier,
    Targets,
    inner_folds,
    load_classifier,
    targets_of,
)
from scorestyle.learning.studies.columns import ColumnMethod, fit_columns
from scorestyle.learning.studies.token_columns import TokenColumns

#: Added to each variance, as a share of the mean one, so that small classes have a density.
_RIDGE = 1e-4


@dataclass(frozen=True, eq=False)
class Gaussians:
    """A normal distribution for each class, in a space of few dimensions."""

    axes: Matrix  # a row per dimension
    means: Matrix  # a row per class
    #: A matrix per class that turns its distribution into the standard one; or one for all.
    whiteners: NDArray[np.float64]
    constants: NDArray[np.float64]

    def margins(self, columns: Matrix) -> Matrix:
        """Return each class's log density plus its log prior."""
        offsets = (columns @ self.axes.T)[None] - self.means[:, None]
        return self.constants - np.square(offsets @ self.whiteners).sum(axis=2).T / 2


def fit_gaussians(columns: Matrix, targets: Targets, axes: Matrix, *, pooled: bool) -> Gaussians:
    """Fit a linear discriminant if all classes' covariance is pooled, or else a quadratic one."""
    points, sizes = columns @ axes.T, np.bincount(targets)
    means = np.array([points[targets == target].mean(axis=0) for target in range(len(sizes))])
    offsets = points - means[targets]
    samples = [offsets] if pooled else [offsets[targets == target] for target in range(len(sizes))]
    variances, directions = np.linalg.eigh([rows.T @ rows / len(rows) for rows in samples])
    variances = variances + _RIDGE * (points.var(axis=0).mean() or 1)
    constants = np.log(sizes / len(targets)) - np.log(variances).sum(axis=1) / 2
    return Gaussians(axes, means, directions / np.sqrt(variances)[:, None], constants)


def fit_discriminant(
    dataset: Dataset, token: str, n: str, *, pooled: bool, components: Sequence[int]
) -> PublishedClassifier:
    """Fit on whichever of these numbers of components does best on held-out works."""
    encoder = TokenColumns.fit(dataset.profiles, token, n)
    columns, targets = encoder.encode(dataset.profiles), targets_of(dataset)
    hits = np.zeros(len(components), int)
    for training, test in inner_folds(dataset.works, targets):
        axes = _principal_axes(columns[training], max(components))
        for at, count in enumerate(components):
            head = fit_gaussians(columns[training], targets[training], axes[:count], pooled=pooled)
            hits[at] += (head.margins(columns[test]).argmax(axis=1) == targets[test]).sum()

    def fit_head(rows: Matrix, row_targets: Targets) -> Gaussians:
        best_axes = _principal_axes(rows, components[int(hits.argmax())])
        return fit_gaussians(rows, row_targets, best_axes, pooled=pooled)

    return fit_columns(dataset, encoder, columns, fit_head)


def load_discriminant(data: bytes) -> PublishedClassifier:
    return load_classifier(data, ColumnMethod, TokenColumns, Gaussians)


def _principal_axes(columns: Matrix, count: int) -> Matrix:
    from sklearn.utils.extmath import randomized_svd

    centred = columns - columns.mean(axis=0)
    return randomized_svd(centred, min(count, *columns.shape), n_iter=2, random_state=0)[2]

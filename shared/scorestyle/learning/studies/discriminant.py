"""Gaussian discriminants on the principal components of token frequencies."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.columns import ColumnMethod, fit_columns
from scorestyle.learning.studies.storage import load_study_model
from scorestyle.learning.studies.token_columns import TokenColumns
from scorestyle.learning.studies.tuning import Targets, best_setting, inner_folds, targets_of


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


def fit_gaussians(columns: Matrix, targets: Targets, components: int, *, pooled: bool) -> Gaussians:
    """Fit a linear discriminant if all classes' covariance is pooled, or else a quadratic one."""
    from scorestyle.learning.studies.estimators import Discriminant

    fitted = Discriminant(components, pooled=pooled).fit(columns, targets)
    pca, analysis = fitted.pca_, fitted.analysis_
    variances, directions = np.linalg.eigh(
        [analysis.covariance_] if pooled else analysis.covariance_
    )
    return Gaussians(
        axes=pca.components_,
        means=analysis.means_ + pca.mean_ @ pca.components_.T,
        whiteners=directions / np.sqrt(variances)[:, None],
        constants=np.log(analysis.priors_) - np.log(variances).sum(axis=1) / 2,
    )


def fit_discriminant(
    dataset: Dataset, token: str, n: str, *, pooled: bool, components: Sequence[int]
) -> Classifier:
    """Fit on whichever of these numbers of components does best on held-out works."""
    from scorestyle.learning.studies.estimators import Discriminant

    encoder = TokenColumns.fit(dataset.profiles, token, n)
    columns, targets = encoder.encode(dataset.profiles), targets_of(dataset)
    folds = inner_folds(dataset.works, targets)
    estimator = Discriminant(pooled=pooled)
    count, _ = best_setting(estimator, "components", components, columns, targets, folds)
    fit_head = partial(fit_gaussians, components=count, pooled=pooled)
    return fit_columns(dataset, encoder, columns, fit_head)


def load_discriminant(data: bytes) -> Classifier:
    """Return a stored model of the recipe ``lda`` or ``qda``."""
    return load_study_model(data, ColumnMethod, TokenColumns, Gaussians)

"""scikit-learn's discriminants, set up for small classes. Only fitting imports this module."""

from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.covariance import empirical_covariance
from sklearn.decomposition import PCA
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis, QuadraticDiscriminantAnalysis

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.studies.tuning import Targets

#: Added to each variance, as a share of the mean one, so that small classes have a density.
_RIDGE = 1e-4
_LEAST_VARIANCE = 1e-20


class RidgeCovariance(BaseEstimator):
    """The empirical covariance with a constant added to its diagonal."""

    def __init__(self, ridge: float) -> None:
        self.ridge = ridge

    def fit(self, rows: Matrix) -> Self:
        self.covariance_ = empirical_covariance(rows) + self.ridge * np.eye(rows.shape[1])
        return self


class Discriminant(ClassifierMixin, BaseEstimator):
    """PCA to at most ``components`` dimensions, then LDA if ``pooled``, or else QDA."""

    def __init__(self, components: int = 2, *, pooled: bool) -> None:
        self.components = components
        self.pooled = pooled

    def fit(self, rows: Matrix, targets: Targets) -> Self:
        count = min(self.components, *rows.shape)
        self.pca_ = PCA(count, svd_solver="randomized", iterated_power=2, random_state=0)
        with np.errstate(invalid="ignore"):  # equal rows have no variance to share out
            points = self.pca_.fit(rows).transform(rows)
        variance = points.var(axis=0).mean()
        covariance = RidgeCovariance(_RIDGE * (variance if variance > _LEAST_VARIANCE else 1))
        self.analysis_ = (
            LinearDiscriminantAnalysis(solver="lsqr", covariance_estimator=covariance)
            if self.pooled
            else QuadraticDiscriminantAnalysis(
                solver="eigen", covariance_estimator=covariance, store_covariance=True, tol=0
            )
        )
        # Both refuse a class of one score. Doubling every score changes no estimate.
        self.analysis_.fit(points.repeat(2, axis=0), targets.repeat(2))
        self.classes_ = self.analysis_.classes_
        return self

    def predict(self, rows: Matrix) -> Targets:
        return self.analysis_.predict(self.pca_.transform(rows))

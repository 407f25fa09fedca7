"""A scikit-learn transformer from the paths of scores to their named features."""

import os
from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.parallel import Parallel, delayed

from scorestyle.errors import UsageError
from scorestyle.extraction import FAMILY_NAMES, FEATURE_NAMES, FEATURES, named_features
from scorestyle.workflows.files import PathLike, read_one


class FeatureExtractor(TransformerMixin, BaseEstimator):
    """Read each score and return its named features, NaN where undefined.

    It learns nothing, so it needs no fitting. A file that cannot be read raises an error that
    names it, since leaving its row out would misalign the labels.

    Parameters
    ----------
    families
        Any of ``"rhythm"``, ``"pitch"``, ``"melody"`` and ``"harmony"``; all by default.
    n_jobs
        Processes to read with, as elsewhere in scikit-learn.
    """

    def __init__(
        self, families: str | Sequence[str] | None = None, n_jobs: int | None = None
    ) -> None:
        self.families = families
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[PathLike], y: Any = None) -> Self:
        self._columns()
        return self

    def transform(self, X: Iterable[PathLike]) -> NDArray[np.float64]:
        """Return a row for each path of a list, an array or a table of one column."""
        columns = self._columns()
        is_whole = hasattr(X, "shape") or isinstance(X, str | os.PathLike)
        paths = np.asarray(X if is_whole else list(X), object)
        if not paths.ndim or paths.size != len(paths):
            raise UsageError("FeatureExtractor takes a list of paths, or one column of them")
        rows = Parallel(self.n_jobs)(delayed(_features_of)(path) for path in paths.ravel())
        return np.reshape(rows, (-1, len(FEATURES)))[:, columns]

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        return np.array(FEATURE_NAMES, object)[self._columns()]

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _columns(self) -> list[int]:
        chosen = [self.families] if isinstance(self.families, str) else self.families
        for family in chosen or ():
            if family not in FAMILY_NAMES:
                raise UsageError(f"no family {family!r}: choose from {', '.join(FAMILY_NAMES)}")
        return [at for at, feature in enumerate(FEATURES) if not chosen or feature.family in chosen]


def _features_of(path: PathLike) -> NDArray[np.float64]:
    return named_features(read_one(path))

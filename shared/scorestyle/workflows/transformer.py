"""A scikit-learn transformer from scores to their named features."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.parallel import Parallel, delayed

from scorestyle.errors import UsageError
from scorestyle.extraction import named_features, registry
from scorestyle.workflows.files import read_one
from scorestyle.workflows.inputs import ScoreInput, score_inputs


class FeatureExtractor(TransformerMixin, BaseEstimator):
    r"""Read each score and return its named features, NaN where undefined.

    It learns nothing, so it needs no fitting. A file that cannot be read raises an error that
    names it, since leaving its row out would misalign the labels.

    Parameters
    ----------
    families
        Names of families, or ``"all"``; by default the 117 features of the thesis.
    n_jobs
        Processes to read with, as elsewhere in scikit-learn.

    Examples
    --------
    >>> FeatureExtractor("pitch").transform([b"**kern\n4c\n*-\n"]).shape
    (1, 25)
    """

    def __init__(
        self, families: str | Sequence[str] | None = None, n_jobs: int | None = None
    ) -> None:
        self.families = families
        self.n_jobs = n_jobs

    def fit(self, X: Iterable[ScoreInput], y: Any = None) -> Self:
        self._families()
        return self

    def transform(self, X: Iterable[ScoreInput]) -> NDArray[np.float64]:
        """Return a row for each score of a list, an array or a table of one column.

        A score is a path, a Score, bytes, an open file or a music21 stream.
        """
        families = self._families()
        if getattr(X, "shape", ())[1:] == (1,):
            X = np.asarray(X, object)[:, 0]
        scores = list(score_inputs(X)) if getattr(X, "ndim", 1) == 1 else [X]
        if len(scores) == 1 and scores[0] is X:
            raise UsageError("FeatureExtractor takes a list of scores, or one column of them")
        # Other processes can be sent no open file, and do not know a notebook's families.
        marks = registry.needs_marks(families)
        scores = [read_one(s, marks=marks) if hasattr(s, "read") else s for s in scores]
        own_families = b"" if self.n_jobs in (None, 1) else registry.snapshot()
        rows = Parallel(self.n_jobs)(delayed(_measure)(s, families, own_families) for s in scores)
        return np.reshape(rows, (-1, len(registry.features_of(families))))

    def get_feature_names_out(self, input_features: Any = None) -> NDArray[np.object_]:
        features = registry.features_of(self._families())
        return np.array([feature.name for feature in features], object)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.requires_fit = False
        tags.input_tags.string = tags.input_tags.one_d_array = True
        return tags

    def _families(self) -> list[str]:
        """Return them in the registry's order, whatever order they were given in."""
        chosen = registry.choose_families(self.families)
        return [name for name in registry.family_names() if name in chosen]


def _measure(given: ScoreInput, families: list[str], own_families: bytes) -> NDArray[np.float64]:
    registry.restore(own_families)
    return named_features(read_one(given, marks=registry.needs_marks(families)), families)

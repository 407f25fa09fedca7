"""The features of any named families as standardised columns."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LearningError
from scorestyle.extraction.feature import Feature
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.registry import features_of
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.studies.named_columns import usual_values

#: In standard deviations, so that one freak value does not make a score unlike all others.
_MAX_DEVIATION = 4


@dataclass(frozen=True, eq=False)
class FamilyColumns:
    """A column per feature. An undefined value counts as the training scores' median."""

    needs: list[str]  # the families
    names: list[str]  # their features
    median: NDArray[np.float64]
    mean: NDArray[np.float64]
    scale: NDArray[np.float64]

    @classmethod
    def fit(cls, profiles: Sequence[Profile], families: Sequence[str]) -> "FamilyColumns":
        from sklearn.impute import SimpleImputer
        from sklearn.preprocessing import StandardScaler

        values = _values(profiles, families)
        if np.isnan(values).all():
            raise LearningError(f"no labelled score has any value of {', '.join(families)}")
        imputer = SimpleImputer(strategy="median", keep_empty_features=True).fit(values)
        scaler = StandardScaler().fit(imputer.transform(values))
        names = [feature.name for feature in features_of(families)]
        return cls(list(families), names, imputer.statistics_, scaler.mean_, scaler.scale_)

    @property
    def trait_of_column(self) -> NDArray[np.intp]:
        return np.arange(len(self.names))

    def encode(self, profiles: Sequence[Profile]) -> Matrix:
        values = _values(profiles, self.needs)
        deviations = (np.where(np.isnan(values), self.median, values) - self.mean) / self.scale
        return deviations.clip(-_MAX_DEVIATION, _MAX_DEVIATION)

    def usual(self, profiles: Sequence[Profile]) -> NDArray[np.float64]:
        return usual_values(features_of(self.needs), _values(profiles, self.needs))

    def describe(self, profile: Profile, trait: int) -> tuple[Feature, float]:
        return features_of(self.needs)[trait], profile.vector(self.needs)[trait]


def _values(profiles: Sequence[Profile], families: Sequence[str]) -> Matrix:
    values = np.array([profile.vector(families) for profile in profiles])
    return np.where(np.isfinite(values), values, np.nan)

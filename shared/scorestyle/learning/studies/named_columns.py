"""The named features as Martínez Gallardo (2018) prepared them for the SVM."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction import FEATURES, Feature
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.medians import lower_medians

_YES_OR_NO = ("r_meter_changes", "p_key_changes")
_CLAMP_IN_QUARTILE_RANGES = 1.5


@dataclass(frozen=True, eq=False)
class NamedColumns:
    """Missing values become 0, categories one-hot, and numbers are clamped and scaled to 0–1."""

    trait_of_column: NDArray[np.intp]  # position in ``FEATURES``
    category: NDArray[np.float64]  # the value that a one-hot column stands for; otherwise NaN
    low: NDArray[np.float64]
    high: NDArray[np.float64]

    needs = THESIS_FAMILIES

    @classmethod
    def fit(cls, profiles: Sequence[Profile], family: str = "all") -> "NamedColumns":
        columns: list[tuple[float, ...]] = []
        for at, values in enumerate(np.nan_to_num(_named(profiles)).T):
            feature = FEATURES[at]
            if family not in ("all", feature.family):
                continue
            if feature.kind == "category":
                columns += [(at, category, 0, 1) for category in np.unique(values)]
            elif feature.kind == "flag" or feature.name in _YES_OR_NO:
                columns.append((at, np.nan, 0, 1))
            else:
                lower, upper = np.percentile(values, [25, 75])
                reach = _CLAMP_IN_QUARTILE_RANGES * (upper - lower)
                clamped = values.clip(lower - reach, upper + reach)
                columns.append((at, np.nan, clamped.min(), clamped.max()))
        feature_of_column, category, low, high = np.array(columns).T
        return cls(feature_of_column.astype(np.intp), category, low, high)

    def encode(self, profiles: Sequence[Profile]) -> Matrix:
        values = np.nan_to_num(_named(profiles))[:, self.trait_of_column]
        width = np.where(self.high > self.low, self.high - self.low, 1)
        scaled = (values.clip(self.low, self.high) - self.low) / width
        return np.where(np.isnan(self.category), scaled, values == self.category)

    def usual(self, profiles: Sequence[Profile]) -> NDArray[np.float64]:
        return usual_values(FEATURES, _named(profiles))

    def describe(self, profile: Profile, trait: int) -> tuple[Feature, float]:
        return FEATURES[trait], profile.named[trait]


def usual_values(features: Sequence[Feature], values: Matrix) -> NDArray[np.float64]:
    """Return each column's lower median; for a category, its commonest value."""
    usual = lower_medians(values)
    for at, feature in enumerate(features):
        if feature.kind == "category" and not np.isnan(usual[at]):
            column = values[:, at]
            categories, counts = np.unique(column[~np.isnan(column)], return_counts=True)
            usual[at] = categories[counts.argmax()]
    return usual


def _named(profiles: Sequence[Profile]) -> Matrix:
    return np.array([profile.named for profile in profiles])

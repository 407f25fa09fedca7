"""Descriptions of the named features that need no model.

``named`` has a row per score and a column for each of ``features``, with NaN where a value is
undefined.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from scorestyle.extraction.feature import Feature
from scorestyle.learning.style_space import StyleSpace
from scorestyle.workflows.style_map import Axis, describe_axis

Values = NDArray[np.float64]

#: With fewer scores, correlations, outliers and principal components say nothing.
MIN_SCORES = 5
_FENCE_IN_QUARTILE_RANGES = 1.5
_TRAITS_PER_ODDITY = 3


@dataclass(frozen=True, eq=False)
class Distribution:
    """One feature over the scores. Statistics are NaN where there are too few values."""

    feature: Feature
    #: The defined ones.
    values: Values
    missing: int
    #: Values more than 1.5 interquartile ranges beyond a quartile.
    outliers: int
    mean: float
    deviation: float
    #: Minimum, lower quartile, median, upper quartile and maximum.
    quartiles: list[float]
    commonest: float
    #: The defined values of each class that is shown and has any.
    by_class: dict[str, Values]
    #: The mean of every class that has several values.
    class_means: dict[str, float]

    @property
    def varies(self) -> bool:
        """Whether the values differ by more than rounding."""
        return self.quartiles[-1] - self.quartiles[0] > 1e-9

    @property
    def extreme_classes(self) -> list[tuple[str, float]]:
        """Of the classes with several values, those with the lowest and the highest mean."""
        means = sorted(self.class_means.items(), key=lambda pair: pair[1])
        return [means[0], means[-1]] if means and means[0][1] < means[-1][1] else []


@dataclass(frozen=True)
class Oddity:
    """A score that is an outlier in many features."""

    row: int
    outliers: int
    #: Its farthest features, each with its value and the median.
    traits: list[tuple[Feature, float, float]]


@dataclass(frozen=True, eq=False)
class Components:
    """The scores on the first two principal components."""

    places: Values
    axes: list[Axis]
    #: Each component's share of the variance, largest first.
    shares: Values

    def needed_for(self, share: float) -> int:
        """Return how many components hold this share of the variance."""
        return int(self.shares.cumsum().searchsorted(share)) + 1


def is_amount(feature: Feature) -> bool:
    """Tell a quantity from a choice, such as yes or no, or the name of an interval."""
    return feature.kind not in ("flag", "category")


def distributions(
    named: Values, features: Sequence[Feature], labels: NDArray[np.str_], shown: Sequence[str]
) -> list[Distribution]:
    """Describe each feature, over all scores and class by class; the empty label is no class."""
    members = {label: np.flatnonzero(labels == label) for label in shown}
    classes = pd.DataFrame(named).groupby(labels)
    means = classes.mean().where(classes.count() > 1).drop("", errors="ignore")
    outliers = (_beyond_fences(named, features)[0] > 0).sum(axis=0)
    described = []
    for at, (feature, column) in enumerate(zip(features, named.T, strict=True)):
        values = pd.Series(column).dropna()
        by_class = {label: column[rows][~np.isnan(column[rows])] for label, rows in members.items()}
        described.append(
            Distribution(
                feature=feature,
                values=values.to_numpy(),
                missing=len(column) - len(values),
                outliers=int(outliers[at]),
                mean=values.mean(),
                deviation=values.std(),
                quartiles=values.quantile([0, 0.25, 0.5, 0.75, 1]).tolist(),
                commonest=values.mode().min(),
                by_class={label: part for label, part in by_class.items() if len(part)},
                class_means=means[at].dropna().to_dict(),
            )
        )
    return described


def oddities(named: Values, features: Sequence[Feature], count: int) -> list[Oddity]:
    """Return the scores that are outliers in most features.

    Features whose quartiles are equal do not count: there, any other value is an outlier.
    """
    excess, spread = _beyond_fences(named, features)
    # In standard deviations, or features with a long tail would always be the farthest.
    frame = pd.DataFrame(named)
    distance = excess / np.where(spread > 0, frame.std().to_numpy(), np.inf)
    outliers, medians = (distance > 0).sum(axis=1), frame.median().tolist()
    found = []
    for row in np.argsort(-outliers, kind="stable")[:count].tolist():
        farthest = np.argsort(-distance[row])[: min(_TRAITS_PER_ODDITY, outliers[row])]
        if traits := [(features[at], float(named[row, at]), medians[at]) for at in farthest]:
            found.append(Oddity(row, int(outliers[row]), traits))
    return found


def correlations(named: Values, features: Sequence[Feature]) -> pd.DataFrame:
    """Return rank correlations, by feature, of those that vary and are no category."""
    frame = pd.DataFrame(named, columns=features)
    is_ordered = np.array([feature.kind != "category" for feature in features])
    # Ranking once, not pair by pair, differs from Spearman's only where values are missing.
    return (
        frame.loc[:, (frame.max() > frame.min()) & is_ordered].rank().corr(min_periods=MIN_SCORES)
    )


def closest_pairs(
    matrix: pd.DataFrame, count: int, *, same_family: bool
) -> list[tuple[Feature, Feature, float]]:
    """Return the pairs with the strongest correlation, of either sign."""
    features, values = list(matrix.columns), matrix.to_numpy()
    pairs = [
        (features[first], features[second], float(values[first, second]))
        for first, second in np.argwhere(np.triu(~np.isnan(values), 1))
        if (features[first].family == features[second].family) == same_family
    ]
    return sorted(pairs, key=lambda pair: -abs(pair[2]))[:count]


def principal_components(named: Values) -> Components:
    """Analyse the thesis's 117 features, as the web page's style map does."""
    space = StyleSpace(named)
    places = space.map()
    variances = np.linalg.eigvalsh(np.cov(space.points.T))[::-1].clip(0)
    axes = [describe_axis(named, along) for along in places.T]
    return Components(places, axes, variances / (variances.sum() or 1))


def _beyond_fences(named: Values, features: Sequence[Feature]) -> tuple[Values, Values]:
    """Return how far each amount lies outside Tukey's fences, and the interquartile ranges."""
    lower, upper = pd.DataFrame(named).quantile([0.25, 0.75]).to_numpy()
    reach = _FENCE_IN_QUARTILE_RANGES * (upper - lower)
    excess = np.nan_to_num(np.maximum(lower - reach - named, named - upper - reach)).clip(0)
    return excess * [is_amount(feature) for feature in features], upper - lower

"""The stored scores as a picture: a point for each, and words for the two directions."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction import FEATURES
from scorestyle.workflows.similar import StoredStyles

_TRAITS_PER_END = 2
_MIN_CORRELATION = 0.4
#: Enough scores to tell which features follow an axis.
_SAMPLE_SIZE = 2000


@dataclass(frozen=True)
class Axis:
    """The traits that grow most steadily towards each end of a direction."""

    low: list[str]
    """Towards the left or the bottom."""
    high: list[str]
    """Towards the right or the top."""


@dataclass(frozen=True)
class PointGroup:
    """Scores with one label, or with none, as parallel lists."""

    label: str | None
    """Null for the scores that have none."""
    ids: list[int]
    """The scores."""
    x: list[float]
    """Each score's first principal component."""
    y: list[float]
    """Each score's second principal component."""


@dataclass(frozen=True)
class StyleMap:
    """Scores on the first two principal components of all stored scores; largest group first."""

    groups: list[PointGroup]
    """The largest first."""
    x_axis: Axis
    """What the horizontal direction means."""
    y_axis: Axis
    """What the vertical direction means."""


def style_map(styles: StoredStyles, labels: Mapping[int, str | None]) -> StyleMap:
    """Place the scores whose ids are in ``labels``."""
    ids, places = styles.score_ids, styles.map.round(3)
    rows: defaultdict[str | None, list[int]] = defaultdict(list)
    for row, score_id in enumerate(ids.tolist()):
        if score_id in labels:
            rows[labels[score_id]].append(row)
    groups = [
        PointGroup(label, ids[members].tolist(), *places[members].T.tolist())
        for label, members in sorted(rows.items(), key=lambda group: -len(group[1]))
    ]
    sample = slice(None, None, len(ids) // _SAMPLE_SIZE + 1)
    return StyleMap(groups, *(describe_axis(styles.named[sample], p) for p in places[sample].T))


def describe_axis(named: NDArray[np.float64], positions: NDArray[np.float64]) -> Axis:
    """Name the features that correlate most with the scores' positions along one direction."""
    if len(positions) < 3:
        return Axis([], [])
    means = np.nansum(named, axis=0) / np.maximum((~np.isnan(named)).sum(axis=0), 1)
    deviations, centred = np.nan_to_num(named - means), positions - positions.mean()
    lengths = np.linalg.norm(deviations, axis=0) * np.linalg.norm(centred)
    correlations = centred @ deviations / np.maximum(lengths, 1e-9)

    def strongest(signed: NDArray[np.float64]) -> list[str]:
        close = (FEATURES[i] for i in np.argsort(-signed) if signed[i] >= _MIN_CORRELATION)
        return [feature.phrase for feature in close if feature.kind != "category"][:_TRAITS_PER_END]

    return Axis(low=strongest(-correlations), high=strongest(correlations))

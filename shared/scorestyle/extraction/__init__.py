"""From a score to the numbers that researchers study and models learn from."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Feature, Group
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.registry import THESIS_FAMILIES, features_of, lookup
from scorestyle.extraction.texture import Texture
from scorestyle.score.tables import Score

__all__ = [
    "FEATURES",
    "FEATURE_NAMES",
    "Feature",
    "extract_profile",
    "named_features",
]

#: The 117 features of the thesis: the default columns, and those of the ``features`` view.
FEATURES: tuple[Feature, ...]
FEATURE_NAMES: tuple[str, ...]


def __getattr__(name: str) -> Any:
    """Load the families of the thesis only for those who list their features."""
    if name not in ("FEATURES", "FEATURE_NAMES"):
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    features = features_of(THESIS_FAMILIES)
    return features if name == "FEATURES" else tuple(feature.name for feature in features)


def extract_profile(
    score: Score | Texture,
    wanted: Iterable[str] = (*THESIS_FAMILIES, "style", "tokens", "fingerprint"),
) -> Profile:
    """Compute these families and groups of a score, and no others.

    A ScoreError names a user's family that fails on this score.
    """
    texture = score if isinstance(score, Texture) else Texture(score)
    values, arrays = {}, {}
    entries = [lookup(name) for name in wanted]
    if texture.is_huge:  # the views of the whole and of the passages are never held at once
        entries.sort(key=lambda entry: entry.abridged)
    for entry in entries:
        read = texture.abridged if entry.abridged else texture
        if isinstance(entry, Group):
            arrays[entry.name] = entry.extract(read)
        else:
            values[entry.name] = entry.measure(read)
        if read.is_huge:
            read.forget()
    return Profile(len(texture), values=values, arrays=arrays)


def named_features(score: Score, families: Sequence[str] = THESIS_FAMILIES) -> NDArray[np.float64]:
    """Return these families' values in the order of ``features_of``; NaN where undefined."""
    return extract_profile(score, families).vector(families)

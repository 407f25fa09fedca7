"""From a score's notes to the numbers that models learn from."""

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.fingerprint import extract_fingerprint
from scorestyle.extraction.named import FAMILY_NAMES, FEATURE_NAMES, FEATURES, measure_named
from scorestyle.extraction.patterns import extract_patterns
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.tokens import extract_tokens
from scorestyle.score.tables import Score

__all__ = [
    "FAMILY_NAMES",
    "FEATURES",
    "FEATURE_NAMES",
    "FEATURE_VERSION",
    "Feature",
    "extract_profile",
    "named_features",
]

#: Raise it whenever a reader or a feature changes what a file gives.
FEATURE_VERSION = 1


def named_features(score: Score) -> NDArray[np.float64]:
    """Return the named features in the order of ``FEATURES``; NaN where undefined."""
    return measure_named(Texture(score))


def extract_profile(score: Score) -> Profile:
    """Return all that any recipe reads from a score."""
    texture = Texture(score)
    return Profile(
        note_count=len(texture),
        named=measure_named(texture),
        patterns=extract_patterns(texture),
        tokens=extract_tokens(texture),
        fingerprint=extract_fingerprint(texture),
    )

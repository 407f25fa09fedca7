"""The 117 named features of Martínez Gallardo (2018), as one vector."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.families.harmony import HARMONY
from scorestyle.extraction.families.melody import MELODY
from scorestyle.extraction.families.pitch import PITCH
from scorestyle.extraction.families.rhythm import RHYTHM
from scorestyle.extraction.feature import Family
from scorestyle.extraction.texture import Texture

_FAMILIES: tuple[Family[Any], ...] = (RHYTHM, PITCH, MELODY, HARMONY)

FAMILY_NAMES = tuple(family.name for family in _FAMILIES)
FEATURES = tuple(feature for family in _FAMILIES for feature in family.features)
FEATURE_NAMES = tuple(feature.name for feature in FEATURES)


def measure_named(texture: Texture) -> NDArray[np.float64]:
    """Return the features in the order of ``FEATURES``; NaN where undefined."""
    return np.array([value for family in _FAMILIES for value in family.measure(texture)], float)

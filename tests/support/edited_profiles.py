"""Profiles with some values put in by a test."""

from dataclasses import replace

import numpy as np

from scorestyle.extraction.registry import THESIS_FAMILIES, get_family


def with_named(profile, named):
    """Return the profile with this vector as its 117 features."""
    ends = np.cumsum([len(get_family(name).features) for name in THESIS_FAMILIES])
    values = dict(zip(THESIS_FAMILIES, np.split(named, ends[:-1]), strict=True))
    return replace(profile, values={**profile.values, **values})

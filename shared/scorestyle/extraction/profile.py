"""All that is extracted from a score, and all that a model ever sees of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Arrays
from scorestyle.extraction.registry import THESIS_FAMILIES

__all__ = ["Arrays", "Profile"]


@dataclass(frozen=True, eq=False)
class Profile:
    """One score's features: only the families and groups that were asked for."""

    note_count: int
    #: By family, in the order of its features; NaN where undefined.
    values: Mapping[str, NDArray[np.float64]] = field(default_factory=dict)
    #: By group.
    arrays: Mapping[str, Arrays] = field(default_factory=dict)

    def vector(self, families: Iterable[str]) -> NDArray[np.float64]:
        """Return the values of these families, one after another."""
        return np.concatenate([self.values[name] for name in families])

    @cached_property
    def named(self) -> NDArray[np.float64]:
        """The 117 features of the thesis, in the order of ``FEATURES``."""
        return self.vector(THESIS_FAMILIES)

    @property
    def tokens(self) -> Arrays:
        """Chord tokens and bar vectors after Lebar, Chang and Yu; empty unless asked for."""
        return self.arrays.get("tokens", {})

    @property
    def fingerprint(self) -> Arrays:
        """A sketch that other editions of the piece share; empty unless asked for."""
        return self.arrays.get("fingerprint", {})

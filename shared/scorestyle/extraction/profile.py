"""All that is extracted from a score, and all that a model ever sees of it."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Arrays
from scorestyle.extraction.registry import THESIS_FAMILIES, get_family

__all__ = ["Arrays", "Profile"]


@dataclass(frozen=True, eq=False, init=False)
class Profile:
    """One score's features: only the families and groups that were asked for."""

    note_count: int
    #: By family, in the order of its features; NaN where undefined.
    values: Mapping[str, NDArray[np.float64]]
    #: By group.
    arrays: Mapping[str, Arrays]

    def __init__(
        self,
        note_count: int,
        named: NDArray[np.float64] | None = None,
        *,
        values: Mapping[str, NDArray[np.float64]] | None = None,
        arrays: Mapping[str, Arrays] | None = None,
        **groups: Arrays,
    ) -> None:
        """``named`` gives the thesis families as one vector, and a keyword gives one group."""
        values = dict(values or {})
        if named is not None:
            ends = np.cumsum([len(get_family(name).features) for name in THESIS_FAMILIES])
            values.update(zip(THESIS_FAMILIES, np.split(named, ends[:-1]), strict=True))
        # The store may give a mapping that unpacks on demand, which a copy would defeat.
        arrays = {**(arrays or {}), **groups} if groups or arrays is None else arrays
        vars(self).update(note_count=note_count, values=values, arrays=arrays)

    def vector(self, families: Iterable[str]) -> NDArray[np.float64]:
        """Return the values of these families, one after another."""
        return np.concatenate([self.values[name] for name in families])

    @cached_property
    def named(self) -> NDArray[np.float64]:
        """The 117 features of the thesis, in the order of ``FEATURES``."""
        return self.vector(THESIS_FAMILIES)

    @property
    def patterns(self) -> Arrays:
        """Counts of short patterns, and traits; empty unless asked for."""
        return self.arrays.get("patterns", {})

    @property
    def tokens(self) -> Arrays:
        """Chord tokens and bar vectors after Lebar, Chang and Yu; empty unless asked for."""
        return self.arrays.get("tokens", {})

    @property
    def fingerprint(self) -> Arrays:
        """A sketch that other editions of the piece share; empty unless asked for."""
        return self.arrays.get("fingerprint", {})

"""A profile as the SVM sees it: scaled measures, then damped counts of the known patterns."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.patterns.catalogue import Catalogue, Keys, block_of, keys_of
from scorestyle.extraction.patterns.style import STYLE
from scorestyle.extraction.profile import Profile
from scorestyle.learning.linear.vocabulary import Vocabulary

Floats = NDArray[np.float64]
Singles = NDArray[np.float32]

#: A measure counts as at most this many standard deviations from the mean.
_CLIP = 3


class Row(NamedTuple):
    """One score's measures and known patterns."""

    columns: NDArray[np.intp]  # rising
    values: Floats
    #: How far the score lies from the training scores' mean; its columns are divided by this.
    length: float
    measures: Floats  # as they were extracted
    counts: Floats  # of the known patterns
    shares: Floats  # of each known pattern in its block


@dataclass(frozen=True, eq=False)
class Columns:
    """The vocabulary and the scales that were learned from training scores, without labels."""

    #: Of the square root of each measure.
    mean: Floats
    spread: Floats
    keys: Keys
    #: For each column, a factor that gives its block the right say, and then its mean.
    scales: Singles
    centre: Singles
    #: Families whose values come before the traits, and the group that has traits and patterns.
    families: Sequence[str] = ()
    group: str = STYLE.group

    def __len__(self) -> int:
        return len(self.scales)

    @cached_property
    def catalogue(self) -> Catalogue:
        if self.group == STYLE.group:
            return STYLE
        from scorestyle.extraction.patterns.first_version import FIRST_VERSION

        return FIRST_VERSION

    @property
    def reads(self) -> dict[str, int]:
        """The version of each family and group that the columns come from."""
        return dict.fromkeys((*self.families, self.group), 1)

    def standardised(self, measures: Floats) -> Floats:
        """Standardise measures, by their square roots. An undefined one counts as the mean."""
        deviations = (np.sqrt(measures) - self.mean) / self.spread
        deviations[np.isnan(deviations)] = 0
        return np.minimum(np.maximum(deviations, -_CLIP), _CLIP)

    def row(self, profile: Profile) -> Row:
        """Return a score's measures, and those of its patterns that are in the vocabulary."""
        keys, counts, damped, shares = _pattern_figures(profile, self.group)
        known, at = self._vocabulary.find(keys)
        named = [profile.values[family] for family in self.families]
        measures = np.concatenate((*named, profile.arrays[self.group]["traits"]), dtype=np.float64)
        columns = np.concatenate((np.arange(len(measures)), at + len(measures)))
        values = np.concatenate((self.standardised(measures), damped[known]))
        values *= self.scales.take(columns)
        length = self._length(columns, values)
        return Row(columns, values, length, measures, counts[known], shares[known])

    def _length(self, columns: NDArray[np.intp], values: Floats) -> float:
        if self.group != STYLE.group:
            return 1
        squared = float(values @ (values - 2 * self.centre.take(columns))) + self._centre_squared
        # A score on the mean has no direction, and stays there.
        return math.sqrt(max(squared, 1e-6))

    @cached_property
    def _vocabulary(self) -> Vocabulary:
        return Vocabulary(self.keys)

    @cached_property
    def _centre_squared(self) -> float:
        return float(np.square(self.centre, dtype=np.float64).sum())


@lru_cache(maxsize=1)  # the models in use ask about one profile in turn
def _pattern_figures(profile: Profile, group: str) -> tuple[Keys, Floats, Floats, Floats]:
    """Return keys, counts, damped counts with each block at unit length, and shares of a block."""
    arrays = profile.arrays[group]
    keys, counts = keys_of(arrays), arrays["counts"].astype(np.float64)
    block, damped = block_of(keys), np.log1p(counts)
    lengths, totals = np.sqrt(np.bincount(block, damped**2)), np.bincount(block, counts)
    return keys, counts, damped / lengths[block], counts / totals[block]

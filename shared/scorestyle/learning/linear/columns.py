"""A profile as the SVM sees it: scaled measures, then damped counts of the known patterns."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, starmap
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction import FEATURES
from scorestyle.extraction.patterns import BLOCKS, TRAITS, block_of, keys_of
from scorestyle.extraction.profile import Profile

Floats = NDArray[np.float64]

#: The first columns. The patterns follow.
MEASURES = (*FEATURES, *TRAITS)
#: The patterns that most training scores have; rarer ones add size and no accuracy.
MAX_PATTERNS = 50_000
#: A measure counts as at most this many standard deviations from the mean.
_CLIP = 3
_LEAST_SPREAD = 1e-6


class Row(NamedTuple):
    """One score's measures and known patterns."""

    columns: NDArray[np.intp]  # rising
    values: Floats  # what the weights multiply
    shown: Floats  # what a reason quotes: a measure itself, or a pattern's share of its block


@dataclass(frozen=True, eq=False)
class Columns:
    """The scales and the vocabulary that were learned from training scores."""

    mean: Floats
    spread: Floats
    keys: NDArray[np.uint32]

    @classmethod
    def learn(cls, profiles: Sequence[Profile]) -> "Columns":
        roots = np.ma.masked_invalid(np.sqrt([measures(profile) for profile in profiles]))
        spread = roots.std(axis=0).filled(0)
        found = np.concatenate([keys_of(profile.patterns) for profile in profiles])
        keys, scores = np.unique(found, return_counts=True)
        commonest = np.argsort(-scores, kind="stable")[:MAX_PATTERNS]
        return cls(
            roots.mean(axis=0).filled(0),
            # A measure that never varied says nothing.
            np.where(spread > _LEAST_SPREAD, spread, np.inf),
            np.sort(keys[commonest]),
        )

    def __len__(self) -> int:
        return len(MEASURES) + len(self.keys)

    def scaled(self, values: Floats) -> Floats:
        """Standardise measures, by their square roots. An undefined one counts as the mean."""
        deviations = ((np.sqrt(values) - self.mean) / self.spread).clip(-_CLIP, _CLIP)
        return np.where(np.isnan(deviations), 0, deviations)

    def row(self, profile: Profile) -> Row:
        """Return a score's columns. Counts are damped, and each block scaled to unit length."""
        keys, counts = keys_of(profile.patterns), profile.patterns["counts"].astype(np.float64)
        block, damped = block_of(keys), np.log1p(counts)
        lengths = np.sqrt(np.bincount(block, damped**2, len(BLOCKS)))
        totals = np.bincount(block, counts, len(BLOCKS))

        places = np.minimum(self.keys.searchsorted(keys), len(self.keys) - 1)
        known = np.flatnonzero(self.keys[places] == keys)
        block, values = block[known], measures(profile)
        return Row(
            np.concatenate((np.arange(len(MEASURES)), places[known] + len(MEASURES))),
            np.concatenate((self.scaled(values), damped[known] / lengths[block])),
            np.concatenate((values, counts[known] / totals[block])),
        )

    @cached_property
    def group_edges(self) -> NDArray[np.intp]:
        """Where the named features, the traits and each block start, and then the end."""
        blocks = block_of(self.keys).searchsorted(np.arange(len(BLOCKS) + 1)) + len(MEASURES)
        return np.concatenate(([0, len(FEATURES)], blocks))

    def groups(self) -> list[slice]:
        """Return the columns of the named features, of the traits and of each block."""
        return list(starmap(slice, pairwise(self.group_edges)))


def measures(profile: Profile) -> Floats:
    """Return the values of ``MEASURES``; none is negative."""
    return np.concatenate((profile.named, profile.patterns["traits"]))

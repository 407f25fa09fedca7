"""Knowing the pieces that a model learned from, in any edition, by their sketches."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile
from scorestyle.learning.duplicates import Sketch, least_resemblance

#: The group whose sketch is compared. Unlike ``fingerprint``, it ignores absolute note values.
SEEN_READS = {"style": 1}


@dataclass(frozen=True, eq=False)
class Seen:
    """The hashes of all sketches, sorted, with the score that each is from. No note is kept."""

    hashes: Sketch
    owners: NDArray[np.unsignedinteger]
    sizes: NDArray[np.uint8]  # of each score's sketch

    @classmethod
    def of(cls, profiles: Sequence[Profile]) -> "Seen":
        """Index the training scores."""
        sketches = [profile.arrays["style"]["sketch"] for profile in profiles]
        sizes = np.array([len(sketch) for sketch in sketches], np.uint8)
        owners = np.arange(len(sizes), dtype=np.min_scalar_type(len(sizes))).repeat(sizes)
        hashes = np.concatenate(sketches)
        order = hashes.argsort(kind="stable")
        return cls(hashes[order], owners[order], sizes)

    def holds(self, profile: Profile) -> bool:
        """Tell whether this score is the same piece as one of them."""
        sketch = profile.arrays["style"]["sketch"]
        first, stop = self.hashes.searchsorted(sketch), self.hashes.searchsorted(sketch, "right")
        lengths = stop - first
        matches = np.arange(lengths.sum()) + (stop - lengths.cumsum()).repeat(lengths)
        owners = self.owners[matches]
        shared = np.bincount(owners)[owners]
        sizes = np.maximum(self.sizes[owners], len(sketch))
        return bool((shared / sizes >= least_resemblance(sizes)).any())

"""Looking one piece up among many scores, without comparing it with each."""

from collections.abc import Sequence

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.learning.duplicates import duplicates_of


class SketchIndex:
    """The scores by the hashes of their fingerprints."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._fingerprints = [profile.fingerprint for profile in profiles]
        sketches = [fingerprint["sketch"] for fingerprint in self._fingerprints]
        self._hashes = np.concatenate([np.zeros(0, np.uint32), *sketches])
        self._owners = np.arange(len(sketches)).repeat(np.fromiter(map(len, sketches), np.intp))

    def duplicates(self, profile: Profile) -> list[int]:
        """Return the positions of the scores that are the same piece."""
        sketch = profile.fingerprint["sketch"]
        # Sieving by the low bits is far quicker than comparing whole hashes, and misses none.
        sieve = np.zeros(2**20, bool)
        sieve[sketch % len(sieve)] = True
        sharing = np.unique(self._owners[sieve[self._hashes % len(sieve)]]).tolist()
        others = [self._fingerprints[row] for row in sharing]
        return [sharing[at] for at in duplicates_of(profile.fingerprint, others)]

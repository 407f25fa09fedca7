"""The range of named features that a model has seen, to tell when a score lies outside it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile

_TAIL = 0.01
#: The share of its features that a familiar score may have out of range.
_TOLERANCE = 0.1
#: Below every real value, so that an undefined feature is out of range unless it often was.
_UNDEFINED = -1


@dataclass(frozen=True, eq=False)
class Envelope:
    """The range of each of the 117 features, and the share of them that may lie outside it."""

    low: NDArray[np.float64]
    high: NDArray[np.float64]
    tolerance: float

    @classmethod
    def around(cls, profiles: Sequence[Profile]) -> "Envelope":
        """Return the ranges that hold all but the outermost of these scores."""
        named = np.nan_to_num([profile.named for profile in profiles], nan=_UNDEFINED)
        low, high = np.quantile(named, [_TAIL, 1 - _TAIL], axis=0)
        # By chance alone, a new value is outside the range of n others 2 times in n + 1.
        return cls(low, high, _TOLERANCE + 2 * 2 / (len(profiles) + 1))

    def holds(self, profile: Profile) -> bool:
        """Tell whether enough of a score's features are in range."""
        named = np.nan_to_num(profile.named, nan=_UNDEFINED)
        return bool(np.mean((named < self.low) | (named > self.high)) <= self.tolerance)

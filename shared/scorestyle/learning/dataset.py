"""Labelled scores, ready to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile

#: Positions of scores in a dataset.
Rows = NDArray[np.intp]


@dataclass(frozen=True, eq=False)
class Dataset:
    """Parallel sequences, an entry per score.

    Only ``profiles`` is a model's input. ``works`` and ``composers`` serve to split and to
    weight the training scores.
    """

    profiles: Sequence[Profile]
    #: Text for classes, or floats for a numeric target such as the year.
    labels: NDArray[Any]
    #: Equal for the movements of one work, and for duplicates of any of them.
    works: NDArray[np.int64]
    #: Empty where unknown.
    composers: NDArray[np.str_]

    def __len__(self) -> int:
        return len(self.profiles)

    @property
    def numeric(self) -> bool:
        """Whether the target is a number to estimate."""
        return self.labels.dtype.kind == "f"

    @cached_property
    def authors(self) -> NDArray[np.intp]:
        """A number for each score's composer. Each work that has none counts as another's."""
        names = np.where(self.composers == "", self.works.astype(str), self.composers)
        return np.unique(names, return_inverse=True)[1]

    def take(self, rows: Rows) -> "Dataset":
        """Return the scores at these positions."""
        profiles = [self.profiles[row] for row in rows]
        return Dataset(profiles, self.labels[rows], self.works[rows], self.composers[rows])


def batches(rows: Rows, size: int) -> list[Rows]:
    """Divide positions, in order, into nearly equal batches of at most this size.

    >>> [batch.tolist() for batch in batches(np.arange(5), 3)]
    [[0, 1, 2], [3, 4]]
    """
    return np.array_split(rows, len(rows) // size + 1)

"""Choosing the scores that a composer's works are set against."""

from collections import Counter
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.dataset import Rows

#: More impostors, from further afield, do not sharpen the test.
_MAX_IMPOSTORS = 1000
_MAX_PER_IMPOSTOR = 100
_MAX_REFERENCES = 600
#: Another scoring counts as much as so many years between two scores.
_OTHER_SCORING_YEARS = 60
_CONTEMPORARY_YEARS = 50
#: The error rates are measured on the nearest so many.
_MAX_TESTED = 300
MIN_IMPOSTORS = 3
MIN_IMPOSTOR_SCORES = 20


@dataclass(frozen=True, eq=False)
class ScoreFacts:
    """An entry per score of the library. They choose scores; no model sees them."""

    composers: NDArray[np.str_]
    #: NaN where unknown.
    years: NDArray[np.float64]
    scorings: NDArray[np.str_]

    def choose(self, composer: str, usable: NDArray[np.bool_]) -> tuple[Rows, Rows]:
        """Return the composer's scores, and others' in order of nearness in time and scoring."""
        is_own = self.composers == composer
        references = np.flatnonzero(usable & is_own)
        references = references[np.argsort(_shuffled(references))[:_MAX_REFERENCES]]
        others = np.flatnonzero(usable & ~is_own)
        is_alike = np.isin(self.scorings[others], self.scorings[references])
        gaps = np.nan_to_num(self._years_apart(others, references), nan=_CONTEMPORARY_YEARS)
        others = others[np.lexsort((_shuffled(others), gaps + _OTHER_SCORING_YEARS * ~is_alike))]
        kept, taken = [], Counter[str]()
        for row, name in zip(others, self.composers[others].tolist(), strict=True):
            taken[name] += 1
            if taken[name] <= _MAX_PER_IMPOSTOR:
                kept.append(row)
        return np.sort(references), np.array(kept[:_MAX_IMPOSTORS], np.intp)

    def contemporaries(self, references: Rows, impostors: Rows, scoring: str | None) -> Rows:
        """Return the positions of the impostors of the composer's time, in any or one scoring.

        An undated score counts as contemporary.
        """
        is_near = ~(self._years_apart(impostors, references) > _CONTEMPORARY_YEARS)
        is_alike = self.scorings[impostors] == scoring if scoring else True
        return np.flatnonzero(is_near & is_alike)[:_MAX_TESTED]

    def are_enough(self, impostors: Rows) -> bool:
        """Tell whether an error rate can be measured on these impostors."""
        names = set(self.composers[impostors])
        return len(names) >= MIN_IMPOSTORS and len(impostors) >= MIN_IMPOSTOR_SCORES

    def _years_apart(self, rows: Rows, references: Rows) -> NDArray[np.float64]:
        dated = self.years[references][~np.isnan(self.years[references])]
        return np.abs(self.years[rows] - (np.median(dated) if len(dated) else np.nan))


def _shuffled(rows: Rows) -> Rows:
    return np.random.default_rng(0).permutation(len(rows))

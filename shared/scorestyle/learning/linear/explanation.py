"""Why the default model chose one class over another.

A reason is a pattern or a trait that the score has often, as the winner's scores do and the
rival's do not. Its effect is the lead that would be lost if the score had it only as often as the
rival's scores do, with every other column as it is.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.patterns.catalogue import block_of
from scorestyle.extraction.patterns.facets import ENTRY, IS_BASS
from scorestyle.extraction.patterns.places import Occurrences, find_pattern, find_trait
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture
from scorestyle.learning.classifier import Reason
from scorestyle.learning.linear.class_means import MIN_SHARE, ClassMeans
from scorestyle.learning.linear.columns import Floats, Row
from scorestyle.learning.linear.svm import LinearSvm
from scorestyle.learning.reasons import MAX_PLACES, MAX_REASONS, with_places, word_reason

#: The score and the winner must both have the trait this many times as often as the rival.
_MIN_CONTRAST = 1.2
_MIN_COUNT = 2


class Comparison(NamedTuple):
    """The winner against a rival."""

    classes: list[int]  # rows of the class means
    labels: tuple[str, str]
    #: What a unit of each margin adds to the winner's lead.
    lead: Floats


class _Candidate(NamedTuple):
    effect: float
    column: int
    value: float
    usual: float
    rival: float
    occurrences: int


@dataclass(frozen=True)
class Explainer:
    """Finds the reasons for one score."""

    svm: LinearSvm
    means: ClassMeans
    comparison: Comparison
    profile: Profile
    row: Row

    def reasons(self, texture: Texture | None) -> list[Reason]:
        """Return the strongest, at most one from a block. Traits need the texture to be counted."""
        if not self.profile.note_count:
            return []
        candidates = [*self._patterns(), *(self._traits() if texture else ())]
        candidates.sort(reverse=True)
        return list(islice(self._worded(candidates, texture), MAX_REASONS))

    def _patterns(self) -> Iterator[_Candidate]:
        row, first = self.row, len(self.row.measures)
        places = np.minimum(row.columns.searchsorted(self.means.patterns), len(row.columns) - 1)
        present = np.flatnonzero(row.columns[places] == self.means.patterns)
        places = places[present]
        shares, counts = row.shares[places - first], row.counts[places - first]
        usual, rival = self.means.shares[self.comparison.classes][:, present].astype(np.float64)
        lost = row.values[places] * (1 - np.log1p(counts * rival / shares) / np.log1p(counts))
        return self._telling(places, lost, shares, usual, rival, counts)

    def _traits(self) -> Iterator[_Candidate]:
        row, columns = self.row, self.svm.columns
        traits = columns.catalogue.traits
        places = len(row.measures) - len(traits) + np.flatnonzero([bool(t.find) for t in traits])
        usual, rival = self.means.measures[self.comparison.classes]
        lost = row.values[places] - columns.standardised(rival)[places] * columns.scales[places]
        uncounted = np.full(len(places), _MIN_COUNT)
        figures = row.measures[places], usual[places], rival[places]
        return self._telling(places, lost, *figures, uncounted)

    def _telling(
        self,
        places: np.ndarray,
        lost: Floats,
        value: Floats,
        usual: Floats,
        rival: Floats,
        counts: np.ndarray,
    ) -> Iterator[_Candidate]:
        """Yield those that speak for the winner, and whose figures bear that out."""
        least = np.maximum(_MIN_CONTRAST * rival, MIN_SHARE)
        nearer = abs(value - usual) < abs(value - rival)
        at = np.flatnonzero((np.minimum(value, usual) >= least) & nearer & (counts >= _MIN_COUNT))
        effects = lost[at] * self.svm.gains(self.row, places[at], self.comparison.lead)
        fields = (self.row.columns[places], value, usual, rival, counts.astype(int))
        for found in zip(effects.tolist(), *(each[at].tolist() for each in fields), strict=True):
            if found[0] > 0:
                yield _Candidate(*found)

    def _worded(self, candidates: list[_Candidate], texture: Texture | None) -> Iterator[Reason]:
        columns, said = self.svm.columns, set()
        catalogue, first = columns.catalogue, len(columns.mean)
        for candidate in candidates:
            found: Occurrences | None = None
            if candidate.column < first:
                assert texture is not None
                trait = catalogue.traits[candidate.column - first]
                name, phrase = f"s_{trait.name}", trait.phrase
                found = find_trait(catalogue, trait, texture, MAX_PLACES)
            else:
                key = columns.keys[candidate.column - first]
                block = catalogue.blocks[block_of(key)]
                if block.name in said:
                    continue
                words = catalogue.words(int(key), self.profile.arrays[columns.group])
                if ENTRY in words or IS_BASS in words:
                    continue
                name, phrase = block.name, f"{block.phrase} “{words}”"
                if texture:
                    found = find_pattern(catalogue, int(key), texture, MAX_PLACES)
            said.add(name)
            reason = self._reason(Feature(name, "traits", phrase, phrase, "share"), candidate)
            if texture is None or found is None:
                yield reason
            elif found.total >= _MIN_COUNT:
                yield with_places(replace(reason, count=found.total), found.notes, texture.score)

    def _reason(self, feature: Feature, candidate: _Candidate) -> Reason:
        label, rival_label = self.comparison.labels
        figures = candidate.value, candidate.usual, candidate.effect
        reason = word_reason(feature, *figures, label, rival=(rival_label, candidate.rival))
        return replace(reason, count=candidate.occurrences)

"""Why the default model chose one class over another.

A reason is a pattern or a trait that the score has often, as the winner's scores do and the
rival's do not. Its effect is the lead that would be lost if the score had it only as often as the
rival's scores do, with every other column as it is.
"""

from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.arrays import Integers
from scorestyle.extraction.feature import Feature
from scorestyle.extraction.patterns.blocks import CODE_BITS
from scorestyle.extraction.patterns.catalogue import Catalogue, doublings_of
from scorestyle.extraction.patterns.facets import ENTRY, IS_BASS
from scorestyle.extraction.patterns.places import find_pattern, find_trait
from scorestyle.extraction.patterns.trait_definitions import Trait
from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture
from scorestyle.learning.classifier import Reason
from scorestyle.learning.linear.class_means import MIN_SHARE, ClassMeans
from scorestyle.learning.linear.columns import Floats, Row
from scorestyle.learning.linear.svm import LinearSvm
from scorestyle.learning.reasons import MAX_PLACES, MAX_REASONS, Evidence, cite_places, word_reason

#: The score and the winner must both have the trait this many times as often as the rival.
_MIN_CONTRAST = 1.2
_MIN_COUNT = 2

#: The effect, the column, its share in the score, the winner and the rival, and its count.
_Candidate = tuple[float, int, float, float, float, float]


class Comparison(NamedTuple):
    """The winner against a rival."""

    classes: list[int]  # rows of the class means
    labels: tuple[str, str]
    #: What a unit of each margin adds to the winner's lead.
    lead: Floats


class Explainer(NamedTuple):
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
        row, quotable = self.row, self.means.patterns
        at = row.columns.searchsorted(quotable)
        present = (row.columns.take(at, mode="clip") == quotable).nonzero()[0]
        at = at[present]
        among_patterns = at - len(row.measures)
        shares, counts = row.shares[among_patterns], row.counts[among_patterns]
        means = self.means.shares.take(self.comparison.classes, axis=0)
        usual, rival = means.take(present, axis=1).astype(np.float64)
        lost = row.values[at] * (1 - np.log1p(counts * rival / shares) / np.log1p(counts))
        return self._favouring(at, lost, shares, usual, rival, counts)

    def _traits(self) -> Iterator[_Candidate]:
        row, columns = self.row, self.svm.columns
        at = len(row.measures) + _countable_traits(columns.catalogue)
        usual, rival = self.means.measures.take(self.comparison.classes, axis=0)
        lost = row.values[at] - columns.standardised(rival)[at] * columns.scales[at]
        uncounted = np.full(len(at), _MIN_COUNT)
        return self._favouring(at, lost, row.measures[at], usual[at], rival[at], uncounted)

    def _favouring(
        self,
        at: Integers,
        lost: Floats,
        value: Floats,
        usual: Floats,
        rival: Floats,
        counts: np.ndarray,
    ) -> Iterator[_Candidate]:
        """Keep, of these positions in the row, those whose figures and weights favour the winner.

        ``lost`` is how much of each of the row's values would go at the rival's frequency.
        """
        least = np.maximum(_MIN_CONTRAST * rival, MIN_SHARE)
        nearer = abs(value - usual) < abs(value - rival)
        kept = ((np.minimum(value, usual) >= least) & nearer & (counts >= _MIN_COUNT)).nonzero()[0]
        effects = lost[kept] * self.svm.gains(self.row, at[kept], self.comparison.lead)
        helps = effects > 0
        kept = kept[helps]
        figures = (each[kept].tolist() for each in (value, usual, rival, counts))
        columns = self.row.columns[at[kept]]
        return zip(effects[helps].tolist(), columns.tolist(), *figures, strict=True)

    def _worded(self, candidates: list[_Candidate], texture: Texture | None) -> Iterator[Reason]:
        columns, said = self.svm.columns, set()
        catalogue, first_pattern = columns.catalogue, len(columns.mean)
        doublings = doublings_of(self.profile.arrays[columns.group])
        label, rival_label = self.comparison.labels
        for effect, column, value, usual, rival, count in candidates:
            subject: Trait | int
            if column < first_pattern:
                subject = catalogue.traits[column - first_pattern]
            else:
                subject = columns.keys.item(column - first_pattern)
            feature = _as_feature(catalogue, subject, doublings)
            if feature is None or feature.name in said:
                continue
            said.add(feature.name)
            evidence = _evidence(catalogue, subject, texture) if texture else Evidence(int(count))
            if evidence.total >= _MIN_COUNT:
                against = rival_label, rival
                yield word_reason(
                    feature, value, usual, effect, label, rival=against, evidence=evidence
                )


@cache
def _countable_traits(catalogue: Catalogue) -> Integers:
    """Return the positions, from the end, of the traits that are shares of events."""
    return np.flatnonzero([bool(trait.find) for trait in catalogue.traits]) - len(catalogue.traits)


@lru_cache(maxsize=8192)
def _as_feature(catalogue: Catalogue, subject: Trait | int, doublings: int) -> Feature | None:
    """Name a trait or a pattern's key; None for a pattern that would tell a reader nothing."""
    if isinstance(subject, Trait):
        name, phrase = f"s_{subject.name}", subject.phrase
    else:
        at, code = divmod(subject, 1 << CODE_BITS)
        block = catalogue.blocks[at]
        words = block.words(code, doublings)
        if ENTRY in words or IS_BASS in words:
            return None
        name, phrase = block.name, f"{block.phrase} “{words}”"
    return Feature(name, "traits", phrase, phrase, "share")


def _evidence(catalogue: Catalogue, subject: Trait | int, texture: Texture) -> Evidence:
    """Find a trait or a pattern's key in the notes, once for all the models that cite it."""
    known = texture.view(_known_evidence)
    if (catalogue, subject) not in known:
        if isinstance(subject, Trait):
            total, notes = find_trait(catalogue, subject, texture, MAX_PLACES)
        else:
            total, notes = find_pattern(catalogue, subject, texture, MAX_PLACES)
        known[catalogue, subject] = (
            cite_places(texture.score, total, notes) if total else Evidence()
        )
    return known[catalogue, subject]


def _known_evidence(_: Texture) -> dict[tuple[Catalogue, Trait | int], Evidence]:
    return {}

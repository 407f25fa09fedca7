"""The range of music that a library's own model covers. The starter model answers for the rest."""

from collections.abc import Callable, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.archive import pack, unpack
from scorestyle.learning.classifier import Classifier, Prediction
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.style_space import StyleSpace

#: The families by which a score is placed.
REPERTOIRE_READS = THESIS_FAMILIES

_MAX_SCORES = 2000
#: Each limit is wide enough for this share of the training scores.
_SHARE_WITHIN = 0.95

#: Gives equal text for two spellings of a class.
ClassKey = Callable[[str], str]


@dataclass(frozen=True, eq=False)
class Repertoire:
    """What a model's training scores are like, in their features and to the starter model."""

    #: The named features of an even sample of them.
    named: NDArray[np.float32]
    #: How far a score may be from the nearest of those, as ``StyleSpace`` measures it.
    radius: float
    #: The keys of the model's classes; for a numeric target, the lowest and the highest value.
    span: list
    #: How strongly the starter may point outside ``span``; it does so for some training scores.
    tolerance: float

    @classmethod
    def survey(cls, dataset: Dataset, starter: Classifier, key: ClassKey) -> "Repertoire":
        """Measure the training scores, each against those of other works."""
        labels = np.unique(dataset.labels).tolist()
        span = [labels[0], labels[-1]] if dataset.numeric else list(map(key, labels))
        sample = dataset.take(np.arange(0, len(dataset), len(dataset) // _MAX_SCORES + 1))
        named = np.array([profile.named for profile in sample.profiles], np.float32)
        unlimited = cls(named, np.inf, span, np.inf)
        distances = [
            unlimited._space.distances(row)[sample.works != work].min(initial=np.inf)
            for row, work in zip(named, sample.works, strict=True)
        ]
        outside = [unlimited._outside(answer, key) for answer in starter.answers(sample.profiles)]
        return replace(unlimited, radius=_limit(distances), tolerance=_limit(outside))

    def covers(self, profile: Profile, own: Prediction, starter: Prediction, key: ClassKey) -> bool:
        """Tell whether the library's own answer for a score is to be preferred to the starter's."""
        if own.in_training:
            return True
        if self._space.distances(profile.named).min() > self.radius:
            return False
        if own.value is None and own.confident != starter.confident:
            return own.confident or key(own.label) == key(starter.label)
        return self._outside(starter, key) <= self.tolerance

    def to_bytes(self) -> bytes:
        return pack(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Repertoire":
        return cls(**unpack(data))

    @cached_property
    def _space(self) -> StyleSpace:
        return StyleSpace(self.named.astype(np.float64))

    def _outside(self, answer: Prediction, key: ClassKey) -> float:
        """Return the probability of a class that the model lacks, or the excess of an estimate."""
        if answer.value is not None:
            return max(self.span[0] - answer.value, answer.value - self.span[1], 0)
        return 0 if key(answer.label) in self.span else answer.probabilities[answer.label]


def _limit(values: Sequence[float]) -> float:
    return float(np.quantile(values, _SHARE_WITHIN, method="higher"))

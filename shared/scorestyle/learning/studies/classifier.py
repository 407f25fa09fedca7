"""A published method's margins, turned into probabilities and full predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile
from scorestyle.learning.archive import pack, unpack
from scorestyle.learning.calibration import Matrix, fit_sharpness, softmax
from scorestyle.learning.classifier import Prediction, Reason
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.doubts import find_doubts
from scorestyle.learning.envelope import Envelope
from scorestyle.learning.evaluation.splits import Fold, grouped_folds

#: Each score's class, as a position among the sorted labels.
Targets = NDArray[np.intp]

_INNER_FOLDS = 3
SCORES_AT_ONCE = 256


class Method(Protocol):
    """A fitted method: a dataclass of arrays, JSON values and other such dataclasses."""

    def margins(self, profiles: Sequence[Profile]) -> Matrix:
        """Return a row per score and a column per class; the largest wins."""

    def reasons(self, profile: Profile, winner: int, label: str) -> list[Reason]:
        """Return what most widened the winning class's lead, strongest first."""


@dataclass(frozen=True, eq=False)
class PublishedClassifier:
    classes: list[str]
    method: Method
    sharpness: float
    envelope: Envelope

    def probabilities(self, profiles: Sequence[Profile]) -> Matrix:
        margins = np.zeros((len(profiles), len(self.classes)))
        for start in range(0, len(profiles), SCORES_AT_ONCE):
            batch = slice(start, start + SCORES_AT_ONCE)
            margins[batch] = self.method.margins(profiles[batch])
        return softmax(self.sharpness * margins)

    def predict(self, profile: Profile) -> Prediction:
        chances = self.probabilities([profile])[0]
        order = np.argsort(-chances, kind="stable").tolist()
        probabilities = {self.classes[at]: float(chances[at]) for at in order}
        unfamiliar = not self.envelope.holds(profile)
        doubts = find_doubts(probabilities, profile.note_count, unfamiliar=unfamiliar)
        label = self.classes[order[0]]
        reasons = self.method.reasons(profile, order[0], label) if profile.note_count else []
        return Prediction(label, probabilities, not doubts, doubts, reasons)

    def to_bytes(self) -> bytes:
        return pack(_take_apart(self))


def load_classifier(data: bytes, *parts: type) -> PublishedClassifier:
    """Rebuild a stored classifier from these dataclasses, and no others."""
    known = {part.__name__: part for part in (PublishedClassifier, Envelope, *parts)}

    def put_together(value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return known[value.pop("type")](**{name: put_together(value[name]) for name in value})

    return put_together(unpack(data))


def _take_apart(value: Any) -> Any:
    if not is_dataclass(value):
        return value
    parts = {field.name: _take_apart(getattr(value, field.name)) for field in fields(value)}
    return {"type": type(value).__name__, **parts}


def targets_of(dataset: Dataset) -> Targets:
    return np.unique(dataset.labels, return_inverse=True)[1]


def inner_folds(works: NDArray[np.int64], targets: Targets) -> list[Fold]:
    """Return folds of training scores, by work, for tuning. Each learns from every class."""
    folds = []
    for training, test in grouped_folds(works, targets, _INNER_FOLDS):
        seen = np.isin(targets[test], targets[training])
        if seen.any():
            folds.append((np.union1d(training, test[~seen]), test[seen]))
    return folds


def calibrate(
    dataset: Dataset, method: Method, held_out: Matrix, held_out_targets: Targets
) -> PublishedClassifier:
    """Give a method probabilities, from its margins for works that it did not learn from."""
    # The methods' margins are in units that differ by many powers of ten.
    unit = float(np.median(np.ptp(held_out, axis=1))) if len(held_out) else 0
    sharpness = fit_sharpness(held_out / unit, held_out_targets) / unit if unit else 1.0
    classes = np.unique(dataset.labels).tolist()
    return PublishedClassifier(classes, method, sharpness, Envelope.around(dataset.profiles))

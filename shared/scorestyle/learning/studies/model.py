"""A method's margins, turned into probabilities and full predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, is_dataclass, replace
from typing import Any, Protocol

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.registry import THESIS_FAMILIES, versions
from scorestyle.extraction.texture import Texture
from scorestyle.learning.archive import pack
from scorestyle.learning.calibration import Matrix, fit_temperature, softmax
from scorestyle.learning.classifier import Prediction, Reason
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.doubts import find_doubts
from scorestyle.learning.seen import SEEN_READS, Seen
from scorestyle.learning.studies.envelope import Envelope
from scorestyle.learning.studies.tuning import Targets

#: Beside its method's own features, a model reads these to tell unfamiliar and known scores.
ALWAYS_READ = (*THESIS_FAMILIES, *SEEN_READS)
SCORES_AT_ONCE = 256


class Method(Protocol):
    """A fitted method: a dataclass of arrays, JSON values and other such dataclasses."""

    @property
    def needs(self) -> Sequence[str]:
        """The families and groups that it reads."""

    def margins(self, profiles: Sequence[Profile]) -> Matrix:
        """Return a row per score and a column per class; the largest wins."""

    def reasons(
        self, profile: Profile, winner: int, label: str, rival: tuple[int, str] | None = None
    ) -> list[Reason]:
        """Return what most widened the winning class's lead over ``rival``, or over all others."""


@dataclass(frozen=True, eq=False)
class StudyModel:
    """A fitted method with its calibration; a ``Classifier``."""

    classes: list[str]
    method: Method
    temperature: float
    envelope: Envelope
    reads: dict[str, int]
    seen: Seen | None  # release 0.1.0 stored none

    def probabilities(self, profiles: Sequence[Profile]) -> Matrix:
        margins = np.zeros((len(profiles), len(self.classes)))
        for start in range(0, len(profiles), SCORES_AT_ONCE):
            batch = slice(start, start + SCORES_AT_ONCE)
            margins[batch] = self.method.margins(profiles[batch])
        return softmax(margins / self.temperature)

    def answers(self, profiles: Sequence[Profile]) -> list[Prediction]:
        return list(map(self._answer, profiles, self.probabilities(profiles)))

    def predict(
        self, profile: Profile, texture: Texture | None = None, *, against: str | None = None
    ) -> Prediction:
        """Classify one score. Its reasons have no places."""
        (answer,) = self.answers([profile])
        if not profile.note_count:
            return answer
        winner = self.classes.index(answer.label)
        rival = None
        if against in self.classes and against != answer.label:
            rival = self.classes.index(against), against
        return replace(answer, reasons=self.method.reasons(profile, winner, answer.label, rival))

    def to_bytes(self) -> bytes:
        return pack(take_apart(self))

    def _answer(self, profile: Profile, chances: Matrix) -> Prediction:
        order = np.argsort(-chances, kind="stable").tolist()
        probabilities = {self.classes[at]: float(chances[at]) for at in order}
        unfamiliar = not self.envelope.holds(profile)
        doubts = find_doubts(probabilities, profile.note_count, unfamiliar=unfamiliar)
        label = self.classes[order[0]]
        answer = Prediction(label, probabilities, not doubts, doubts, [], unfamiliar=unfamiliar)
        return replace(answer, in_training=self.seen is not None and self.seen.holds(profile))


def calibrate(
    dataset: Dataset, method: Method, held_out: Matrix, held_out_targets: Targets
) -> StudyModel:
    """Give a method probabilities, from its margins for works that it did not learn from."""
    # The methods' margins are in units that differ by many powers of ten.
    unit = float(np.median(np.ptp(held_out, axis=1))) if len(held_out) else 0
    return StudyModel(
        classes=np.unique(dataset.labels).tolist(),
        method=method,
        temperature=fit_temperature(held_out / unit, held_out_targets) * unit if unit else 1.0,
        envelope=Envelope.around(dataset.profiles),
        reads=versions([*ALWAYS_READ, *method.needs]),
        seen=Seen.of(dataset.profiles),
    )


def take_apart(value: Any) -> Any:
    """Turn nested dataclasses into mappings that name their type under ``$type``."""
    if not is_dataclass(value):
        return value
    parts = {field.name: take_apart(getattr(value, field.name)) for field in fields(value)}
    return {"$type": type(value).__name__, **parts}

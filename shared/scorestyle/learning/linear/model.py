"""The fitted default model. Loading it and predicting need numpy and safetensors alone."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture
from scorestyle.learning.archive import pack, unpack
from scorestyle.learning.calibration import Matrix, softmax
from scorestyle.learning.classifier import Prediction, Reason
from scorestyle.learning.doubts import find_doubts
from scorestyle.learning.envelope import Envelope
from scorestyle.learning.linear.columns import Columns, Floats, Row
from scorestyle.learning.linear.explanation import Contest, explain
from scorestyle.learning.linear.familiarity import MIN_FAMILIARITY, familiarity
from scorestyle.learning.linear.habits import Habits

_PARTS = {"columns": Columns, "habits": Habits, "envelope": Envelope}


@dataclass(frozen=True, eq=False)
class StyleModel:
    """Columns times ``weights`` give margins, and margins times ``mixing`` give logits."""

    classes: list[str]
    columns: Columns
    weights: NDArray[np.float16]
    mixing: Matrix
    offsets: Floats
    #: Each class's median margin for its own scores, when their work is held out.
    usual_margins: Floats
    habits: Habits
    envelope: Envelope

    def probabilities(self, profiles: Sequence[Profile]) -> Matrix:
        margins = np.zeros((len(profiles), len(self.classes)))
        for line, row in zip(margins, map(self.columns.row, profiles), strict=True):
            line += row.values @ self._weights_of(row)
        return softmax(margins @ self.mixing + self.offsets)

    @property
    def reads(self) -> dict[str, int]:
        return dict.fromkeys(("rhythm", "pitch", "melody", "harmony", "patterns"), 1)

    def answers(self, profiles: Sequence[Profile]) -> list[Prediction]:
        return [replace(self.predict(profile), reasons=[]) for profile in profiles]

    def predict(
        self, profile: Profile, texture: Texture | None = None, *, against: str | None = None
    ) -> Prediction:
        row = self.columns.row(profile)
        weights = self._weights_of(row)
        group_margins = self._group_margins(row, weights)
        logits = group_margins.sum(axis=0) @ self.mixing + self.offsets
        chances = softmax(logits)
        winner, rival, *others = np.argsort(-chances, kind="stable").tolist()
        probabilities = {self.classes[at]: float(chances[at]) for at in (winner, rival, *others)}

        likeness = familiarity(logits, group_margins, self.usual_margins)
        unfamiliar = likeness < MIN_FAMILIARITY or not self.envelope.holds(profile)
        doubts = find_doubts(probabilities, profile.note_count, unfamiliar=unfamiliar)
        if against in self.classes and against != self.classes[winner]:
            rival = self.classes.index(against)
        reasons = self._reasons(row, weights, winner, rival) if profile.note_count else []
        label = self.classes[winner]
        return Prediction(
            label, probabilities, not doubts, doubts, reasons, likeness, unfamiliar=unfamiliar
        )

    def _weights_of(self, row: Row) -> Matrix:
        return self.weights.take(row.columns, axis=0).astype(np.float64)

    def _group_margins(self, row: Row, weights: Matrix) -> Matrix:
        """Return what each group of columns adds to each class's margin."""
        edges = row.columns.searchsorted(self.columns.group_edges).tolist()
        return np.array([row.values[low:high] @ weights[low:high] for low, high in pairwise(edges)])

    def _reasons(self, row: Row, weights: Matrix, winner: int, rival: int) -> list[Reason]:
        lead = self.mixing[:, winner] - self.mixing[:, rival]
        contest = Contest(
            classes=[winner, rival],
            labels=(self.classes[winner], self.classes[rival]),
            slopes=weights @ lead,
            rival_blocks=self.habits.block_margins[rival] @ lead,
        )
        return explain(row, contest, self.columns, self.habits)

    def to_bytes(self) -> bytes:
        return pack(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "StyleModel":
        stored = unpack(data)
        return cls(**stored | {name: part(**stored[name]) for name, part in _PARTS.items()})

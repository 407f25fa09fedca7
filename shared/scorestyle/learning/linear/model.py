"""The fitted default models. Loading them and predicting need numpy and safetensors alone."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture
from scorestyle.learning.archive import pack
from scorestyle.learning.calibration import Matrix, softmax
from scorestyle.learning.classifier import Prediction
from scorestyle.learning.doubts import find_doubts
from scorestyle.learning.linear.class_means import ClassMeans
from scorestyle.learning.linear.columns import Floats, Row
from scorestyle.learning.linear.explanation import Comparison, Explainer
from scorestyle.learning.linear.familiarity import Familiarity, share_alone, trait_distance
from scorestyle.learning.linear.svm import LinearSvm
from scorestyle.learning.seen import Seen


@dataclass(frozen=True, eq=False)
class LinearModel(ABC):
    """An SVM, with what it takes to doubt and to explain its answers."""

    svm: LinearSvm
    means: ClassMeans
    familiarity: Familiarity
    seen: Seen | None

    @property
    def reads(self) -> dict[str, int]:
        return self.svm.columns.reads

    def answers(self, profiles: Sequence[Profile]) -> list[Prediction]:
        rows = map(self.svm.columns.row, profiles)
        return [
            self._answer(profile, row, self.svm.margins_of(row))
            for profile, row in zip(profiles, rows, strict=True)
        ]

    def predict(
        self, profile: Profile, texture: Texture | None = None, *, against: str | None = None
    ) -> Prediction:
        row = self.svm.columns.row(profile)
        margins = self.svm.margins_of(row)
        if texture and self.seen is None and texture.abridged is not texture:
            texture = None  # a model of 0.1.0 reads only passages of so long a score
        explainer = Explainer(self.svm, self.means, self._compare(margins, against), profile, row)
        return replace(self._answer(profile, row, margins), reasons=explainer.reasons(texture))

    def to_bytes(self) -> bytes:
        return pack(asdict(self))

    def _judged(
        self, profile: Profile, row: Row, strengths: Floats, label: str, chances: dict[str, float]
    ) -> Prediction:
        """Return an answer with its doubts. ``strengths`` has a figure per class or knot."""
        columns = self.svm.columns
        distance = trait_distance(row, self.means.measures[strengths.argmax()], columns)
        verdict = self.familiarity.judge(
            profile, row, strengths, distance, share_alone(row, columns)
        )
        doubts = find_doubts(
            chances, profile.note_count, unfamiliar=verdict.unfamiliar, unproven=verdict.unproven
        )
        in_training = self.seen is not None and self.seen.holds(profile)
        return Prediction(
            label=label,
            probabilities=chances,
            confident=not doubts,
            doubts=doubts,
            reasons=[],
            familiarity=verdict.familiarity,
            in_training=in_training,
            unfamiliar=verdict.unfamiliar,
        )

    @abstractmethod
    def _answer(self, profile: Profile, row: Row, margins: Floats) -> Prediction:
        """Return all but the reasons."""

    @abstractmethod
    def _compare(self, margins: Floats, against: str | None) -> Comparison:
        """Return what the reasons argue for, and against."""


@dataclass(frozen=True, eq=False)
class StyleModel(LinearModel):
    """A model of classes. Margins times ``mixing``, plus ``offsets``, are its logits."""

    classes: list[str]
    mixing: Matrix
    offsets: Floats

    def probabilities(self, profiles: Sequence[Profile]) -> Matrix:
        return softmax(self.svm.margins(profiles) @ self.mixing + self.offsets)

    def _answer(self, profile: Profile, row: Row, margins: Floats) -> Prediction:
        strengths = margins @ self.mixing + self.offsets
        chances, order = softmax(strengths).tolist(), (-strengths).argsort(kind="stable").tolist()
        ranked = {self.classes[at]: chances[at] for at in order}
        return self._judged(profile, row, strengths, next(iter(ranked)), ranked)

    def _compare(self, margins: Floats, against: str | None) -> Comparison:
        winner, rival = (-(margins @ self.mixing + self.offsets)).argsort(kind="stable")[:2]
        if against in self.classes and against != self.classes[winner]:
            rival = self.classes.index(against)
        lead = self.mixing[:, winner] - self.mixing[:, rival]
        return Comparison([winner, rival], (self.classes[winner], self.classes[rival]), lead)

"""Support vector regression of a numeric target, with intervals from its held-out errors."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.registry import versions
from scorestyle.extraction.texture import Texture
from scorestyle.learning.archive import pack
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.classifier import Prediction
from scorestyle.learning.dataset import Dataset, batches
from scorestyle.learning.doubts import find_doubts
from scorestyle.learning.evaluation.splits import grouped_folds
from scorestyle.learning.seen import Seen
from scorestyle.learning.studies.columns import ColumnMethod, Encoder, join_method
from scorestyle.learning.studies.envelope import Envelope
from scorestyle.learning.studies.model import ALWAYS_READ, SCORES_AT_ONCE, take_apart
from scorestyle.learning.studies.svm import kernel_matrix

_INNER_FOLDS = 5
_COVERAGE = 0.8


@dataclass(frozen=True, eq=False)
class Svr:
    """Estimates how far above the training mean a score lies."""

    gamma: float
    support: Matrix
    coefficients: NDArray[np.float64]
    intercept: float

    def margins(self, columns: Matrix) -> Matrix:
        """Return margins for "below the mean" and "above it", which differ by the estimate."""
        similarity = kernel_matrix("rbf", self.gamma, columns, self.support)
        return np.outer(similarity @ self.coefficients + self.intercept, [0, 1])


@dataclass(frozen=True, eq=False)
class StudyRegressor:
    """A ``Classifier`` for a numeric target."""

    method: ColumnMethod
    mean: float
    #: Half the width of the interval.
    reach: float
    envelope: Envelope
    reads: dict[str, int]
    seen: Seen

    classes = ()

    def probabilities(self, profiles: Sequence[Profile]) -> Matrix:
        return np.zeros((len(profiles), 0))

    def answers(self, profiles: Sequence[Profile]) -> list[Prediction]:
        return list(map(self._answer, profiles))

    def predict(
        self, profile: Profile, texture: Texture | None = None, *, against: str | None = None
    ) -> Prediction:
        """Estimate one score's value. Its reasons say why that is above or below the mean."""
        answer = self._answer(profile)
        if not profile.note_count:
            return answer
        above = (answer.value or 0) > self.mean
        side = f"scores {'above' if above else 'below'} {self._text(self.mean)}"
        return replace(answer, reasons=self.method.reasons(profile, int(above), side))

    def to_bytes(self) -> bytes:
        return pack(take_apart(self))

    def _answer(self, profile: Profile) -> Prediction:
        value = self.mean + float(self.method.margins([profile])[0, 1])
        unfamiliar = not self.envelope.holds(profile)
        doubts = find_doubts({}, profile.note_count, unfamiliar=unfamiliar)
        interval = (value - self.reach, value + self.reach)
        answer = Prediction(self._text(value), {}, not doubts, doubts, [], unfamiliar=unfamiliar)
        return replace(answer, value=value, interval=interval, in_training=self.seen.holds(profile))

    def _text(self, value: float) -> str:
        """Show no more decimals than the interval warrants."""
        decimals = max(0, -math.floor(math.log10(self.reach or 1)))
        return f"{value:.{decimals}f}"


def fit_regressor(dataset: Dataset, encoder: Encoder, *, cost: float) -> StudyRegressor:
    """Fit an RBF regression whose interval held four in five scores of held-out works."""
    columns, mean = encoder.encode(dataset.profiles), float(dataset.labels.mean())
    offsets = dataset.labels - mean
    errors = np.abs(offsets)
    for training, test in grouped_folds(dataset.works, offsets, _INNER_FOLDS):
        if len(training):
            head = _fit_svr(columns[training], offsets[training], cost)
            for batch in batches(test, SCORES_AT_ONCE):
                errors[batch] = np.abs(offsets[batch] - head.margins(columns[batch])[:, 1])
    sides = (offsets > 0).astype(np.intp)
    return StudyRegressor(
        method=join_method(dataset, sides, encoder, _fit_svr(columns, offsets, cost), columns),
        mean=mean,
        reach=float(np.quantile(errors, _COVERAGE)),
        envelope=Envelope.around(dataset.profiles),
        reads=versions([*ALWAYS_READ, *encoder.needs]),
        seen=Seen.of(dataset.profiles),
    )


def _fit_svr(columns: Matrix, offsets: NDArray[np.float64], cost: float) -> Svr:
    from sklearn.svm import SVR

    gamma, spread = 1 / columns.shape[1], float(offsets.std()) or 1
    svr = SVR(C=cost, gamma=gamma).fit(columns, offsets / spread)
    intercept = spread * float(svr.intercept_[0])
    return Svr(gamma, svr.support_vectors_, spread * svr.dual_coef_[0], intercept)

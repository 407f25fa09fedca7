"""The default recipe for a numeric target: ridge regression, with its held-out errors."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import numpy as np

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture
from scorestyle.learning.archive import pack, unpack
from scorestyle.learning.classifier import Prediction
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.columns import Columns, Floats
from scorestyle.learning.linear.least_squares import LeastSquares


@dataclass(frozen=True, eq=False)
class Regressor:
    columns: Columns
    weights: Floats
    mean: float
    errors: Floats  # the 10th and 90th percentiles

    classes = ()

    @classmethod
    def fit(cls, dataset: Dataset) -> "Regressor":
        from scorestyle.learning.linear.training import _design, _scales

        columns, mean = Columns.learn(dataset.profiles), float(dataset.labels.mean())
        design = _design(dataset.profiles, columns)
        scales = _scales(design, columns)
        truth = dataset.labels[:, None] - mean
        svm = LeastSquares(design * scales, truth)
        errors = np.quantile(truth - svm.held_out(dataset.works), [0.1, 0.9])
        return cls(columns, (scales * svm.weights[:, 0]).astype(np.float64), mean, errors)

    @property
    def reads(self) -> dict[str, int]:
        return dict.fromkeys(("rhythm", "pitch", "melody", "harmony", "patterns"), 1)

    def probabilities(self, profiles: Sequence[Profile]) -> Floats:
        return np.zeros((len(profiles), 0))

    def answers(self, profiles: Sequence[Profile]) -> list[Prediction]:
        return list(map(self.predict, profiles))

    def predict(
        self, profile: Profile, texture: Texture | None = None, *, against: str | None = None
    ) -> Prediction:
        row = self.columns.row(profile)
        value = float(row.values @ self.weights[row.columns] + self.mean)
        low, high = (value + self.errors).tolist()
        return Prediction(f"{value:.0f}", {}, True, [], [], value=value, interval=(low, high))

    def to_bytes(self) -> bytes:
        return pack(asdict(self))

    @classmethod
    def from_bytes(cls, data: bytes) -> "Regressor":
        stored = unpack(data)
        return cls(**stored | {"columns": Columns(**stored["columns"])})

"""Methods that turn each score into a row of numbers, and then classify the rows."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.profile import Profile
from scorestyle.learning.calibration import Matrix
from scorestyle.learning.classifier import Reason
from scorestyle.learning.dataset import Dataset, batches
from scorestyle.learning.reasons import MAX_REASONS, word_reason
from scorestyle.learning.studies.model import SCORES_AT_ONCE, StudyModel, calibrate
from scorestyle.learning.studies.tuning import Targets, inner_folds, targets_of

#: Only the traits in which a score is least ordinary are tried as reasons.
_TRAITS_TRIED = 200


class Encoder(Protocol):
    """From scores to columns. A trait is a thing that a musician can name: one or more columns."""

    @property
    def needs(self) -> Sequence[str]:
        """The families and groups that it reads."""

    @property
    def trait_of_column(self) -> NDArray[np.intp]: ...

    def encode(self, profiles: Sequence[Profile]) -> Matrix:
        """Return a row per score."""

    def usual(self, profiles: Sequence[Profile]) -> NDArray[np.float64]:
        """Return each trait's usual value among these scores."""

    def describe(self, profile: Profile, trait: int) -> tuple[Feature, float]:
        """Return a trait in words, and its value in this score."""


class Head(Protocol):
    """A fitted estimator's arrays, which classify rows of columns."""

    def margins(self, columns: Matrix) -> Matrix:
        """Return a column per class; the largest wins."""


@dataclass(frozen=True, eq=False)
class ColumnMethod:
    """An encoder followed by a head."""

    encoder: Encoder
    head: Head
    average_row: NDArray[np.float64]  # of all training scores
    usual: Matrix  # a row per class, a column per trait

    @property
    def needs(self) -> Sequence[str]:
        return self.encoder.needs

    def margins(self, profiles: Sequence[Profile]) -> Matrix:
        return self.head.margins(self.encoder.encode(profiles))

    def reasons(
        self, profile: Profile, winner: int, label: str, rival: tuple[int, str] | None = None
    ) -> list[Reason]:
        """Put each trait in turn at the training average; its effect is the lead that is lost."""
        row, trait_of_column = self.encoder.encode([profile]), self.encoder.trait_of_column
        oddness = np.bincount(trait_of_column, np.abs(row[0] - self.average_row))
        traits = np.argsort(-oddness, kind="stable")[: min(_TRAITS_TRIED, (oddness > 0).sum())]
        averaged = np.where(traits[:, None] == trait_of_column, self.average_row, row)
        margins = self.head.margins(np.concatenate((row, averaged)))
        others = margins[:, [rival[0]]] if rival else np.delete(margins, winner, axis=1)
        leads = margins[:, winner] - others.max(axis=1)
        effects = sorted(zip((leads[0] - leads[1:]).tolist(), traits.tolist(), strict=True))
        return [
            word_reason(
                *self.encoder.describe(profile, trait),
                float(self.usual[winner, trait]),
                effect,
                label,
                rival=rival and (rival[1], float(self.usual[rival[0], trait])),
            )
            for effect, trait in reversed(effects[-MAX_REASONS:])
            if effect > 0
        ]


def fit_columns(
    dataset: Dataset, encoder: Encoder, columns: Matrix, fit_head: Callable[[Matrix, Targets], Head]
) -> StudyModel:
    """Fit a head to the dataset's encoded columns, and calibrate it on held-out works."""
    targets = targets_of(dataset)
    held_out = np.zeros((len(dataset), targets.max() + 1))
    tested = np.zeros(len(dataset), bool)
    for training, test in inner_folds(dataset.works, targets):
        head = fit_head(columns[training], targets[training])
        for batch in batches(test, SCORES_AT_ONCE):
            held_out[batch] = head.margins(columns[batch])
        tested[test] = True
    method = join_method(dataset, targets, encoder, fit_head(columns, targets), columns)
    return calibrate(dataset, method, held_out[tested], targets[tested])


def join_method(
    dataset: Dataset, targets: Targets, encoder: Encoder, head: Head, columns: Matrix
) -> ColumnMethod:
    """Join an encoder and its fitted head, noting what is usual for each class."""
    usual = [
        encoder.usual(dataset.take(np.flatnonzero(targets == target)).profiles)
        for target in np.unique(targets)
    ]
    return ColumnMethod(encoder, head, columns.mean(axis=0), np.array(usual))

"""Multinomial naive Bayes on tokens, after Lebar, Chang and Yu (2008)."""

from dataclasses import dataclass

import numpy as np

from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.classifier import Matrix, Targets, load_classifier
from scorestyle.learning.studies.columns import ColumnMethod, fit_columns
from scorestyle.learning.studies.token_columns import TOKEN_OPTIONS, TokenColumns

NEEDS = ("tokens",)
OPTIONS = TOKEN_OPTIONS

#: Add-one smoothing, with each score weighed as 1,000 tokens.
_SMOOTHING = 1 / 1000


@dataclass(frozen=True, eq=False)
class TokenChances:
    log_chances: Matrix  # a row per class

    def margins(self, columns: Matrix) -> Matrix:
        """Return the log likelihood per token. Beside a whole score, the prior is negligible."""
        return columns @ self.log_chances.T


def fit_chances(columns: Matrix, targets: Targets) -> TokenChances:
    totals = np.array([columns[targets == target].sum(axis=0) for target in np.unique(targets)])
    totals += _SMOOTHING
    return TokenChances(np.log(totals / totals.sum(axis=1, keepdims=True)))


def fit(dataset: Dataset, *, token: str, n: str) -> Classifier:
    encoder = TokenColumns.fit(dataset.profiles, token, n)
    return fit_columns(dataset, encoder, encoder.encode(dataset.profiles), fit_chances)


def load(data: bytes) -> Classifier:
    return load_classifier(data, ColumnMethod, TokenColumns, TokenChances)

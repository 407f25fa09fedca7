"""Multinomial naive Bayes on tokens, after Lebar, Chang and Yu (2008)."""

from dataclasses import dataclass

from scorestyle.learning.calibration import Matrix
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.columns import ColumnMethod, fit_columns
from scorestyle.learning.studies.model import ALWAYS_READ
from scorestyle.learning.studies.storage import load_study_model
from scorestyle.learning.studies.token_columns import TOKEN_OPTIONS, TokenColumns
from scorestyle.learning.studies.tuning import Targets

NEEDS = (*ALWAYS_READ, "tokens")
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
    from sklearn.naive_bayes import MultinomialNB

    return TokenChances(MultinomialNB(alpha=_SMOOTHING).fit(columns, targets).feature_log_prob_)


def fit(dataset: Dataset, *, token: str, n: str) -> Classifier:
    encoder = TokenColumns.fit(dataset.profiles, token, n)
    return fit_columns(dataset, encoder, encoder.encode(dataset.profiles), fit_chances)


def load(data: bytes) -> Classifier:
    return load_study_model(data, ColumnMethod, TokenColumns, TokenChances)

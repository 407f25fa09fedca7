"""An RBF SVM on any families of named features, users' own included."""

from collections.abc import Sequence
from functools import partial

from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.columns import ColumnMethod, fit_columns
from scorestyle.learning.studies.family_columns import FamilyColumns
from scorestyle.learning.studies.model import ALWAYS_READ
from scorestyle.learning.studies.regression import StudyRegressor, Svr, fit_regressor
from scorestyle.learning.studies.storage import load_study_model
from scorestyle.learning.studies.svm import Svm, fit_kernel_svm

NEEDS = ALWAYS_READ
OPTIONS = {"cost": ("10", "0.1", "1", "100")}
TAKES_FAMILIES = True
TAKES_NUMBERS = True


def fit(dataset: Dataset, *, families: Sequence[str], cost: str) -> Classifier:
    encoder = FamilyColumns.fit(dataset.profiles, families)
    if dataset.numeric:
        return fit_regressor(dataset, encoder, cost=float(cost))
    columns = encoder.encode(dataset.profiles)
    fit_head = partial(fit_kernel_svm, kernel="rbf", cost=float(cost), gamma=1 / columns.shape[1])
    return fit_columns(dataset, encoder, columns, fit_head)


def load(data: bytes) -> Classifier:
    return load_study_model(data, ColumnMethod, FamilyColumns, Svm, StudyRegressor, Svr)

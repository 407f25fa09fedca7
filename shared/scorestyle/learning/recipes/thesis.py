"""An RBF SVM on the named features, after Martínez Gallardo (2018)."""

from functools import partial

from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.columns import ColumnMethod, fit_columns
from scorestyle.learning.studies.model import ALWAYS_READ
from scorestyle.learning.studies.named_columns import NamedColumns
from scorestyle.learning.studies.storage import load_study_model
from scorestyle.learning.studies.svm import Svm, fit_kernel_svm, search_grid
from scorestyle.learning.studies.tuning import targets_of

NEEDS = ALWAYS_READ
OPTIONS = {"family": ("all", *THESIS_FAMILIES), "grid": ("none", "search")}

#: The study's grid, with its own choice first.
_COSTS = (100.0, 10.0, 1.0, 0.1)
_GAMMAS = (0.01, 0.05, 0.1, 0.3, 0.7, 1.0)


def fit(dataset: Dataset, *, family: str, grid: str) -> Classifier:
    encoder = NamedColumns.fit(dataset.profiles, family)
    columns = encoder.encode(dataset.profiles)
    cost, gamma = _COSTS[0], 1 / columns.shape[1]
    if grid == "search":
        targets, gammas = targets_of(dataset), (gamma, *_GAMMAS)
        cost, gamma = search_grid(
            columns, targets, dataset.works, kernel="rbf", costs=_COSTS, gammas=gammas
        )
    fit_head = partial(fit_kernel_svm, kernel="rbf", cost=cost, gamma=gamma)
    return fit_columns(dataset, encoder, columns, fit_head)


def load(data: bytes) -> Classifier:
    return load_study_model(data, ColumnMethod, NamedColumns, Svm)

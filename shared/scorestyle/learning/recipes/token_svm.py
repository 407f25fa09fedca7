"""An SVM on token frequencies, tuned on a grid, after Lebar, Chang and Yu (2008)."""

from functools import partial

from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.columns import ColumnMethod, fit_columns
from scorestyle.learning.studies.model import ALWAYS_READ
from scorestyle.learning.studies.storage import load_study_model
from scorestyle.learning.studies.svm import KERNELS, Svm, fit_kernel_svm, search_grid
from scorestyle.learning.studies.token_columns import TOKEN_OPTIONS, TokenColumns
from scorestyle.learning.studies.tuning import targets_of

NEEDS = (*ALWAYS_READ, "tokens")
OPTIONS = {**TOKEN_OPTIONS, "kernel": KERNELS, "grid": ("fine", "coarse")}

#: Largest first: frequencies are small numbers, so these are the safe choice when all tie.
_COSTS = [2.0**power for power in range(15, -6, -2)]
_GAMMAS = [2.0**power for power in range(3, -16, -2)]
#: Factors around the coarse grid's best point, nearest first.
_FINE_STEPS = [2.0**power for power in (0, -0.5, 0.5, -1, 1, -1.5, 1.5)]


def fit(dataset: Dataset, *, token: str, n: str, kernel: str, grid: str) -> Classifier:
    encoder = TokenColumns.fit(dataset.profiles, token, n)
    columns = encoder.encode(dataset.profiles)
    search = partial(search_grid, columns, targets_of(dataset), dataset.works, kernel=kernel)
    cost, gamma = search(costs=_COSTS, gammas=_GAMMAS)
    if grid == "fine":
        cost, gamma = search(
            costs=[cost * step for step in _FINE_STEPS],
            gammas=[gamma * step for step in _FINE_STEPS],
        )
    fit_head = partial(fit_kernel_svm, kernel=kernel, cost=cost, gamma=gamma)
    return fit_columns(dataset, encoder, columns, fit_head)


def load(data: bytes) -> Classifier:
    return load_study_model(data, ColumnMethod, TokenColumns, Svm)

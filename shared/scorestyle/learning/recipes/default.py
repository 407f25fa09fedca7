"""The default recipe: a least-squares SVM over patterns and traits that every edition shares."""

from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.storage import load_model

NEEDS = ("style",)
TAKES_NUMBERS = True
MAX_SCORES = None


def fit(dataset: Dataset) -> Classifier:
    # Imported here, since predicting must not load scipy.
    from scorestyle.learning.linear.training import fit_classes, fit_numbers

    return fit_numbers(dataset) if dataset.numeric else fit_classes(dataset)


def load(data: bytes) -> Classifier:
    return load_model(data)

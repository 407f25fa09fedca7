"""The default recipe: a least-squares SVM over the named features, traits and patterns."""

from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.model import StyleModel

NEEDS = ("patterns",)


def fit(dataset: Dataset) -> StyleModel:
    # Imported here, since predicting must not load scipy.
    from scorestyle.learning.linear.training import fit_model

    return fit_model(dataset)


def load(data: bytes) -> StyleModel:
    return StyleModel.from_bytes(data)

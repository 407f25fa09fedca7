"""The default recipe: a least-squares SVM over the named features, traits and patterns."""

from scorestyle.learning.archive import unpack
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.linear.model import StyleModel
from scorestyle.learning.linear.regressor import Regressor

NEEDS = ("patterns",)


def fit(dataset: Dataset) -> Classifier:
    if dataset.numeric:
        return Regressor.fit(dataset)
    # Imported here, since predicting must not load scipy.
    from scorestyle.learning.linear.training import fit_model

    return fit_model(dataset)


def load(data: bytes) -> Classifier:
    return (Regressor if "errors" in unpack(data) else StyleModel).from_bytes(data)

"""Reading a stored default model, whether of today or of release 0.1.0."""

from typing import Any

import numpy as np

from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.archive import unpack
from scorestyle.learning.linear.class_means import ClassMeans
from scorestyle.learning.linear.columns import Columns
from scorestyle.learning.linear.familiarity import Familiarity
from scorestyle.learning.linear.model import StyleModel
from scorestyle.learning.linear.regressor import KNOTS, Regressor, Scale
from scorestyle.learning.linear.svm import LinearSvm
from scorestyle.learning.seen import Seen

#: A model of 0.1.0 kept no held-out scores, so its winner needs this much of its usual logit.
_LEAST_OF_USUAL = 0.7


def load_model(data: bytes) -> StyleModel | Regressor:
    """Return the model that ``to_bytes`` stored."""
    stored = unpack(data)
    if "svm" not in stored:
        return _from_first_release(stored)
    stored["svm"]["columns"] = Columns(**stored["svm"]["columns"])
    parts = {"svm": LinearSvm, "means": ClassMeans, "familiarity": Familiarity, "seen": Seen}
    for name, part in (parts | {"scale": Scale}).items():
        if stored.get(name):
            stored[name] = part(**stored[name])
    if "scale" not in stored:
        return StyleModel(**stored)
    if len(stored["scale"].knots) > KNOTS:  # its smoothing takes memory by their square
        raise ValueError("the model has too many knots")
    return Regressor(**stored)


def _from_first_release(stored: dict[str, Any]) -> StyleModel:
    """It gives the probabilities that it gave then. It does not know what it learned from."""
    weights, mixing, offsets = stored["weights"], stored["mixing"], stored["offsets"]
    ones, zeros = np.ones(len(weights), np.float32), np.zeros(len(offsets))
    columns = Columns(
        **stored["columns"],
        scales=ones,
        centre=0 * ones,
        families=THESIS_FAMILIES,
        group="patterns",
    )
    usual = stored["habits"]
    means = ClassMeans.of_quotable(usual["measures"], usual["shares"], columns)
    usual_logits = stored["usual_margins"] * mixing.diagonal()
    slope = 9 / max(usual_logits.mean(), 1)
    limits = _LEAST_OF_USUAL * usual_logits + offsets
    familiarity = Familiarity(np.array([slope, 0, 0]), -slope * limits, 0, max_trait_distance=1.5)
    svm = LinearSvm(columns, weights, ones, zeros, zeros)
    return StyleModel(svm, means, familiarity, None, stored["classes"], mixing, offsets)

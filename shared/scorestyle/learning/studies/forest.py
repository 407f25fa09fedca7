"""Which named features tell the classes apart, by a random forest as in Martínez Gallardo."""

import numpy as np
from sklearn.ensemble import RandomForestClassifier

from scorestyle.extraction import FEATURE_NAMES
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.studies.named_columns import NamedColumns

_TREES = 200
_MAX_SCORES_PER_TREE = 3000


def rank_features(dataset: Dataset) -> list[tuple[str, float]]:
    """Return each feature's name and its share of the forest's Gini gain, largest first."""
    encoder = NamedColumns.fit(dataset.profiles)
    sample = min(len(dataset), _MAX_SCORES_PER_TREE)
    forest = RandomForestClassifier(_TREES, max_samples=sample, random_state=0)
    forest.fit(encoder.encode(dataset.profiles), dataset.labels)
    importance = np.bincount(encoder.trait_of_column, forest.feature_importances_)
    order = np.argsort(-importance, kind="stable")
    return [(FEATURE_NAMES[at], float(importance[at])) for at in order]

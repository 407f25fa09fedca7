from dataclasses import replace

import numpy as np
import pytest

from scorestyle.extraction import FEATURE_NAMES
from scorestyle.learning.studies.forest import rank_features
from tests.support.edited_profiles import with_named
from tests.support.invented_styles import invented_dataset


@pytest.mark.parametrize("name", ["p_accidentals", "h_top_interval"])
def test_the_feature_that_sets_the_label_ranks_first(name):
    dataset = invented_dataset()
    named = np.random.default_rng(0).integers(1, 4, (36, len(FEATURE_NAMES))).astype(float)
    named[:, FEATURE_NAMES.index(name)] = np.repeat([1, 2, 3], 12)
    profiles = [with_named(dataset.profiles[0], row) for row in named]
    ranking = dict(rank_features(replace(dataset, profiles=profiles)))
    assert next(iter(ranking)) == name
    assert sorted(ranking) == sorted(FEATURE_NAMES)
    assert sum(ranking.values()) == pytest.approx(1)

from dataclasses import replace

import numpy as np
import pytest

from scorestyle.extraction import FEATURE_NAMES
from scorestyle.learning.importance import rank_by_effect
from scorestyle.learning.recipes import parse_recipe
from tests.support.edited_profiles import with_named
from tests.support.invented_styles import invented_dataset


def ranked(dataset, spec):
    rows = np.arange(len(dataset))
    model = parse_recipe(spec).fit(dataset.take(rows[::2]))
    return rank_by_effect([(model, dataset.take(rows[1::2]))])


@pytest.mark.parametrize(
    ("spec", "numeric"),
    [("thesis", False), ("named-svm:family=pitch", False), ("named-svm:family=pitch", True)],
)
def test_the_one_feature_that_tells_the_label_comes_first(spec, numeric):
    dataset = invented_dataset(per_style=16)
    sides = np.arange(len(dataset)) // 2 % 2
    named = np.random.default_rng(0).random((len(dataset), len(FEATURE_NAMES)))
    named[:, FEATURE_NAMES.index("p_std")] = sides
    profiles = list(map(with_named, dataset.profiles, named))
    labels = sides.astype(float if numeric else str)
    ranking = ranked(replace(dataset, profiles=profiles, labels=labels), spec)
    assert ranking[0].name == "p_std" and ranking[0].effect > 3 * ranking[1].effect
    assert sum(max(each.effect, 0) for each in ranking) == pytest.approx(1)


def test_the_default_model_ranks_its_patterns_and_traits_by_what_they_do_for_the_truth():
    dataset = invented_dataset(per_style=8)
    ranking = ranked(dataset, "default")
    assert {"rhythms", "voicings"} < {each.name for each in ranking if each.example}
    assert any(each.name.startswith("s_") for each in ranking)
    assert sum(each.effect for each in ranking) > 0.9
    # Held-out scores with wrong labels turn the effects around.
    labels = dataset.labels.copy()
    labels[1::2] = np.roll(labels[1::2], 4)
    assert sum(each.effect for each in ranked(replace(dataset, labels=labels), "default")) < 0


def test_token_runs_are_ranked_in_words_and_whole_bars_not_at_all():
    dataset = invented_dataset(per_style=8)
    assert ranked(dataset, "naive-bayes")[0].phrase.startswith("onsets of ")
    assert ranked(dataset, "bar-knn") == []

"""What every recipe of the two studies must do."""

import json
import zipfile
from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from scorestyle.extraction import FEATURE_NAMES, extract_profile
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.recipes import parse_recipe
from tests.support.edited_profiles import with_named
from tests.support.invented_styles import (
    STYLES,
    invented_dataset,
    invented_notes,
    invented_profile,
    score_of,
)

PLAIN = ["thesis", "naive-bayes", "token-svm:grid=coarse", "lda", "qda", "bar-knn", "named-svm"]
VARIANTS = [
    "thesis:family=melody,grid=search",
    "token-svm:token=note-count,kernel=linear,n=2",
    "token-svm:token=pitch-present,kernel=sigmoid,grid=coarse",
    "naive-bayes:n=3",
    "bar-knn:k=50",
]


def profile_of(score):
    return extract_profile(score, parse_recipe("bar-knn").needs)


@cache
def fitted(spec):
    return parse_recipe(spec).fit(invented_dataset())


@pytest.mark.parametrize("spec", PLAIN + VARIANTS)
def test_new_scores_are_classified_and_explained(spec):
    model = fitted(spec)
    assert list(model.classes) == sorted(STYLES)
    for style in STYLES:
        prediction = model.predict(invented_profile(style, 100))
        assert prediction.label == next(iter(prediction.probabilities)) == style
        assert sum(prediction.probabilities.values()) == pytest.approx(1)
        effects = [reason.effect for reason in prediction.reasons]
        assert effects == sorted(effects, reverse=True)
        assert effects[-1] > 0
        assert not prediction.in_training
        assert model.predict(invented_profile(style, 0)).in_training
        assert all(style in reason.text for reason in prediction.reasons)


@pytest.mark.parametrize("spec", PLAIN)
def test_reasons_argue_against_the_class_that_is_named(spec):
    reasons = fitted(spec).predict(invented_profile("chorale", 100), against="prelude").reasons
    assert reasons and all("prelude" in reason.text for reason in reasons)


@pytest.mark.parametrize("spec", PLAIN)
def test_a_stored_model_gives_the_same_prediction(spec):
    loaded = parse_recipe(spec).load(fitted(spec).to_bytes())
    profile = invented_profile("prelude", 100)
    before, after = fitted(spec).predict(profile), loaded.predict(profile)
    assert after.probabilities == pytest.approx(before.probabilities)
    assert [reason.text for reason in after.reasons] == [reason.text for reason in before.reasons]


def test_models_that_release_0_1_0_stored_give_the_probabilities_that_they_gave():
    with zipfile.ZipFile(Path(__file__).parents[2] / "stored/0.1.0-models.zip") as stored:
        for spec, expected in json.loads(stored.read("probabilities.json")).items():
            model = parse_recipe(spec).load(stored.read(spec))
            scores = [score_of(invented_notes(style, 100)) for style in STYLES]
            profiles = [extract_profile(score, model.reads) for score in scores]
            assert model.probabilities(profiles) == pytest.approx(np.array(expected), abs=1e-6)
            assert model.predict(profiles[0]).label == "chorale"


def test_named_families_estimate_a_number_within_their_interval():
    dataset = invented_dataset()
    years = np.repeat([1500.0, 1700.0, 1900.0], 12) + np.tile([-10, 0, 10], 12)
    recipe = parse_recipe("default", ["rhythm"])
    model = recipe.load(recipe.fit(replace(dataset, labels=years)).to_bytes())
    answer = model.predict(invented_profile("prelude", 100))
    low, high = answer.interval
    assert 1800 < low < answer.value < high < 2000
    assert answer.label == f"{answer.value:.0f}"
    assert "usual for scores above 1700" in answer.reasons[0].text


@pytest.mark.parametrize("spec", PLAIN)
@pytest.mark.parametrize("chords", [0, 1])
def test_next_to_no_notes_give_a_doubted_answer(spec, chords):
    profile = profile_of(score_of(invented_notes("chorale", 0, chords)))
    prediction = fitted(spec).predict(profile)
    assert sum(prediction.probabilities.values()) == pytest.approx(1)
    assert not prediction.confident
    assert "notes" in prediction.doubts[0]


def test_a_score_unlike_all_training_scores_is_doubted():
    clusters = [(40 * at, 37, 20 + at % 3 + up) for at in range(40) for up in range(9)]
    assert fitted("thesis").predict(invented_profile("chorale", 100)).confident
    assert "unlike" in fitted("thesis").predict(profile_of(score_of(clusters))).doubts[0]


@pytest.mark.parametrize("spec", PLAIN)
def test_one_score_per_class_is_enough_to_fit(spec):
    model = parse_recipe(spec).fit(invented_dataset(1))
    assert model.predict(invented_profile("prelude", 0)).label == "prelude"


@pytest.mark.parametrize("spec", PLAIN)
def test_scores_that_say_nothing_give_even_chances(spec):
    silent = [profile_of(score_of([]))] * 4
    dataset = Dataset(silent, np.array([*"aabb"]), np.arange(4), np.array([""] * 4))
    chances = parse_recipe(spec).fit(dataset).probabilities([invented_profile("chorale", 0)])
    assert chances[0] == pytest.approx([0.5, 0.5])


def planted_dataset(name):
    """Noise in every feature; only this one is high in class b and low in class a."""
    named = np.random.default_rng(0).uniform(size=(160, len(FEATURE_NAMES))).round(1)
    named[:, FEATURE_NAMES.index(name)] = np.tile([0.1, 0.9], 80)
    profiles = [with_named(invented_profile("chorale", 0), row) for row in named]
    return Dataset(profiles, np.array([*"ab"] * 80), np.arange(160), np.array([""] * 160))


def test_the_first_reason_is_the_trait_that_decides():
    dataset = planted_dataset("h_tritone")
    model, profile = parse_recipe("thesis").fit(dataset), dataset.profiles[1]
    reason = model.predict(profile).reasons[0]
    assert (reason.feature, reason.value, reason.usual) == ("h_tritone", 0.9, pytest.approx(0.9))

    averaged = profile.named.copy()
    averaged[FEATURE_NAMES.index("h_tritone")] = 0.5
    before, after = model.method.margins([profile, with_named(profile, averaged)])
    assert reason.effect == pytest.approx((before[1] - before[0]) - (after[1] - after[0]))


def test_a_family_model_reads_no_other_family():
    profile = invented_profile("chorale", 100)
    melodic = np.array([name.startswith("m_") for name in FEATURE_NAMES])
    blanked = with_named(profile, np.where(melodic, profile.named, np.nan))
    first, second = fitted(VARIANTS[0]).probabilities([profile, blanked])
    assert first == pytest.approx(second)


def test_token_reasons_are_in_musical_words():
    reason = fitted(VARIANTS[1]).predict(invented_profile("chorale", 100)).reasons[0]
    assert reason.trait == "onsets of 4 notes together then 4 notes together"
    assert (reason.value, reason.usual) == (1, 1)


def test_an_identical_bar_outvotes_any_number_of_near_ones():
    def bar(durations):
        notes = [(0, duration, pitch) for duration, pitch in zip(durations, (60, 64), strict=True)]
        return profile_of(score_of(notes))

    profiles = [bar((16, 8)), bar((16, 7)), bar((16, 9)), bar((15, 8))]
    dataset = Dataset(profiles, np.array([*"abbb"]), np.arange(4), np.array([""] * 4))
    assert parse_recipe("bar-knn").fit(dataset).predict(bar((16, 8))).label == "a"

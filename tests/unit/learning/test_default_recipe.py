"""The default recipe on invented styles."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from scorestyle.errors import LearningError
from scorestyle.extraction import extract_profile
from scorestyle.learning.calibration import fit_sharpness, softmax
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.linear.least_squares import LeastSquares
from scorestyle.learning.linear.training import fit_model
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import STYLES, invented_dataset, invented_profile, score_of

RECIPE = parse_recipe(DEFAULT_RECIPE)
NEW_SEEDS = range(100, 110)


@pytest.fixture(scope="module")
def model():
    return RECIPE.fit(invented_dataset(per_style=20))


def labels_of_new_scores(model, style):
    return {model.predict(invented_profile(style, seed)).label for seed in NEW_SEEDS}


@pytest.mark.parametrize("style", STYLES)
def test_new_scores_of_a_known_style_are_told_with_confidence(model, style):
    predictions = [model.predict(invented_profile(style, seed)) for seed in NEW_SEEDS]
    assert {prediction.label for prediction in predictions} == {style}
    assert sum(prediction.confident for prediction in predictions) >= 8
    assert all(prediction.confident != bool(prediction.doubts) for prediction in predictions)


def test_a_prediction_agrees_with_the_batch(model):
    profile = invented_profile("prelude", 100)
    ranked = model.predict(profile).probabilities
    assert list(ranked.values()) == sorted(ranked.values(), reverse=True)
    assert [ranked[label] for label in model.classes] == pytest.approx(
        model.probabilities([profile])[0]
    )
    assert model.probabilities([]).shape == (0, 3)


def test_a_stored_model_answers_the_same(model):
    profile = invented_profile("chorale", 100)
    assert RECIPE.load(model.to_bytes()).predict(profile) == model.predict(profile)


@pytest.mark.parametrize("per_style", [1, 2, 6])
def test_a_few_scores_by_unknown_composers_are_enough(per_style):
    dataset = invented_dataset(per_style, ("chorale", "invention"))
    model = RECIPE.fit(replace(dataset, composers=np.full(len(dataset), "")))
    for style in model.classes:
        assert labels_of_new_scores(model, style) == {style}


def test_a_small_class_is_not_drowned():
    model = RECIPE.fit(invented_dataset(20).take(np.arange(44)))
    assert labels_of_new_scores(model, "prelude") == {"prelude"}


def test_shards_give_the_same_answers_even_for_a_class_that_most_lack():
    model = fit_model(invented_dataset(20).take(np.arange(44)), shard_count=5)
    for style in STYLES:
        assert labels_of_new_scores(model, style) == {style}


def test_meaningless_labels_give_no_certainty():
    dataset = invented_dataset(40, ("invention",))
    dataset = replace(dataset, labels=np.where(dataset.works % 2, "odd", "even"))
    assert evaluate(dataset, RECIPE, folds=4).probabilities.max(axis=1).mean() < 0.65


def test_an_unknown_style_is_less_familiar_and_doubted():
    model = RECIPE.fit(invented_dataset(20, ("chorale", "invention")))
    known, strange = (
        [model.predict(invented_profile(style, seed)) for seed in NEW_SEEDS]
        for style in ("invention", "prelude")
    )
    assert max(one.familiarity for one in strange) < min(one.familiarity for one in known)
    assert all("unlike" in prediction.doubts[0] for prediction in strange)


@pytest.mark.parametrize(
    ("records", "doubt"), [("4c, 4d, 4e, 4f", "only 4 notes"), ("4r", "no pitched notes")]
)
def test_next_to_no_music_is_doubted(model, records, doubt):
    prediction = model.predict(extract_profile(kern_score(records)))
    assert not prediction.confident
    assert doubt in prediction.doubts[0]
    assert sum(prediction.probabilities.values()) == pytest.approx(1)


def test_scores_without_notes_are_refused():
    dataset = invented_dataset(2)
    silent = replace(dataset, profiles=[extract_profile(score_of([]))] * len(dataset))
    with pytest.raises(LearningError, match="no pitched notes"):
        RECIPE.fit(silent)


def test_identical_scores_leave_the_model_undecided():
    dataset = invented_dataset(4)
    model = RECIPE.fit(replace(dataset, profiles=[dataset.profiles[0]] * len(dataset)))
    assert model.probabilities(dataset.profiles) == pytest.approx(1 / 3, abs=0.01)


def test_held_out_margins_equal_a_refit():
    chance = np.random.default_rng(0)
    design, truth = chance.normal(size=(12, 30)).astype(np.float32), np.tile(np.eye(3), (4, 1))
    groups = np.arange(12) // 5
    held_out = LeastSquares(design, truth).held_out(groups)
    for group in range(3):
        rest = groups != group
        refit = LeastSquares(design[rest], truth[rest])
        assert held_out[~rest] == pytest.approx(design[~rest] @ refit.weights, abs=1e-4)


def test_sharpness_recovers_the_true_odds():
    chance = np.random.default_rng(0)
    margins = chance.normal(size=(3000, 3))
    targets = (softmax(2 * margins).cumsum(axis=1) > chance.random((3000, 1))).argmax(axis=1)
    assert fit_sharpness(margins, targets) == pytest.approx(2, rel=0.15)


def test_predicting_loads_no_heavy_library():
    code = (
        "import sys; from scorestyle.learning.starter import starter_model;"
        "from scorestyle.learning.starter.probe import probe; probe(starter_model('period'));"
        "print(*{'scipy', 'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""

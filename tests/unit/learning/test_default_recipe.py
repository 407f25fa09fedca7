"""The default recipe on invented styles."""

import subprocess
import sys
from dataclasses import replace

import numpy as np
import pytest

from scorestyle.errors import LearningError
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.linear import least_squares
from scorestyle.learning.linear.design import PackedDesign, design_matrix, learn_columns
from scorestyle.learning.linear.first_stage import fit_svm
from scorestyle.learning.linear.least_squares import LeastSquares
from scorestyle.learning.linear.training import fit_classes
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import (
    STYLES,
    invented_dataset,
    invented_notes,
    invented_profile,
    invented_years,
    score_of,
    style_profile,
)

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
    before, after = model.predict(profile), RECIPE.load(model.to_bytes()).predict(profile)
    assert after.probabilities == pytest.approx(before.probabilities)
    assert after.familiarity == pytest.approx(before.familiarity)
    assert [reason.text for reason in after.reasons] == [reason.text for reason in before.reasons]


@pytest.mark.parametrize("per_style", [1, 2, 6])
def test_a_few_scores_by_unknown_composers_are_enough(per_style):
    dataset = invented_dataset(per_style, ("chorale", "invention"))
    model = RECIPE.fit(replace(dataset, composers=np.full(len(dataset), "")))
    for style in model.classes:
        assert labels_of_new_scores(model, style) == {style}


def test_a_small_class_is_not_drowned():
    model = RECIPE.fit(invented_dataset(20).take(np.arange(44)))
    assert labels_of_new_scores(model, "prelude") == {"prelude"}


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(least_squares, "_BATCH_SIZE", 8)


def test_a_packed_design_gives_back_its_rows_in_any_order():
    profiles = invented_dataset(3).profiles
    columns, rows = learn_columns(profiles), np.array([7, 0, 3])
    errors = PackedDesign(columns, profiles).take(rows) - design_matrix(columns, profiles)[rows]
    assert np.linalg.norm(errors, axis=1).max() < 0.05


def test_iteration_comes_near_the_exact_fit_even_for_a_small_class(small_batches):
    dataset = invented_dataset(20).take(np.arange(44))
    exact, iterated = (fit_classes(dataset, max_exact=limit) for limit in (44, 30))
    new = [invented_profile(style, seed) for style in STYLES for seed in NEW_SEEDS]
    assert iterated.svm.margins(new) == pytest.approx(exact.svm.margins(new), abs=0.15)
    for style in STYLES:
        assert labels_of_new_scores(iterated, style) == {style}


@pytest.mark.parametrize("limit", [60, 40])
def test_held_out_margins_have_not_seen_the_composer(limit, small_batches):
    dataset = invented_dataset(20)
    composers, author = np.unique(dataset.composers, return_inverse=True)
    fit = fit_svm(dataset, np.eye(len(composers))[author], for_periods=False, max_exact=limit)
    own = np.arange(len(fit.sample)), author[fit.sample]
    assert fit.by_composer[own] == pytest.approx(0, abs=1e-3)
    assert fit.by_work[own].mean() > 0.03


def test_iteration_learns_the_scores_of_a_single_composer():
    dataset = replace(invented_dataset(8), composers=np.full(24, "Bach"))
    model = fit_classes(dataset, max_exact=12)
    assert labels_of_new_scores(model, "prelude") == {"prelude"}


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
    prediction = model.predict(style_profile(kern_score(records)))
    assert not prediction.confident
    assert doubt in prediction.doubts[0]
    assert sum(prediction.probabilities.values()) == pytest.approx(1)


def test_scores_without_notes_are_refused():
    dataset = invented_dataset(2)
    silent = replace(dataset, profiles=[style_profile(score_of([]))] * len(dataset))
    with pytest.raises(LearningError, match="no pitched notes"):
        RECIPE.fit(silent)


def test_identical_scores_leave_the_model_undecided():
    dataset = invented_dataset(4)
    model = RECIPE.fit(replace(dataset, profiles=[dataset.profiles[0]] * len(dataset)))
    assert model.probabilities(dataset.profiles) == pytest.approx(1 / 3, abs=0.01)


def test_held_out_margins_equal_a_refit():
    design = np.random.default_rng(0).normal(size=(12, 30)).astype(np.float32)
    kernel, truth, groups = design @ design.T, np.tile(np.eye(3), (4, 1)), np.arange(12) % 5
    held_out = LeastSquares(kernel.copy(), truth, 0.1).held_out(groups)
    for rest in groups != np.arange(5)[:, None]:
        duals = np.linalg.solve(kernel[rest][:, rest] + 1 + 0.1 * np.eye(rest.sum()), truth[rest])
        assert held_out[~rest] == pytest.approx((kernel[~rest][:, rest] + 1) @ duals, abs=1e-4)


def test_a_piece_is_known_in_another_edition(model):
    notes = invented_notes("invention", 3)
    slower = [(2 * onset, 2 * length, pitch) for onset, length, pitch in notes[:-8]]
    other_edition = style_profile(score_of(slower, transposition=-5))
    answers = model.answers([other_edition, invented_profile("invention", 100)])
    assert [answer.in_training for answer in answers] == [True, False]


def test_scores_without_a_label_are_no_class_and_are_doubted():
    dataset = invented_dataset(20)
    model = RECIPE.fit(replace(dataset, labels=np.char.replace(dataset.labels, "prelude", "")))
    assert model.classes == ["chorale", "invention"]
    assert not model.predict(invented_profile("prelude", 100)).confident


def test_a_number_is_estimated_with_an_interval_that_mostly_holds():
    dataset = invented_years(40)
    model = RECIPE.load(RECIPE.fit(dataset.take(np.flatnonzero(dataset.works % 2))).to_bytes())
    test = dataset.take(np.flatnonzero(dataset.works % 2 == 0))
    answers = model.answers(test.profiles)
    value, low, high = np.array([(answer.value, *answer.interval) for answer in answers]).T
    assert abs(value - test.labels).mean() < 15
    assert 0.65 < np.mean((low <= test.labels) & (test.labels <= high)) < 0.95
    assert ((low <= value) & (value <= high)).all()
    assert [answer.label for answer in answers] == [f"{year:.0f}" for year in value]
    assert "usual for around" in model.predict(test.profiles[0]).reasons[0].text


@pytest.mark.parametrize("values", [(0.001, 0.004), (-5, 5), (1700, 1900)])
def test_two_values_of_any_size_are_enough(values):
    dataset = invented_dataset(4, ("chorale", "prelude"))
    model = RECIPE.fit(replace(dataset, labels=np.repeat(np.array(values, float), 4)))
    answer = model.predict(invented_profile("prelude", 100))
    assert answer.value == pytest.approx(values[1], abs=np.ptp(values) / 4)
    assert float(answer.label) == pytest.approx(answer.value)


def test_one_value_is_refused():
    with pytest.raises(LearningError, match="same value"):
        RECIPE.fit(replace(invented_dataset(2), labels=np.full(6, 1700.0)))


def test_predicting_loads_no_heavy_library():
    code = (
        "import sys; from scorestyle.learning.starter.probe import probe; probe('period');"
        "print(*{'scipy', 'sklearn', 'pandas'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""

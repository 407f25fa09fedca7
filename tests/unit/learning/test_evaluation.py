import json
from dataclasses import replace

import numpy as np
import pytest

from scorestyle.errors import LearningError, UsageError
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.evaluation.requirements import check_learnable
from scorestyle.learning.evaluation.results import ESTIMATE, Evaluation
from scorestyle.learning.recipes import parse_recipe
from tests.support.invented_styles import invented_dataset

THESIS = parse_recipe("thesis")


class Witness:
    """The thesis recipe, noting which rows each fold learns from and is asked about."""

    spec = "witness"

    def __init__(self, dataset):
        self.row_of = {id(profile): row for row, profile in enumerate(dataset.profiles)}
        self.folds = []

    def fit(self, dataset):
        self.training, self.model = dataset.profiles, THESIS.fit(dataset)
        self.classes = self.model.classes
        return self

    def probabilities(self, profiles):
        self.folds.append(
            [[self.row_of[id(p)] for p in side] for side in (self.training, profiles)]
        )
        return self.model.probabilities(profiles)


def folds_of(dataset, **options):
    witness = Witness(dataset)
    return evaluate(dataset, witness, **options), witness.folds


@pytest.mark.parametrize(("split", "count"), [("score", 10), ("work", 10), ("composer", 9)])
def test_each_score_is_tested_once_and_its_group_is_held_out(split, count):
    dataset, progress = invented_dataset(), []
    evaluation, folds = folds_of(dataset, split=split, on_fold=lambda *at: progress.append(at))
    groups = {"score": np.arange(36), "work": dataset.works, "composer": dataset.composers}[split]
    assert sorted(row for _, test in folds for row in test) == list(range(36))
    for training, test in folds:
        assert not set(groups[training]) & set(groups[test])
        assert len(training) + len(test) == 36
    assert progress == [(done + 1, count) for done in range(count)]
    assert evaluation.predicted.tolist() == dataset.labels.tolist()


def test_labels_that_follow_works_at_random_are_not_learned_by_work():
    original = invented_dataset(60, ("invention",))
    labels = np.random.default_rng(0).choice([*"ab"], 60)
    twice = replace(original, labels=labels, works=np.arange(60)).take(np.arange(120) % 60)
    memoriser = parse_recipe("bar-knn")
    assert evaluate(twice, memoriser, split="score", folds=5).correct.mean() > 0.8
    assert evaluate(twice, memoriser, split="work", folds=5).correct.mean() < 0.7


def test_a_split_by_composer_leaves_out_unknown_composers_and_shared_pieces():
    dataset = invented_dataset()
    dataset.composers[0] = ""
    dataset.works[4] = dataset.works[8]
    evaluation, folds = folds_of(dataset, split="composer")
    assert evaluation.rows.tolist() == list(range(1, 36))
    for training, test in folds:
        assert 0 not in training
        assert not set(dataset.works[training]) & set(dataset.works[test])


@pytest.mark.parametrize(("split", "tested"), [("score", 21), ("work", 18)])
def test_a_fixed_number_per_class_is_learned_and_the_rest_tested(split, tested):
    dataset = invented_dataset()
    evaluation, [(training, test)] = folds_of(dataset, split=split, train_per_class=5)
    assert np.unique(dataset.labels[training], return_counts=True)[1].tolist() == [5, 5, 5]
    assert evaluation.rows.tolist() == test
    assert evaluation.summary()["scores"] == tested


def test_two_works_per_class_are_enough():
    assert evaluate(invented_dataset(4), THESIS).summary()["folds"] == 6


def test_the_summary_of_known_answers():
    summary = Evaluation(
        recipe="thesis",
        split="work",
        folds=2,
        classes=("a", "b", "c"),
        rows=np.arange(5),
        labels=np.array([*"aaabc"]),
        composers=np.array(["Ann", "Ann", "Bo", "Bo", ""]),
        groups=np.arange(5),
        probabilities=np.array([[0.75, 0.25, 0]] * 2 + [[0, 1, 0]] * 3),
    ).summary()
    assert json.loads(json.dumps(summary)) == {
        "recipe": "thesis",
        "split": "work",
        "folds": 2,
        "scores": 5,
        "accuracy": 0.6,
        "accuracy_interval": pytest.approx([0.2307, 0.8824], abs=1e-4),
        "balanced_accuracy": pytest.approx((2 / 3 + 1 + 0) / 3),
        "majority_baseline": 0.6,
        "calibration_error": pytest.approx(2 / 5 * 0.25 + 3 / 5 * 2 / 3),
        "per_class": {
            "a": {"scores": 3, "precision": 1, "recall": 2 / 3},
            "b": {"scores": 1, "precision": 1 / 3, "recall": 1},
            "c": {"scores": 1, "precision": None, "recall": 0},
        },
        "confusion": {
            "a": {"a": 2, "b": 1, "c": 0},
            "b": {"a": 0, "b": 1, "c": 0},
            "c": {"a": 0, "b": 1, "c": 0},
        },
        "per_composer": {"Ann": {"scores": 2, "accuracy": 1}, "Bo": {"scores": 2, "accuracy": 0.5}},
    }


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([], "there are no labelled scores"),
        (range(12), "every labelled score is of one class, chorale"),
        (range(14), "only one work for invention;"),
    ],
)
def test_too_few_scores_get_a_clear_message(rows, message):
    dataset = invented_dataset().take(np.array(rows, int))
    with pytest.raises(LearningError, match=message):
        check_learnable(dataset)
    with pytest.raises(LearningError, match=message):
        evaluate(dataset, THESIS)


@pytest.mark.parametrize(
    ("composers", "options", "error", "message"),
    [
        ("{}", {"split": "composer"}, LearningError, "when the composer is the target"),
        ("master of the {}", {"split": "composer"}, LearningError, "only one composer for chor"),
        ("", {"split": "composer"}, LearningError, "none is known for chorale"),
        ("", {"train_per_class": 45}, LearningError, "45 per class leaves no work to test"),
        ("", {"train_per_class": 0}, UsageError, "at least 1 score"),
        ("", {"split": "bar"}, UsageError, "choose from score, work, composer"),
        ("", {"folds": 1}, UsageError, "at least 2 folds"),
    ],
)
def test_an_impossible_split_names_the_cause(composers, options, error, message):
    dataset = invented_dataset()
    dataset = replace(dataset, composers=np.array(list(map(composers.format, dataset.labels))))
    with pytest.raises(error, match=message):
        evaluate(dataset, THESIS, **options)


def test_many_composers_share_ten_folds():
    dataset = invented_dataset(20)
    _, folds = folds_of(replace(dataset, composers=np.arange(60).astype(str)), split="composer")
    assert len(folds) == 10


def test_the_seed_decides_the_folds():
    dataset = invented_dataset()
    first, again, other = (folds_of(dataset, folds=2, seed=seed)[1] for seed in (1, 1, 2))
    assert first == again != other


def test_the_summary_of_known_estimates():
    estimates = np.array([(1710, 1690, 1730, 1750), (1770, 1760, 1780, 1750)], ESTIMATE)
    years, pair = np.array([1700.0, 1800.0]), np.arange(2)
    composers, no_classes = np.array(["Ann", ""]), np.zeros((2, 0))
    result = Evaluation(
        "default", "work", 2, (), pair, years, composers, pair, no_classes, estimates
    )
    summary = result.summary()
    assert (summary["mean_error"], summary["baseline_error"], summary["coverage"]) == (20, 50, 0.5)
    assert summary["mean_error_interval"] == pytest.approx([20 - 19.6, 20 + 19.6], abs=0.01)
    assert summary["per_composer"] == {"Ann": {"scores": 1, "mean_error": 10, "coverage": 1}}

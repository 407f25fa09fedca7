from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest

from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.evaluation.results import Evaluation
from scorestyle.learning.recipes import Recipe, parse_recipe
from scorestyle.report import classes, findings, ordering
from scorestyle.workflows.plans import Material, Plan
from tests.support.invented_styles import invented_dataset


def study(dataset):
    scores = [SimpleNamespace(sha256=str(row)) for row in range(len(dataset))]
    material = Material(Plan("style", recipe="thesis"), "", scores, dataset, None)
    return findings.study_labels(material, lambda _: None)


def answered(labels, answers):
    names = sorted(set(labels))
    rows = np.arange(len(labels))
    certain = np.eye(len(names))[[names.index(answer) for answer in answers]]
    return Evaluation("", "work", 2, tuple(names), rows, np.array(labels), rows, rows, certain)


def test_doubts_are_wrong_answers_with_the_longest_odds_first():
    dataset = invented_dataset(per_style=16)
    labels = dataset.labels.copy()
    labels[[3, 20]] = "prelude"
    found = study(replace(dataset, labels=labels))
    result = found.evaluation
    doubted = findings.most_doubted(result)
    assert {(row, result.predicted[row]) for row in doubted[:2]} == {
        (3, "chorale"),
        (20, "invention"),
    }
    assert len(doubted) == (~result.correct).sum() and not found.is_sampled
    odds = (findings.label_probabilities(result) / result.probabilities.max(axis=1))[doubted]
    assert odds.tolist() == sorted(odds)
    # The model that gives the reasons is the one that gave the answer.
    again = found.models[3].probabilities([dataset.profiles[3]])[0]
    assert again == pytest.approx(result.probabilities[3])


def test_families_are_compared_with_the_answers_that_evaluate_gives():
    dataset = invented_dataset(per_style=8)
    shuffled = replace(dataset, labels=np.random.default_rng(0).permutation(dataset.labels))
    expected = evaluate(shuffled, parse_recipe("thesis:family=pitch")).predicted
    assert study(shuffled).families["pitch"].predicted.tolist() == expected.tolist()


def test_a_large_corpus_is_learned_in_part_and_tested_in_full(monkeypatch):
    learned, fit = [], Recipe.fit
    monkeypatch.setattr(Recipe, "fit", lambda r, data: learned.append(len(data)) or fit(r, data))
    monkeypatch.setattr(findings, "MAX_LEARNED", 20)
    monkeypatch.setattr(findings, "MAX_CLASSES", 2)
    found = study(invented_dataset(per_style=16).take(np.arange(2, 48)))
    assert found.is_sampled and max(learned) <= 22
    assert Counter(found.evaluation.labels.tolist()) == {"invention": 16, "prelude": 16}


def test_classes_stand_in_the_order_of_history_and_then_of_numbers():
    periods = ["Medieval", "Renaissance", "Baroque", "Classical", "Romantic", "Modern"]
    assert ordering.in_order(sorted(periods)) == periods
    names = ["Joseph Haydn", "Béla Bartók", "anonymous", "Op. 9", "Op. 10"]
    assert ordering.in_order(sorted(names)) == names


def test_the_smallest_classes_share_a_row_and_a_column(monkeypatch):
    monkeypatch.setattr(classes, "MAX_SHOWN", 2)
    result = answered(list("abbbcdd"), list("abbcadb"))
    matrix = classes.confusion(result)
    assert matrix.classes == ["b", "d"]
    assert matrix.counts.tolist() == [[2, 0, 1], [1, 1, 0], [0, 0, 2]]


def test_the_usual_mistake_is_the_commonest_wrong_answer():
    result = answered(list("aaaaaabc"), list("aaabccbc"))
    assert classes.usual_mistakes(result, result.labels) == {"a": ("c", 2)}


@pytest.mark.parametrize(
    ("numbers", "names"),
    [
        ([3, 1, 2], ["1", "2", "3"]),
        ([1700, 1700], ["1700"]),
        ([0.25, -0.5, 1], ["-0.5 to -0.4", "0.2–0.3", "1–1.1"]),
    ],
)
def test_spans_hold_every_number_and_stand_in_its_order(numbers, names):
    own, ordered = ordering.spans(np.array(numbers, float))
    assert ordered == names and list(dict.fromkeys(own[np.argsort(numbers)])) == names

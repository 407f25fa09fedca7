from collections import Counter
from dataclasses import replace
from types import SimpleNamespace

import numpy as np

from scorestyle.learning.evaluation.cross_validation import Evaluation
from scorestyle.learning.recipes import Recipe
from scorestyle.report import classes, findings
from scorestyle.workflows.train import Material, Plan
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
    assert {(d.sha256, d.label, d.answer) for d in found.doubts[:2]} == {
        ("3", "prelude", "chorale"),
        ("20", "prelude", "invention"),
    }
    assert len(found.doubts) == (~found.evaluation.correct).sum()
    odds = [doubt.label_probability / doubt.answer_probability for doubt in found.doubts]
    assert odds == sorted(odds)
    # The model that gives the reasons is the one that gave the answer.
    assert all(doubt.answer in reason.text for doubt in found.doubts for reason in doubt.reasons)
    assert found.doubts[0].reasons and not found.is_sampled


def test_a_large_corpus_is_learned_in_part_and_tested_in_full(monkeypatch):
    learned, fit = [], Recipe.fit
    monkeypatch.setattr(Recipe, "fit", lambda r, data: learned.append(len(data)) or fit(r, data))
    monkeypatch.setattr(findings, "MAX_LEARNED", 20)
    monkeypatch.setattr(findings, "MAX_CLASSES", 2)
    found = study(invented_dataset(per_style=16).take(np.arange(2, 48)))
    assert found.is_sampled and max(learned) <= 22
    assert Counter(found.evaluation.labels.tolist()) == {"invention": 16, "prelude": 16}


def test_a_sample_keeps_proportions_and_small_classes():
    labels = np.array(["a"] * 7000 + ["b"] * 2996 + ["c"] * 4)
    rows = findings.sample_rows(labels, 1000)
    assert Counter(labels[np.unique(rows)].tolist()) == {"a": 700, "b": 300, "c": 4}


def test_classes_stand_in_the_order_of_history_and_then_of_numbers():
    periods = ["Medieval", "Renaissance", "Baroque", "Classical", "Romantic", "Modern"]
    assert classes.in_order(sorted(periods)) == periods
    names = ["Joseph Haydn", "Béla Bartók", "anonymous", "Op. 9", "Op. 10"]
    assert classes.in_order(sorted(names)) == names


def test_the_smallest_classes_share_a_row_and_a_column(monkeypatch):
    monkeypatch.setattr(classes, "MAX_SHOWN", 2)
    result = answered(list("abbbcdd"), list("abbcadb"))
    matrix = classes.confusion(result)
    assert matrix.classes == ["b", "d"]
    assert matrix.counts.tolist() == [[2, 0, 1], [1, 1, 0], [0, 0, 2]]


def test_the_usual_mistake_is_the_commonest_wrong_answer():
    result = answered(list("aaaaaabc"), list("aaabccbc"))
    assert classes.usual_mistakes(result, result.labels) == {"a": ("c", 2)}

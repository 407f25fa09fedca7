from collections import Counter

import numpy as np

from scorestyle.learning.evaluation.splits import deal_folds, sample_rows


def test_classes_are_spread_evenly_over_folds():
    labels = np.repeat([*"abc"], [100, 50, 10])
    folds = deal_folds(np.arange(160), labels, 10)
    for label, size in zip("abc", (10, 5, 1), strict=True):
        assert np.bincount(folds[labels == label]).tolist() == [size] * 10


def test_a_class_of_two_works_is_in_two_folds_whatever_the_seed():
    works, labels = np.array([0, 0, 0, 0, 1, 2, 3, 3]), np.array([*"aaaaabbb"])
    for seed in range(10):
        folds = deal_folds(works, labels, 2, seed=seed)
        assert set(folds[:5]) == set(folds[5:]) == {0, 1}


def test_a_sample_keeps_proportions_and_small_classes():
    labels = np.array(["a"] * 7000 + ["b"] * 2996 + ["c"] * 4)
    rows = sample_rows(labels, 1000, least_per_class=10)
    assert Counter(labels[np.unique(rows)].tolist()) == {"a": 700, "b": 300, "c": 4}

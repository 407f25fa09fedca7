import math

import numpy as np
import pytest

from scorestyle.extraction import FEATURE_NAMES, FEATURES
from scorestyle.extraction.value_names import value_name
from scorestyle.report import statistics

NAN = math.nan


def table(**columns):
    """Return named features that are all 1 but for these columns."""
    named = np.ones((len(next(iter(columns.values()))), len(FEATURES)))
    for name, values in columns.items():
        named[:, FEATURE_NAMES.index(name)] = values
    return named


def described(name, values, labels=None, shown="abc"):
    labels = np.array(list(labels or "a" * len(values)))
    found = statistics.distributions(table(**{name: values}), FEATURES, labels, shown)
    return found[FEATURE_NAMES.index(name)]


def test_an_undefined_value_is_missing_and_not_zero():
    of = described("p_range", [10, 20, NAN, 30, NAN], "aabbc")
    assert (of.missing, of.mean, of.deviation) == (2, 20, 10)
    assert of.quartiles == [10, 15, 20, 25, 30]
    assert {label: part.tolist() for label, part in of.by_class.items()} == {
        "a": [10, 20],
        "b": [30],
    }


def test_a_feature_that_is_never_defined_or_never_differs_does_not_vary():
    assert not described("p_range", [NAN, NAN]).varies
    assert not described("p_range", [0.3, 0.1 + 0.2]).varies
    assert described("p_range", [1, 2]).varies


def test_outliers_lie_beyond_the_fences_on_either_side():
    # The quartiles are 20 and 30, so the fences are 5 and 45.
    assert described("p_range", [5, 20, 20, 20, 25, 30, 30, 30, 45]).outliers == 0
    assert described("p_range", [4, 20, 20, 20, 25, 30, 30, 30, 46]).outliers == 2
    assert described("m_top_interval", [2] * 8 + [12]).outliers == 0


def test_a_class_of_one_score_is_not_named_as_an_extreme():
    of = described("p_range", [10, 20, 30, 50, 99], "aabbc")
    assert of.extreme_classes == [("a", 15), ("b", 40)]


def test_the_extremes_are_of_all_classes_and_not_only_those_shown():
    of = described("p_range", [10, 20, 30, 50, 1, 3, 90, 92, 0, 0], [*"aabbccdd", "", ""], "ab")
    assert of.extreme_classes == [("c", 2), ("d", 91)]


def test_the_oddest_score_is_far_out_in_most_features_and_rare_traits_do_not_count():
    usual = [20, 21, 22, 23, 24, 25]
    named = table(p_range=[*usual, 60, 90], p_std=[*usual, 90, 22], r_breve=[1] + [0] * 7)
    first, second = statistics.oddities(named, FEATURES, 5)
    assert [(first.row, first.outliers), (second.row, second.outliers)] == [(6, 2), (7, 1)]
    assert [(feature.name, value, median) for feature, value, median in first.traits] == [
        ("p_std", 90, 22.5),
        ("p_range", 60, 23.5),
    ]


def test_correlations_are_of_ranks_and_skip_constants_and_categories():
    rising = np.arange(6.0)
    named = table(
        p_min=[0, 1, 2, 3, 5, 4], p_max=rising, m_up=-np.exp(rising), m_top_interval=rising
    )
    matrix = statistics.correlations(named, FEATURES)

    def pairs(same_family):
        found = statistics.closest_pairs(matrix, 1, same_family=same_family)
        return [(first.name, second.name, value) for first, second, value in found]

    assert [feature.name for feature in matrix.columns] == ["p_min", "p_max", "m_up"]
    assert pairs(same_family=False) == [("p_max", "m_up", pytest.approx(-1))]
    assert pairs(same_family=True) == [("p_min", "p_max", pytest.approx(1 - 6 * 2 / (6 * 35)))]


def test_components_share_out_the_variance():
    together, apart = [0, 0, 1, 1], [0, 1, 0, 1]
    components = statistics.principal_components(table(p_min=together, p_max=together, m_up=apart))
    assert components.shares[:3] == pytest.approx([2 / 3, 1 / 3, 0], abs=1e-6)
    assert [components.needed_for(share) for share in (0.6, 0.8)] == [1, 2]
    assert components.axes[1].high == ["rising motion"]


@pytest.mark.parametrize(
    ("name", "value", "text"),
    [
        ("p_max", 61, "C♯4"),
        ("m_top_interval", 0, "P1"),
        ("h_top_interval", 9, "M6"),
        ("r_triple", 1, "yes"),
        ("p_accidentals", 0.13449, "13.4%"),
        ("p_accidentals", 0, "0%"),
        ("p_accidentals", 0.99999, "100%"),
        ("r_duration_max", 1200, "1,200"),
        ("r_duration_max", 20, "20"),
        ("r_duration_min", 0.0625, "0.0625"),
        ("r_duration_min", NAN, "–"),
    ],
)
def test_values_read_as_music(name, value, text):
    assert value_name(value, FEATURES[FEATURE_NAMES.index(name)]) == text

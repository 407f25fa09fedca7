import numpy as np

from scorestyle.extraction import FEATURE_NAMES
from scorestyle.workflows.unusual import unusual_values

TRITONE, OCTAVE, RESTS = map(FEATURE_NAMES.index, ["m_tritone", "m_octave", "r_rests"])


def library(count=100):
    others = np.random.default_rng(0).uniform(0.1, 0.2, (count, len(FEATURE_NAMES)))
    return np.full(len(FEATURE_NAMES), 0.15), others


def test_the_furthest_features_come_first_beside_their_usual_values():
    values, others = library()
    others[:, RESTS] = np.linspace(0.1, 0.2, len(others))
    values[[TRITONE, RESTS, OCTAVE]] = 0.3, 0.9, np.nan
    first, second = unusual_values(values, others)
    assert (first.feature, second.feature) == ("r_rests", "m_tritone")
    assert first.text.endswith(": 90% here; 15% is usual (most have 11% to 19%).")


def test_features_that_move_together_are_told_once():
    values, others = library()
    others[:, OCTAVE] = others[:, TRITONE]
    values[[TRITONE, OCTAVE]] = 0.5, 0.4
    assert [value.feature for value in unusual_values(values, others)] == ["m_tritone"]


def test_a_few_scores_do_not_show_what_is_usual():
    values, others = library(4)
    assert unusual_values(values + 0.5, others) == unusual_values(values, others[:0]) == []

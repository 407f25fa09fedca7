"""The default model's reasons are checked against its own answers, and against the notes."""

import math

import numpy as np
import pytest
from music21 import corpus

from scorestyle.extraction import FEATURES
from scorestyle.extraction.patterns.style import pattern_counts
from scorestyle.extraction.texture import Texture
from scorestyle.learning.linear.training import fit_classes
from scorestyle.learning.reasons import MAX_PLACES, MAX_REASONS, cite_places, word_reason
from scorestyle.learning.starter import STARTER_TARGETS, starter_model
from scorestyle.reading import read_score
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import STYLES, invented_dataset, invented_profile, style_profile

FEATURE = {feature.name: feature for feature in FEATURES}


@pytest.fixture(scope="module")
def dataset():
    return invented_dataset(per_style=7)


@pytest.fixture(scope="module")
def model(dataset):
    return fit_classes(dataset)


def quoted(profile, reason):
    """Return the score's count of the pattern that a reason quotes, or None."""
    counts = (each for each in pattern_counts(profile) if each.block == reason.feature)
    return next((each for each in counts if f"“{each.pattern}”" in reason.trait), None)


def mean_share(dataset, label, key):
    profiles = dataset.take(np.flatnonzero(dataset.labels == label)).profiles
    shares = [each.share for one in profiles for each in pattern_counts(one) if each.key == key]
    return sum(shares) / len(profiles)


@pytest.mark.parametrize("style", STYLES)
def test_the_figures_are_the_scores_own_and_bear_the_reason_out(model, dataset, style):
    profile = invented_profile(style, 100)
    prediction = model.predict(profile)
    winner, rival = list(prediction.probabilities)[:2]
    effects = [reason.effect for reason in prediction.reasons]
    assert len(effects) == MAX_REASONS and effects == sorted(effects, reverse=True)
    for reason in prediction.reasons[::2]:
        found = quoted(profile, reason)
        usual, other = (mean_share(dataset, label, found.key) for label in (winner, rival))
        assert (reason.count, reason.value) == pytest.approx((found.occurrences, found.share))
        assert reason.usual == pytest.approx(usual, rel=1e-3)
        assert abs(reason.value - usual) < abs(reason.value - other)
        assert winner in reason.text and rival in reason.text


def test_an_effect_is_the_lead_lost_with_the_pattern_as_rare_as_in_the_rival(model, dataset):
    profile = invented_profile("prelude", 101)
    prediction = model.predict(profile)
    winner, rival = list(prediction.probabilities)[:2]
    columns, row = model.svm.columns, model.svm.columns.row(profile)

    def lead(values):
        scores = model.svm.margins_of(row._replace(values=values)) @ model.mixing
        return np.subtract(*scores[list(map(model.classes.index, (winner, rival)))])

    for reason in prediction.reasons[:2]:
        found, values = quoted(profile, reason), row.values.copy()
        count = found.occurrences / found.share * mean_share(dataset, rival, found.key)
        column = len(columns.mean) + columns.keys.searchsorted(found.key)
        values[row.columns == column] *= math.log1p(count) / math.log1p(found.occurrences)
        lost = lead(row.values) - lead(values)
        assert reason.effect == pytest.approx(lost, rel=0.02)


def test_reasons_argue_against_the_class_that_is_asked_for(model):
    profile = invented_profile("chorale", 102)
    last = list(model.predict(profile).probabilities)[-1]
    reasons = model.predict(profile, against=last).reasons
    assert reasons and all(f"for {last}" in reason.text for reason in reasons)


@pytest.mark.parametrize(
    "work", ["bach/bwv12.7", "palestrina/Agnus_01", "mozart/k545/movement1_exposition"]
)
@pytest.mark.parametrize("target", STARTER_TARGETS)
def test_every_reason_for_real_music_has_its_count_and_places(work, target):
    path = corpus.getWork(work)
    score = read_score(path.read_bytes(), path.name)
    reasons = starter_model(target).predict(style_profile(score), Texture(score)).reasons
    assert reasons
    for reason in reasons:
        assert min(reason.value, reason.usual) > 0.005
        assert len(reason.places) == min(reason.count, MAX_PLACES) > 1
        assert not any(word in reason.trait for word in ("degree", "key", "subdominant"))
        for place in reason.places:
            notes = score.notes[place.notes]
            where = zip(score.bars["number"][notes["bar"]], notes["staff"] + 1, strict=True)
            assert (place.bar, place.staff) in where


def test_a_reason_reads_as_a_sentence():
    reason = word_reason(FEATURE["p_max"], 93, 89, 0.5, "Romantic", rival=("Baroque", 84))
    assert reason.text == "Highest pitch: A6 here; F6 is usual for Romantic, C6 for Baroque."


def test_an_undefined_value_is_none():
    reason = word_reason(FEATURE["h_minor_triad"], math.nan, 0.25, 0.5, "Modern")
    assert reason.value is None
    assert reason.text == "Minor triads: none here; 25% is usual for Modern."


def test_the_first_place_is_named_in_the_scores_own_spelling():
    score = kern_score("=7, 4d#, 4e, =8, 4e-, 4e")
    evidence = cite_places(score, 2, np.array([[2, 3, 3], [0, 1, 1]]))
    reason = word_reason(FEATURE["m_minor_second"], 1, 1, 1, "Modern", evidence=evidence)
    assert reason.text.endswith("It occurs 2 times, first in bar 7: D♯4, E4.")
    assert [vars(place) for place in reason.places] == [
        {"bar": 7, "staff": 1, "notes": [0, 1]},
        {"bar": 8, "staff": 1, "notes": [2, 3]},
    ]

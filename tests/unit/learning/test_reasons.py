"""The default model's reasons are checked against its own probabilities, on altered profiles."""

import math
from dataclasses import replace

import numpy as np
import pytest

from scorestyle.extraction import FEATURES
from scorestyle.extraction.patterns import BLOCKS, block_of, keys_of, pattern_words
from scorestyle.learning.linear.columns import MEASURES, measures
from scorestyle.learning.linear.training import fit_model
from scorestyle.learning.reasons import MAX_REASONS, word_reason
from tests.support.invented_styles import STYLES, invented_dataset, invented_profile

BLOCK_NAMES = [block.name for block in BLOCKS]
MEASURE_NAMES = [measure.name for measure in MEASURES]
FEATURE = {feature.name: feature for feature in FEATURES}


@pytest.fixture(scope="module")
def dataset():
    return invented_dataset(per_style=7)


@pytest.fixture(scope="module", params=["all columns", "measures alone"])
def model(request, dataset):
    model = fit_model(dataset)
    if request.param == "all columns":
        return model
    # Blocks outweigh measures in these styles, so silence them to hear the measures' reasons.
    weights = model.weights.copy()
    weights[len(MEASURES) :] = 0
    habits = replace(model.habits, block_margins=0 * model.habits.block_margins)
    return replace(model, weights=weights, habits=habits)


def scores_of(dataset, label):
    return dataset.take(np.flatnonzero(dataset.labels == label)).profiles


def with_block_of(donor, profile, block):
    keys, counts = [], []
    for source, wanted in ((profile, False), (donor, True)):
        found = keys_of(source.patterns)
        taken = (block_of(found) == block) == wanted
        keys += found[taken].tolist()
        counts += source.patterns["counts"][taken].tolist()
    gaps = np.diff(np.sort(keys), prepend=0).astype(np.uint32)
    patterns = {**profile.patterns, "gaps": gaps, "counts": np.array(counts)[np.argsort(keys)]}
    return replace(profile, patterns=patterns)


def with_measure(profile, at, value):
    values = measures(profile)
    values[at] = value
    named, traits = np.split(values, [len(FEATURES)])
    return replace(profile, named=named, patterns={**profile.patterns, "traits": traits})


def median(profiles, at):
    return np.nanquantile([measures(profile)[at] for profile in profiles], 0.5, method="lower")


def lead_lost(model, dataset, profile, feature):
    """Return the log-odds that the winner loses when the feature is the runner-up's."""
    winner, rival = list(model.predict(profile).probabilities)[:2]
    rivals = scores_of(dataset, rival)
    if feature in BLOCK_NAMES:
        altered = [with_block_of(donor, profile, BLOCK_NAMES.index(feature)) for donor in rivals]
    else:
        at = MEASURE_NAMES.index(feature)
        altered = [with_measure(profile, at, median(rivals, at))]
    logs = np.log(model.probabilities([profile, *altered]))
    leads = logs[:, model.classes.index(winner)] - logs[:, model.classes.index(rival)]
    return leads[0] - leads[1:].mean()


def share_of(profile, reason):
    keys, counts = keys_of(profile.patterns), profile.patterns["counts"]
    here = block_of(keys) == BLOCK_NAMES.index(reason.feature)
    named = [f"“{pattern_words(key)}”" in reason.trait for key in keys[here].tolist()]
    return counts[here][named].sum() / counts[here].sum()


@pytest.mark.parametrize("style", STYLES)
def test_an_effect_is_the_lead_lost_without_the_trait(model, dataset, style):
    profile = invented_profile(style, 100)
    reasons = model.predict(profile).reasons
    effects = [reason.effect for reason in reasons]
    assert len(reasons) == MAX_REASONS
    assert effects == sorted(effects, reverse=True)
    assert effects[-1] > 0
    lost = [lead_lost(model, dataset, profile, reason.feature) for reason in reasons]
    assert effects == pytest.approx(lost, abs=1e-4)


def test_no_block_left_unsaid_moved_the_decision_more(model, dataset):
    profile = invented_profile("prelude", 101)
    reasons = model.predict(profile).reasons
    unsaid = set(BLOCK_NAMES) - {reason.feature for reason in reasons}
    greatest = max(lead_lost(model, dataset, profile, name) for name in unsaid)
    assert greatest <= reasons[-1].effect + 1e-4


def test_the_figures_are_the_scores_own_and_the_classes_usual_ones(model, dataset):
    profile = invented_profile("chorale", 102)
    prediction = model.predict(profile)
    fellows = scores_of(dataset, prediction.label)
    for reason in prediction.reasons:
        if reason.feature in BLOCK_NAMES:
            value = share_of(profile, reason)
            usual = np.mean([share_of(fellow, reason) for fellow in fellows])
        else:
            at = MEASURE_NAMES.index(reason.feature)
            value, usual = measures(profile)[at], median(fellows, at)
        assert (reason.value, reason.usual) == pytest.approx((value, usual), rel=1e-3)
        assert all(label in reason.text for label in list(prediction.probabilities)[:2])


def test_a_reason_reads_as_a_sentence():
    reason = word_reason(FEATURE["p_max"], 93, 89, 0.5, "Romantic", rival=("Baroque", 84))
    assert reason.text == "Highest pitch: A6 here; F6 is usual for Romantic, C6 for Baroque."


def test_an_undefined_value_is_none():
    reason = word_reason(FEATURE["h_minor_triad"], math.nan, 0.25, 0.5, "Modern")
    assert reason.value is None
    assert reason.text == "Minor triads: none here; 25% is usual for Modern."

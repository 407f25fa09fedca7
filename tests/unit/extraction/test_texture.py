"""Slices and features of random notes: against plain loops, and under transposition."""

import tracemalloc
from collections import Counter
from itertools import combinations, pairwise, product

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scorestyle.extraction import (
    FEATURE_NAMES,
    FEATURES,
    extract_profile,
    named_features,
    registry,
    sketches,
)
from scorestyle.extraction.intervals import INTERVAL_NAMES
from scorestyle.extraction.patterns.chord_streams import SonorityStream
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views import keys
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import score_of
from tests.unit.extraction.worked.building import marked

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def random_notes(lowest=0, highest=127):
    pitch = st.integers(lowest, highest) | st.integers(60, 64)
    note = st.tuples(st.integers(0, 90), st.integers(0, 20), pitch, st.integers(0, 2))
    return st.lists(note, max_size=80)


def by_name(score):
    return dict(zip(FEATURE_NAMES, named_features(score).tolist(), strict=True))


@seeded
@given(random_notes())
def test_slices_hold_what_sounds_in_them(notes):
    score = score_of(notes)
    slices, pairs, hashes = Texture(score).slices, Counter(), set()
    for at, time in enumerate(slices.onset * 4 // score.ticks_per_quarter):
        held = sorted({pitch for onset, length, pitch, _ in notes if 0 <= time - onset < length})
        assert slices.size[at] == len(held)
        assert (slices.bass[at], slices.top[at]) == (min(held, default=0), max(held, default=0))
        assert slices.classes[at] == sum({1 << pitch % 12 for pitch in held})
        hashes.add((tuple(held), slices.pitch_hash[at]))
        pairs.update((upper - lower) % 12 or 12 for lower, upper in combinations(held, 2))
    assert len(hashes) == len(dict(hashes)) == len(set(slices.pitch_hash))
    features = by_name(score)
    for semitones, name in INTERVAL_NAMES.items():
        expected = pairs[semitones] / pairs.total() if pairs else np.nan
        assert features[f"h_{name}"] == pytest.approx(expected, nan_ok=True)


@seeded
@given(random_notes())
def test_a_sonority_has_the_pitches_that_sound_at_its_attack(notes):
    stream = SonorityStream(Texture(score_of([*notes, (0, 1, 60, 0)])))
    for at, time in enumerate(stream.onset):
        held = {pitch for onset, length, pitch, _ in notes if 0 <= time - onset < length}
        assert stream.member_pitch[stream.member_of == at].tolist() == sorted(
            held | {60} if time == 0 else held
        )


@pytest.mark.parametrize("attacks", [2, 5, 8, 17, 18, 27, 60])
def test_a_sketch_is_the_same_when_made_in_blocks(attacks, monkeypatch):
    pitches = np.random.default_rng(0).integers(40, 80, (attacks, 6))
    score = score_of([(at, 1, pitch) for at, chord in enumerate(pitches) for pitch in chord])
    whole = sketches.sketch_of(Texture(score))
    monkeypatch.setattr(sketches, "_ATTACKS_AT_ONCE", 10)
    assert sketches.sketch_of(Texture(score)).tolist() == whole.tolist()


@seeded
@given(random_notes(20, 107), st.integers(-20, 20))
def test_transposition_moves_only_the_absolute_pitches(notes, semitones):
    expected, moved = by_name(score_of(notes)), by_name(score_of(notes, semitones))
    for name in ("p_min", "p_max", "p_mean"):
        expected[name] += semitones
    # Equally common pitch classes are ranked from C, wherever the piece now lies.
    del expected["p_top_class_distance"], moved["p_top_class_distance"]
    assert moved == pytest.approx(expected, nan_ok=True)


@seeded
@given(random_notes())
def test_any_score_has_a_profile_with_values_in_range(notes):
    profile = extract_profile(score_of(notes))
    assert profile.note_count == sum(length > 0 for _, length, _, _ in notes)
    for feature, value in zip(FEATURES, profile.named, strict=True):
        assert np.isnan(value) or 0 <= value <= (1 if feature.kind == "share" else 1000)


@pytest.mark.parametrize("score", [score_of([]), kern_score("1r"), kern_score("8qc, 4r")])
def test_without_notes_only_counts_are_defined(score):
    assert extract_profile(score).note_count == 0
    for feature, value in zip(FEATURES, named_features(score), strict=True):
        if feature.kind == "share" and feature.name != "r_rests":
            assert np.isnan(value)
    assert by_name(score)["p_distinct_pitches"] == 0


def test_a_long_score_counts_intervals_in_every_block():
    fifths = [(onset, 1, pitch) for onset in range(4000) for pitch in (60, 67)]
    thirds = [(onset, 1, pitch) for onset in range(4000, 5000) for pitch in (60, 64)]
    assert by_name(score_of(fifths + thirds))["h_major_third"] == pytest.approx(1 / 5)


def test_hundreds_of_unisons_are_one_pitch():
    assert Texture(score_of([(0, 4, 60, voice) for voice in range(256)])).slices.size == [1]


def test_memory_does_not_multiply_held_notes_by_slices():
    pedals = [(0, 20_000, pitch, voice) for pitch in range(128) for voice in range(1, 30)]
    score = score_of(pedals + [(onset, 1, 60 + onset % 12) for onset in range(20_000)])
    tracemalloc.start()
    named_features(score)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 600 * len(score.notes)


@seeded
@given(random_notes())
@pytest.mark.filterwarnings("error")
def test_every_family_gives_sound_values_for_any_notes(notes):
    score = marked(
        score_of(notes),
        dynamics=[(0, 1, -2, False), (3, 5, 2, True)],
        articulations=[(1, 0, 0), (99, 7, 1)],
        slurs=[(2, 1, 3)],
        lyrics=[(1, 0, 0, "la", True), (99, 4, 1, "!", False)],
        metronomes=[(5, 60, True)],
    )
    families = registry.built_in_names()
    values = named_features(score, families)
    shares = values[[one.kind in ("share", "flag") for one in registry.features_of(families)]]
    assert not np.isinf(values).any()
    assert not ((shares < 0) | (shares > 1 + 1e-6)).any()


@pytest.mark.parametrize("window", [1, 2, 3, 7])
def test_the_best_path_is_the_best_of_all(window, monkeypatch):
    monkeypatch.setattr(keys, "_WINDOW", window)

    def total(path):
        return scores[range(6), path].sum() - sum(a != b for a, b in pairwise(path))

    for seed in range(10):
        scores = np.random.default_rng(seed).normal(size=(6, 3))
        best = max(map(total, product(range(3), repeat=6)))
        assert total(keys.best_path(scores, 1)) == pytest.approx(best)

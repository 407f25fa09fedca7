"""Every named feature beyond the 117, on tiny scores, against values worked out by definition."""

import math
from dataclasses import replace

import numpy as np
import pytest

from scorestyle.extraction import extract_profile, named_features, registry
from tests.unit.extraction.worked import performance, sonority, time, tonality, voice_leading
from tests.unit.extraction.worked.building import marked, voices

CASES = [
    case
    for module in (tonality, sonority, voice_leading, time, performance)
    for case in module.CASES
]
FAMILIES = registry.built_in_names()
FEATURES = registry.features_of(FAMILIES)
FAMILY_OF = {feature.name: feature.family for feature in FEATURES}
#: test_named_values.py and test_traits.py work out every value of these.
WORKED_ELSEWHERE = (*registry.THESIS_FAMILIES, "traits")


def measured(score, families=FAMILIES):
    names = [feature.name for feature in registry.features_of(families)]
    return dict(zip(names, named_features(score, families).tolist(), strict=True))


@pytest.mark.parametrize(("score", "expected"), CASES, ids=[next(iter(e)) for _, e in CASES])
def test_a_worked_example(score, expected):
    values = measured(score, sorted({FAMILY_OF[name] for name in expected}))
    assert {name: values[name] for name in expected} == pytest.approx(expected, nan_ok=True)


def test_every_feature_has_a_worked_value_other_than_zero():
    worked = {name for _, values in CASES for name, value in values.items() if abs(value) > 0}
    wanted = {name for name, family in FAMILY_OF.items() if family not in WORKED_ELSEWHERE}
    # It is a fitted probability, which the next test covers.
    assert wanted - worked == {"k_probability"}


def test_the_key_is_likelier_after_a_cadence_than_in_a_whole_tone_scale():
    clear, vague = (
        measured(voices(notes), ["key"])["k_probability"]
        for notes in (tonality.C, range(60, 73, 2))
    )
    assert 1 / 24 < vague < 0.6 < 0.9 < clear <= 1


def test_each_feature_is_defined_once_and_in_words():
    assert len(FEATURES) >= 500
    for field in ("name", "phrase", "description"):
        words = [getattr(feature, field) for feature in FEATURES]
        assert sorted({word for word in words if words.count(word) > 1}) == []
    assert all(feature.unit and feature.description.endswith(".") for feature in FEATURES)


def test_a_score_without_notes_has_no_share_but_of_rests():
    one = marked(voices("c r"))
    values = measured(replace(one, notes=one.notes[:0], written_onsets=one.written_onsets[:0]))
    shares = {f.name for f in FEATURES if f.kind == "share" and not math.isnan(values[f.name])}
    assert shares == {"r_rests"}
    assert math.isnan(values["k_tonic"])


def test_a_transposition_moves_the_tonic_and_nothing_relative():
    chords = tonality.C * 3 + tonality.in_key(8, times=6) + tonality.C * 3
    families = ["degrees", "progressions", "chords", "cadences", "counterpoint", "successions"]
    low, high = (voices([[note + up for note in chord] for chord in chords]) for up in (0, 5))
    np.testing.assert_allclose(named_features(low, families), named_features(high, families))
    assert measured(high, ["key"])["k_tonic"] == 5


def test_neither_the_stated_key_nor_the_signature_sways_the_key_or_chromaticism():
    plain, stated = (
        measured(voices(f"{start} d f# a g e c# d g# a d"), ["key"])
        for start in ("*", "*k[b-e-] *g:")
    )
    assert {
        name for name in plain if not np.allclose(plain[name], stated[name], equal_nan=True)
    } == {"k_signature"}


def test_a_huge_score_keeps_its_117_values_its_length_and_its_ending(monkeypatch):
    bar = "C+e+g F+a+cc G+b+dd 8C+8e+8g 8r = "
    score = marked(voices(bar * 99 + "1D+1f+1a"))
    whole = measured(score)
    for name, value in {"HUGE_NOTES": 999, "_PASSAGE_NOTES": 60, "_SLICES_AT_ONCE": 70}.items():
        monkeypatch.setattr(f"scorestyle.extraction.texture.{name}", value)
    huge = measured(score)
    exact = [name for name, family in FAMILY_OF.items() if family in registry.THESIS_FAMILIES]
    exact += ["met_bars", "dur_total", "k_tonic", "k_final", "ins_parts"]
    assert {n: huge[n] for n in exact} == pytest.approx({n: whole[n] for n in exact}, nan_ok=True)
    assert huge["prog_v"] != whole["prog_v"]
    assert huge["prog_v"] == pytest.approx(whole["prog_v"], abs=0.01)
    assert extract_profile(score, ["key"]).note_count == len(score.notes)

import numpy as np
import pytest

from scorestyle.extraction.groups.tokens import class_counts, extract_tokens
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.tonality import Key
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import invented_notes, score_of

CADENCE_IN_D = "*M2/4, =1, 4D 4d 4f#, 8A 8c#, 8a, =2, 2r, =3, 2D 2d 2f#"


def test_the_key_is_found_from_the_notes():
    assert Texture(kern_score(CADENCE_IN_D)).key == Key(2, minor=False)
    assert Texture(kern_score("2a, 4cc, 4ee, 4b, 4g#, 2a")).key == Key(9, minor=True)


def test_tokens_count_the_pitch_classes_that_start_together_with_the_tonic_as_c():
    tokens = extract_tokens(Texture(kern_score(CADENCE_IN_D)))
    counts = class_counts(tokens["vocabulary"][tokens["sequence"]])
    classes = [np.arange(12).repeat(row).tolist() for row in counts]
    assert classes == [[0, 0, 4], [7, 11], [7], [0, 0, 4]]


def test_a_bar_is_its_duration_per_pitch_at_unit_length():
    tokens = extract_tokens(Texture(kern_score(CADENCE_IN_D)))
    assert tokens["bar_number"].tolist() == [1, 3]
    assert tokens["bar_size"].tolist() == [6, 3]
    assert tokens["bar_pitch"].tolist() == [48, 55, 59, 60, 64, 67, 48, 60, 64]
    expected = [*np.array([2, 1, 1, 2, 2, 1]) / 15**0.5, *[3**-0.5] * 3]
    assert tokens["bar_weight"].tolist() == pytest.approx(expected, abs=1e-3)


def test_a_transposed_score_has_the_same_tokens():
    notes = invented_notes("chorale", 0)
    first, second = (extract_tokens(Texture(score_of(notes, shift))) for shift in (0, 7))
    assert np.array_equal(first["vocabulary"], second["vocabulary"])
    assert np.array_equal(first["sequence"], second["sequence"])


def test_a_huge_chord_does_not_spill_into_the_next_pitch_class():
    tokens = extract_tokens(Texture(score_of([(0, 4, 60, voice) for voice in range(40)])))
    assert class_counts(tokens["vocabulary"]).tolist() == [[31] + [0] * 11]

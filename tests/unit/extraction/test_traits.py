"""The family ``traits``, on tiny scores whose values follow from the definitions."""

import math

import numpy as np
import pytest

from scorestyle.extraction import named_features
from scorestyle.extraction.patterns.places import find_trait
from scorestyle.extraction.patterns.style import STYLE
from scorestyle.extraction.registry import get_family
from scorestyle.extraction.texture import Texture
from tests.support.invented_kern import kern_score

NAMES = [name.removeprefix("s_") for name in get_family("traits").names]
DOMINANT = "4G 4B 4d 4f, 4c"
#: Twenty notes in which two pitches, and two values, take turns.
ROCKING = ", ".join(["4c, 8d"] * 10)
#: Six hundred attacks of one triad, then four hundred of another.
TWO_KEYS = "1c 1e 1g, " * 600 + ", ".join(["{0}"] * 400)

#: Records, trait, its value, and the pitches of its first place.
COUNTED = [
    ("4c, 4c#, 4d, 4e", "chromatic_runs", 1 / 4, [60, 61, 62]),
    ("4c, 4e, 4g, 4cc, 4b", "arpeggios", 2 / 5, [60, 64, 67]),
    ("4c, 4dd, 4d, 4e", "wide_top_leaps", 1 / 4, [60, 74]),
    ("8c, 8r, 4d, 4e", "detached_notes", 1 / 3, [60]),
    ("2C|4e, .|4f", "homophony", 1 / 2, [48, 64]),
    (DOMINANT, "single_notes", 1 / 2, [60]),
    ("4c 4f, 4d 4g", "parallel_fourths", 1 / 4, [60, 65, 62, 67]),
    ("4c 4a, 4d 4b, 4e 4cc", "parallel_sixths", 1 / 6, [60, 69, 62, 71]),
    ("4C|4c, 4D|4d", "parallel_octaves", 1 / 4, [48, 60, 50, 62]),
    ("4c 4e, 4f 4a", "parallel_thirds", 1 / 4, [60, 64, 65, 69]),
    ("4c 4b, 4c", "struck_semitones", 1 / 2, [60, 71]),
    (DOMINANT, "struck_whole_tones", 1 / 2, [55, 59, 62, 65]),
    (DOMINANT, "struck_minor_thirds", 1 / 2, [55, 59, 62, 65]),
    (DOMINANT, "struck_tritones", 1 / 2, [55, 59, 62, 65]),
    ("4E|2c, 2D|., .|4B", "suspensions", 1 / 4, [60, 59]),
    ("2.C|4c, .|4d, .|4e", "passing_notes", 1 / 4, [60, 62, 64]),
    ("4C|4e, 4BB|4g", "contrary_motion", 1 / 2, [48, 64, 47, 67]),
]
MEASURED = [
    *((ROCKING, f"texture_variety_{length}", 0) for length in (4, 8)),
    *((ROCKING, f"rhythm_variety_{length}", 1 / (20 - length)) for length in (2, 4)),
    *((ROCKING, f"bass_note_variety_{length}", 1 / (20 - length)) for length in (4, 8)),
    # The entry makes a third kind of run.
    *((ROCKING, f"{x}_move_variety_{n}", 2 / (20 - n)) for x in ("bass", "top") for n in (2, 4)),
    (TWO_KEYS.format("4d 4f# 4a"), "key_of_supertonic", 0.4),
    (TWO_KEYS.format("4e- 4g 4b-"), "key_of_flat_mediant", 0.4),
    (TWO_KEYS.format("4f 4a 4cc"), "key_of_subdominant", 0.4),
    (TWO_KEYS.format("4f# 4a# 4cc#"), "key_of_tritone", 0.4),
    (TWO_KEYS.format("4g 4b 4dd"), "key_of_dominant", 0.4),
    (TWO_KEYS.format("4a 4cc# 4ee"), "key_of_submediant", 0.4),
    ("4c 4e- 4g", "minor_keys", 1),
    ("4c 4g", "local_diatonicism", math.cos(math.pi / 12)),
    ("4c, 4f#", "overall_diatonicism", 0),
    ("4c 4d", "pitch_class_clustering", math.cos(math.pi / 6)),
    ("4c 4e, " * 8 + ", ".join(["4c 4d"] * 8), "triadic_contrast", 1 / 2),
    ("4c 4e- 4f# 4a", "octatonic_colour", 1),
    ("4C, 4cc", "compass", 24 / 127),
    ("4c|4c, 4c|4e", "unisons", 1 / 4),
]  # fmt: skip


def traits(records):
    return dict(zip(NAMES, named_features(kern_score(records), ["traits"]), strict=True))


@pytest.mark.parametrize("row", COUNTED + MEASURED, ids=lambda row: row[1])
def test_a_trait_is_measured(row):
    records, name, value = row[:3]
    tolerance = 0.02 if name.startswith("key_of") else 1e-6  # a key changes over some attacks
    assert traits(records)[name] == pytest.approx(value, abs=tolerance)


@pytest.mark.parametrize("row", COUNTED, ids=lambda row: row[1])
def test_the_places_hold_the_trait(row):
    score, trait = kern_score(row[0]), STYLE.traits[NAMES.index(row[1])]
    first = find_trait(STYLE, trait, Texture(score), 1).notes[0]
    assert score.notes["midi"][np.unique(first)].tolist() == row[3]


def test_every_trait_is_worked_out():
    assert sorted(row[1] for row in COUNTED + MEASURED) == sorted(NAMES)
    assert {row[1] for row in COUNTED} == {trait.name for trait in STYLE.traits if trait.find}


def test_without_notes_none_is_defined():
    assert all(map(math.isnan, traits("4r, 8qc").values()))

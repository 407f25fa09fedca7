"""Patterns on tiny scores whose counts and places follow from the definitions."""

from dataclasses import replace

import numpy as np
import pytest

from scorestyle.extraction.patterns import standard_form
from scorestyle.extraction.patterns.blocks import CODE_BITS
from scorestyle.extraction.patterns.first_version import FIRST_VERSION
from scorestyle.extraction.patterns.places import find_pattern
from scorestyle.extraction.patterns.style import STYLE, pattern_counts
from scorestyle.extraction.texture import Texture
from tests.support.invented_kern import kern_score
from tests.support.invented_styles import STYLES, invented_notes, score_of, style_profile

CADENCE = "*M4/4|*M4/4, =1|=1, 4C|4e 4g, 4F|4f 4a, 4G|4d 4f 4b, 4C|4e 4g 4cc"
each_catalogue = pytest.mark.parametrize("catalogue", [STYLE, FIRST_VERSION])


def counted(score, block):
    return {one.pattern: one for one in pattern_counts(style_profile(score)) if one.block == block}


@each_catalogue
def test_every_key_fits_its_bits_and_names_are_distinct(catalogue):
    assert len(catalogue.blocks) <= 1 << 32 - CODE_BITS
    assert all(block.alphabet**block.length <= 1 << CODE_BITS for block in catalogue.blocks)
    names = [item.name for item in (*catalogue.blocks, *catalogue.traits)]
    assert len(set(names)) == len(names)


@each_catalogue
def test_every_value_of_every_facet_has_words(catalogue):
    for facet in {f for block in catalogue.blocks for f in block.facets if f.size < 2_000}:
        # Every sonority has a note, so codes 0 and 1 of a weave cannot occur.
        codes = range(2 if facet.name == "weave" else 0, facet.size)
        assert len({facet.words(code) for code in codes}) > 0.9 * len(codes), facet.name


#: Records, block, pattern, and the pitches of each place.
QUOTED = [
    ("4c, 8qd, 4d, 4e, 4f, 4g", "shapes", "up a step, then up a step, then up a step",
     [[60, 62, 64, 65], [62, 64, 65, 67]]),
    ("4c, 4e, 4B, 4B", "figures", "up a major third, then down a fourth, then a repeated note",
     [[60, 64, 59, 59]]),
    ("8.c, 16d, 4e", "rhythms", "a dotted eighth, then a 16th", [[60, 62]]),
    ("1.c, 2d, 0e", "rhythms", "a dotted whole note, then a half note", [[60, 62]]),
    ("4c, 4d, 8e, 8f", "gestures",
     "up a step in even values, then up a step to a note half as long", [[60, 62, 64]]),
    ("4C|4e, 4BB|4g", "against_bass",
     "up a third to a minor sixth above the bass (while the bass goes down a step)",
     [[48, 64, 47, 67]]),
    ("2C|4e, .|4f", "counterpoint", "up a step to a fourth above another part (which is held)",
     [[48, 64, 65]]),
    ("1C|4g, .|4a, .|8g, .|8f, .|4e", "top_shapes",
     "up a step, then down a step, then down a step, then down a step", [[67, 69, 67, 65, 64]]),
    ("4c, 4g, 8f", "top_motifs", "up a fifth to a quarter, then down a step to an eighth",
     [[60, 67, 65]]),
    (CADENCE, "bass_shapes", "up a fourth, then up a step, then down a fifth", [[48, 53, 55, 48]]),
    ("2C|4e, .|4f", "voicings", "two notes an octave and a fourth apart", [[48, 65]]),
    (CADENCE, "successions", "dominant seventh, then major triad",
     [[55, 62, 65, 71, 48, 64, 67, 72]]),
    ("4C|4e, 4D|2f, 4E|.", "outer_motion",
     "the bass goes up a step and the top part goes up a step, "
     "then the bass goes up a step and the top part is held", [[48, 64, 50, 65, 52]]),
]  # fmt: skip


@pytest.mark.parametrize(("records", "block", "pattern", "places"), QUOTED)
def test_the_places_hold_the_pattern(records, block, pattern, places):
    score = kern_score(records)
    count = counted(score, block)[pattern]
    found = find_pattern(STYLE, count.key, Texture(score), 10)
    assert count.occurrences == found.total == len(places)
    assert [score.notes["midi"][np.unique(rows)].tolist() for rows in found.notes] == places


def test_every_block_that_reasons_quote_is_tested():
    assert {row[1] for row in QUOTED} == {block.name for block in STYLE.blocks if block.quoted}


@pytest.mark.parametrize(
    ("records", "block", "pattern", "count"),
    [
        (CADENCE, "home_chords", "degrees 1–3–5 in major", 2),
        ("2C|4e, .|4f", "texture", "2 notes struck, then held–struck (bass first)", 1),
        ("4c|4c", "voicings", "a single note", 1),
        ("16E, 16G, 16c, 16G", "harmonic_fields", "major triad over its third", 1),
        ("4c|4e, 4f|4a", "timed_intervals",
         "a quarter to a major third above another part (which is struck)", 2),
    ],
)  # fmt: skip
def test_a_pattern_is_counted(records, block, pattern, count):
    assert counted(kern_score(records), block)[pattern].occurrences == count


def test_parts_that_move_together_do_not_cross():
    moves = counted(kern_score("4c|4e, 4f|4a"), "counterpoint")
    assert "up a fourth to a major third below another part (which goes up a fourth)" in moves


def test_the_bass_is_not_counted_against_itself():
    patterns = counted(kern_score("4C|4e, 4D|4f, 4E|4g"), "against_bass")
    assert not any("octave" in pattern for pattern in patterns)


def test_without_notes_nothing_is_counted():
    assert pattern_counts(style_profile(kern_score("4r, 8qc"))) == []


def other_editions(score):
    yield replace(score, ticks_per_quarter=2 * score.ticks_per_quarter)
    notes = score.notes.copy()
    notes["voice"], notes["staff"] = notes["midi"] % 2, notes["midi"] < 60
    notes["spelling"], notes["ornament"], notes["bar"] = 6, True, 0
    notes["midi"] -= 7
    for column in ("onset_ticks", "duration_ticks"):
        notes[column] *= 480
    notes["onset_ticks"] += 120
    finer = 120 * score.ticks_per_quarter
    yield replace(score, notes=notes, bars=score.bars[:1], ticks_per_quarter=finer)


@pytest.mark.parametrize("style", STYLES)
def test_every_edition_gives_the_same_arrays(style):
    score = score_of(invented_notes(style, 2))
    arrays = style_profile(score).arrays["style"]
    for edition, doubled in zip(other_editions(score), (-1, 2), strict=True):
        other = style_profile(edition).arrays["style"]
        assert other["doublings"] == arrays["doublings"] + doubled
        for name in arrays.keys() - {"doublings"}:
            np.testing.assert_allclose(other[name], arrays[name], atol=1e-6, err_msg=name)


def test_only_the_beginning_of_a_vast_score_is_counted(monkeypatch):
    monkeypatch.setattr(standard_form, "MAX_NOTES", 50)
    shapes = counted(score_of(invented_notes("invention", 1)), "shapes")
    assert sum(one.occurrences for one in shapes.values()) == 50

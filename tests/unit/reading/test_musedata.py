from contextlib import suppress

import pytest
from hypothesis import given, settings

from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from scorestyle.score.marks import Articulation
from tests.support.random_scores import damaged, sounding_notes


def musedata_part(name, *records):
    head = [
        "",
        "",
        "",
        "01/01/00",
        "WK#:1  MV#:2",
        "",
        "Duo",
        "Adagio",
        name,
        "",
        "Group memberships:",
    ]
    return "\n".join([*head, *records, "/END", ""]).encode()


MUSEDATA = musedata_part(
    "Clarinet",
    "$  K:2   Q:2   T:2/4   X:-6",
    "gE5    6",
    "D5     2",
    "F##5   2-",
    "measure 2",
    "$  Q:1",
    "F##5   1",
    "rest   1",
) + musedata_part(
    "Viola",
    "$  K:0   Q:2   T:2/4",
    "C4     4",
    " E4    4",
    "back   4",
    "irest  2",
    "G3     2",
    "measure 2",
    "C4     4",
)


def test_parts_voices_chords_and_changes():
    score = read_score(MUSEDATA, "score.md")
    assert sounding_notes(score) == [
        (0, 1, 72),
        (0, 2, 60),
        (0, 2, 64),
        (1, 1, 55),
        (1, 2, 77),
        (2, 2, 60),
    ]
    assert (score.notes["grace"].sum(), len(score.rests)) == (1, 1)
    assert score.keys["fifths"].tolist() == [0, 0]
    assert score.header.instruments == ("Clarinet", "Viola")
    assert (score.header.title, score.header.work_title) == ("Adagio", "Duo")


def test_reference_records_name_the_composer():
    header = read_score(b"@@@COM: Corelli, Arcangelo\n@@@OPS: 1\n@@@\n" + MUSEDATA, "a.msd").header
    assert (header.composer, header.catalogue) == ("Corelli, Arcangelo", "Op. 1")
    assert (header.title, header.instruments) == ("Adagio", ("Clarinet", "Viola"))


def test_ornaments_are_those_of_the_other_formats():
    notes = ["C5     1".ljust(31) + sign for sign in "trkw~MjTvc."]
    score = read_score(musedata_part("Violin", "$  Q:1", *notes), "a.msd")
    assert score.notes["ornament"].tolist() == [True] * 8 + [False] * 3


def test_stage_one():
    head = "Canon\n1     1\nA\nB\n\n1 1\n2 -1 4 4\n2 4 0 0 31\n"
    music = "measure 1\nrest  2\nBf4   2-\nmeasure 2\nBf4   4\nEND\n"
    score = read_score((head + music).encode(), "score.musedata")
    assert sounding_notes(score) == [(1, 3, 70)]
    assert (score.meters.tolist(), score.keys.tolist()) == ([(0, 2, 4)], [(0, 0, -1)])


def test_a_part_without_its_end_is_refused():
    with pytest.raises(ScoreError, match="cut short"):
        read_score(MUSEDATA[:-6], "score.md")


def test_marks():
    part = musedata_part(
        "Soprano",
        "$  K:0   Q:1   T:2/4   D:Andante",
        "*               E   0",
        "C5     1".ljust(31) + "(.p".ljust(12) + "Sum-|one",
        "D5     1".ljust(31) + ")F".ljust(12) + "mer",
        "*               F   12",
    )
    marks = read_score(part, "score.md", marks=True).marks
    assert marks.tempo_words.tolist() == [(0, "Andante")]
    assert marks.dynamics.tolist() == [(0, 0, -2, False)]
    assert marks.hairpins.tolist() == [(0, 0, 2, 1, False)]
    assert marks.articulations.tolist() == [(0, 0, Articulation.STACCATO)]
    assert (marks.slurs.tolist(), marks.fermatas.tolist()) == ([(0, 0, 1)], [(1, 0)])
    assert marks.lyrics[["verse", "text"]].tolist() == [(0, "Sum"), (1, "one"), (0, "mer")]


def test_a_fault_is_named_with_its_part():
    with pytest.raises(ScoreError, match="part 2: 'G3' has no duration"):
        read_score(MUSEDATA.replace(b"G3     2", b"G3"), "score.md")


@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(damaged(MUSEDATA))
def test_a_damaged_file_gives_a_score_or_our_own_error(data):
    with suppress(ScoreError):
        score = read_score(data, "score.md", marks=True)
        assert score.notes["onset_ticks"].max(initial=0) <= score.length_ticks

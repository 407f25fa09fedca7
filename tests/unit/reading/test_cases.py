import csv
from pathlib import Path

import numpy as np
import pytest

from scorestyle.reading import read_score
from tests.support.random_scores import sounding_notes

CASES = Path(__file__).parents[2] / "cases"
NAMES = [row["file"] for row in csv.DictReader((CASES / "INDEX.csv").read_text().splitlines())]


@pytest.mark.parametrize("name", NAMES)
def test_case_gives_exactly_its_expected_notes(name):
    path = CASES / name
    expected = np.loadtxt(path.with_suffix(".expected.csv"), delimiter=",", skiprows=1, ndmin=2)
    notes = sounding_notes(read_score(path.read_bytes(), name))
    rounded = [[round(float(value), 6) for value in note] for note in notes]
    assert sorted(rounded) == sorted(expected.tolist())


def other(name):
    return read_score((CASES / "other" / name).read_bytes(), name)


def test_a_track_that_changes_program_is_one_part():
    score = other("midi_program_change.mid")
    assert (set(score.notes["part"]), score.header.instruments) == ({0}, ("violin",))


def test_a_track_s_name_may_be_in_latin_1():
    assert other("midi_latin1_name.mid").header.instruments == ("Flöte",)


def test_an_arranger_may_come_before_the_composer():
    assert other("abc_arranger_first.abc").header.composer == "G. F. Händel"


def test_the_parts_of_a_title_stay_apart():
    assert other("mei_title_part.mei").header.title == "Small study: for two hands"

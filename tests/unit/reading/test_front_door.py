import re
import subprocess
import sys
from pathlib import Path

import pytest

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading import (
    advice_for,
    is_score_name,
    looks_like_score,
    read_score,
    split_scores,
    suffix_for,
)
from scorestyle.score.limits import MAX_NOTES, MAX_SCORE_BYTES
from tests.support.random_scores import sounding_notes

SEGMENTS = (
    "!!!!SEGMENT: one.krn\n!!!OTL: Één\n**kern\n4c\n*-\n"
    "!!!!SEGMENT: one.krn\n**kern\n4d\n*-\n"
    "!!!!SEGMENT:\n**kern\n4e\n*-\n"
)
TUNE_BOOK = "C:Anon\nL:1/4\n\nX:7\nT:One\nK:C\nC|\n\nX:8\nL:1/2\nK:C\nD|\n"


@pytest.mark.parametrize(
    ("name", "expected"),
    [("a.krn", True), ("b/A.MXL", True), ("a.krn.txt", False), ("krn", False), ("a.mid/b", False)],
)
def test_score_names(name, expected):
    assert is_score_name(name) is expected


@pytest.mark.parametrize(
    ("name", "data", "expected"),
    [
        ("README.md", b"# Scores\n\n$ make\nmeasure twice\n", False),
        ("01.md", b"\n\nViolin\n$  K:0   Q:2   T:2/4\nC4     4\n", True),
        ("pom.xml", b'<?xml version="1.0"?><!-- <score-partwise> --><project/>', False),
        ("a.xml", b'<!DOCTYPE score-partwise PUBLIC "a" "b"><score-partwise><pa', True),
        ("a.xml", "<score-timewise/>".encode("utf-16"), True),
        ("a.xml", b'<?xml version="1.0"?><score-pa', True),
        ("a.xml", b"", True),
        ("a.krn", b"not kern", True),
    ],
)
def test_clutter_is_told_from_damaged_scores(name, data, expected):
    assert looks_like_score(name, data) is expected


@pytest.mark.parametrize(
    ("encoding", "line_end"),
    [("utf-8", "\n"), ("utf-8", "\r"), ("utf-16", "\r\n"), ("cp1252", "\r\n"), ("mac-roman", "\r")],
)
def test_segments_are_split_under_distinct_names(encoding, line_end):
    pieces = split_scores("all.krn", SEGMENTS.replace("\n", line_end).encode(encoding))
    assert [name for name, _ in pieces][:2] == ["one-Één.krn", "one.krn"]
    assert re.fullmatch(r"[0-9a-f]{8}\.krn", pieces[2][0])
    scores = [read_score(data, name) for name, data in pieces]
    assert [score.notes["midi"].tolist() for score in scores] == [[60], [62], [64]]
    assert [score.header.title for score in scores] == ["Één", "", ""]


def test_a_single_segment_stays_as_it_is():
    data = b"!!!!SEGMENT: other.krn\n**kern\t**kern\n4c\t4e\n*-\t*-\n"
    assert split_scores("a.krn", data) == [("a.krn", data)]


def test_tunes_are_split_and_keep_the_book_s_header():
    pieces = split_scores("book.abc", TUNE_BOOK.encode())
    scores = {name: read_score(data, name) for name, data in pieces}
    assert {name: sounding_notes(score) for name, score in scores.items()} == {
        "7.abc": [(0, 1, 60)],
        "8.abc": [(0, 2, 62)],
    }
    assert scores["8.abc"].header.composer == "Anon"


@pytest.mark.parametrize(
    ("name", "text", "count"), [("a.krn", SEGMENTS, 3), ("a.abc", TUNE_BOOK, 2)]
)
def test_an_unsplit_file_loses_no_score(name, text, count):
    assert len(set(read_score(text.encode(), name).notes["onset_ticks"])) == count


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.pdf", b"%PDF", "not a score file"),
        ("a.krn", b" \n", "the file is empty"),
    ],
)
def test_refusals(name, data, message):
    with pytest.raises(ScoreError, match=message):
        read_score(data, name)


@pytest.mark.parametrize(
    ("name", "data", "advice"),
    [
        ("sonata.PDF", b"", "optical music recognition"),
        ("sonata.krn", b"%PDF-1.7", "it is a PDF"),
        ("page", b"\x89PNG\r\n", "scan"),
        ("page.tiff", b"", "scan"),
        ("a.sib", b"", "Sibelius: open it there and export it as MusicXML"),
        ("a.musx", b"PK", "Finale"),
        ("a.capx", b"PK", "Capella"),
        ("a.mid", b"RIFF\0\0\0\0WAVEfmt ", "recording"),
        ("k80.krn.txt", b"", "goes on after .krn"),
        ("k80.txt", b"**kern\n4c\n*-", "end in .krn"),
    ],
)
def test_a_file_that_is_no_score_gets_advice_that_fits(name, data, advice):
    assert advice in advice_for(name, data)
    with pytest.raises(ScoreError, match=advice):
        read_score(data, name)


@pytest.mark.parametrize("name", ["notes.txt", "README.md.bak", "a.krn"])
def test_other_files_get_no_advice(name):
    assert advice_for(name, b"Some words") is None


def test_a_score_under_another_format_s_suffix_is_told_its_own():
    with pytest.raises(ScoreError, match=r"not a MIDI file.*end in \.krn"):
        read_score(b"**kern\n4c\n*-\n", "a.mid")


def test_the_content_tells_the_format_of_every_case():
    cases = Path(__file__).parents[2] / "cases"
    for path in (path for path in cases.iterdir() if is_score_name(path.name)):
        data = path.read_bytes()
        assert suffix_for(data) == path.suffix.replace(".xml", ".musicxml")
        assert read_score(data).format == read_score(data, path.name).format


def test_a_tune_s_name_does_not_depend_on_its_place():
    tunes = ["X:1\nT:Air\nK:C\nC|\n", "X:1\nT:Air\nK:C\nD|\n", "X:1\nT:Jig\nK:C\nE|\n"]
    forwards, backwards = (
        split_scores("a.abc", "".join(each).encode()) for each in (tunes, tunes[::-1])
    )
    assert forwards == backwards[::-1]
    assert len(dict(forwards)) == 3


def test_limits():
    with pytest.raises(LimitError, match="MiB"):
        read_score(bytes(MAX_SCORE_BYTES + 1), "a.krn")
    with pytest.raises(LimitError, match="2,000,000 notes"):
        read_score(b"**kern\n" + b"4c\n" * (MAX_NOTES + 1) + b"*-\n", "a.krn")


def test_reading_kern_loads_no_other_reader():
    code = (
        "import sys; from scorestyle.reading import read_score;"
        "read_score(b'**kern\\n4c\\n*-', 'a.krn');"
        "print({'music21', 'lxml', 'pygixml', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

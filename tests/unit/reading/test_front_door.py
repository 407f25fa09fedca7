import subprocess
import sys

import pytest

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading import is_score_name, looks_like_score, read_score, split_scores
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
    assert [name for name, _ in pieces] == ["one.krn", "one-2.krn", "3.krn"]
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


def test_limits():
    with pytest.raises(LimitError, match="MiB"):
        read_score(bytes(MAX_SCORE_BYTES + 1), "a.krn")
    with pytest.raises(LimitError, match="2,000,000 notes"):
        read_score(b"**kern\n" + b"4c\n" * (MAX_NOTES + 1) + b"*-\n", "a.krn")


def test_reading_kern_loads_no_other_reader():
    code = (
        "import sys; from scorestyle.reading import read_score;"
        "read_score(b'**kern\\n4c\\n*-', 'a.krn');"
        "print({'music21', 'symusic', 'lxml', 'pygixml', 'scipy'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

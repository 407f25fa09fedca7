from pathlib import Path

import pytest
from music21 import converter, dynamics, harmony, note, spanner, stream, tempo

from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from scorestyle.reading.streams import score_from_stream
from tests.support.random_scores import random_piece, sounding_notes
from tests.support.xml_writers import write_musicxml

CASES = Path(__file__).parents[2] / "cases"


def parsed(data):
    return converter.parseData(data.decode(), format="musicxml")


@pytest.mark.parametrize("seed", range(3))
def test_a_random_piece_keeps_its_notes(seed):
    piece = random_piece(seed)
    assert (
        sounding_notes(score_from_stream(parsed(write_musicxml(piece)))) == piece.sounding_notes()
    )


@pytest.mark.parametrize("case", ["transpose", "multi_staff", "pickup", "grace"])
def test_a_stream_gives_what_its_file_does(case):
    data = (CASES / f"xml_{case}.musicxml").read_bytes()
    ours, theirs = read_score(data), score_from_stream(parsed(data))
    assert sounding_notes(theirs) == sounding_notes(ours)
    columns = ["spelling", "part", "grace", "bar"]
    assert theirs.notes[columns].tolist() == ours.notes[columns].tolist()
    assert theirs.bars["number"].tolist() == ours.bars["number"].tolist()
    assert theirs.keys["fifths"].tolist() == ours.keys["fifths"].tolist()


def test_a_plain_stream_with_marks():
    notes = [note.Note("C4", quarterLength=4, lyric="la"), note.Note("E-4")]
    plain = stream.Stream()
    plain.append([harmony.ChordSymbol("C"), dynamics.Dynamic("p"), tempo.MetronomeMark(number=60)])
    plain.append([*notes, spanner.Slur(notes)])
    score = score_from_stream(plain, marks=True)
    assert score.notes[["midi", "bar"]].tolist() == [(60, 0), (63, 1)]
    marks = score.marks
    assert (marks.dynamics["level"].tolist(), marks.lyrics["text"].tolist()) == ([-2], ["la"])
    assert (marks.slurs.tolist(), marks.metronomes.tolist()) == ([(0, 0, 4)], [(0, 60, True)])


@pytest.mark.parametrize(
    ("given", "message"),
    [(stream.Stream(), "no notes"), (stream.Opus([stream.Score(), stream.Score()]), "2 scores")],
)
def test_refusals(given, message):
    with pytest.raises(ScoreError, match=message):
        score_from_stream(given)

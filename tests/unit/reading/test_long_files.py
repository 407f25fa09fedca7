"""Long XML files are parsed in pieces, and their rows packed; neither may change the score."""

from functools import partial

import pytest

from scorestyle.errors import ScoreError
from scorestyle.reading import read_score, strands, xml_document
from tests.support.random_scores import random_piece
from tests.support.xml_writers import (
    musescore,
    musicxml,
    tag,
    tags,
    write_musescore,
    write_musicxml,
)

PIECE = random_piece(1, bars=12)


def note(step, duration=4):
    return tags(note=tags(pitch=tags(step=step, octave=4), duration=duration))


def meter(beats):
    return tags(attributes=tags(time=tags(beats=beats, beat_type=4)))


def measure(content, more=""):
    return tag("Measure", more + tags(voice=content))


def whole(pitch):
    return tags(Chord=tags(durationType="whole", Note=tags(pitch=pitch)))


SCALE = [note(step) for step in "CDEFGABC"]
REPEAT = tags(attributes=tags(measure_style=tag("measure-repeat", 7, type="start")))
BARS = "".join(measure(whole(pitch)) for pitch in range(60, 68))
SIGN = tags(MeasureRepeat=tags(durationType="measure"))
FILES = {
    "partwise.xml": partial(write_musicxml, PIECE),
    "timewise.xml": partial(write_musicxml, PIECE, timewise=True),
    "comment.xml": lambda: musicxml(
        [*SCALE, f"<!-- </measure><measure>{note('A')} -->{note('C')}"]
    ),
    "far repeat.xml": partial(musicxml, [*SCALE, REPEAT, ""]),
    "stretched.xml": partial(
        musicxml, [meter(4) + SCALE[0], *SCALE], [meter(6) + note("C", 6), *[note("D", 6)] * 8]
    ),
    "late tuplet.xml": partial(
        musicxml, [*SCALE, tags(attributes=tags(divisions=11)) + note("C", 1)]
    ),
    "version2.mscx": partial(write_musescore, PIECE, version="2.06"),
    "version3.mscx": partial(write_musescore, PIECE),
    "excerpt.mscx": lambda: musescore(BARS).replace(
        b"</Score>", tags(Score=tags(Staff=BARS)).encode() + b"</Score>"
    ),
    "repeat.mscx": partial(
        musescore, BARS + "".join(measure(SIGN, tags(measureRepeatCount=n)) for n in (1, 2))
    ),
    "late meter.mscx": partial(
        musescore, measure(whole(60) + tags(TimeSig=tags(sigN=5, sigD=4))) + BARS
    ),
}


@pytest.fixture
def in_smallest_pieces(monkeypatch):
    def shrink():
        monkeypatch.setattr(xml_document, "PIECE_BYTES", 1)
        monkeypatch.setattr(strands, "_MAX_LISTED", 0)

    return shrink


@pytest.mark.parametrize("name", FILES)
def test_a_score_in_pieces_is_the_same_as_in_one(name, in_smallest_pieces):
    data = FILES[name]()
    at_once = read_score(data, name)
    in_smallest_pieces()
    in_pieces = read_score(data, name)
    assert len(at_once.notes) >= 8
    for table in ("notes", "rests", "bars", "meters", "keys"):
        assert getattr(in_pieces, table).tolist() == getattr(at_once, table).tolist()


def test_damage_in_a_later_piece_is_found_at_its_line(in_smallest_pieces):
    in_smallest_pieces()
    with pytest.raises(ScoreError, match=r"closing tag .* \(line 9\)"):
        read_score(musicxml([*(bar + "\n" for bar in SCALE), "</note>", note("C")]), "a.xml")

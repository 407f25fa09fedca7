"""Random valid scores read back the same; damaged ones give a score or our own error."""

from collections import Counter, defaultdict
from contextlib import suppress
from functools import partial

import numpy as np
import pytest
from hypothesis import given, settings, strategies

from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from tests.support.abc_writer import write_abc
from tests.support.kern_writer import write_kern
from tests.support.mei_writer import write_mei
from tests.support.midi_writer import write_midi
from tests.support.random_scores import damaged, pieces, random_piece, sounding_notes

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)


def as_midi(piece):
    """Write a track for each voice, since one track cannot hold a pitch twice at once."""
    tracks = defaultdict(list)
    for staff, bars in enumerate(piece.staves):
        for voice in range(3):
            alone = type(piece)(piece.beats, 0, [[voices[voice : voice + 1] for voices in bars]])
            tracks[staff, voice] = alone.sounding_notes()
    return write_midi(tracks.values(), meters=[(0, piece.beats, 4)], fifths=piece.fifths)


NOTATIONS = {
    "piece.krn": write_kern,
    "piece.abc": write_abc,
    "attributes.mei": write_mei,
    "controls.mei": partial(write_mei, by_controls=True),
}


@pytest.mark.parametrize("name", NOTATIONS)
@seeded
@given(piece=pieces())
def test_notation_reads_back_the_same(name, piece):
    score = read_score(NOTATIONS[name](piece), name)
    assert sounding_notes(score) == piece.sounding_notes()
    assert score.meters.tolist() == [(0, piece.beats, 4)]
    assert set(score.keys["fifths"]) <= {piece.fifths}
    assert len(score.bars) == len(piece.staves[0])
    assert Counter(score.notes[["staff", "spelling", "grace"]].tolist()) == Counter(
        (staff, pitch.spelling, event.grace)
        for _, staff, _, event in piece.placed()
        for pitch in set(event.pitches) - event.tied_back
    )


@seeded
@given(pieces(graces=False).filter(lambda piece: piece.sounding_notes()))
def test_midi_reads_back_the_same(piece):
    score = read_score(as_midi(piece), "piece.mid")
    assert sounding_notes(score) == piece.sounding_notes()
    assert score.meters.tolist() == [(0, piece.beats, 4)]


def read_or_refuse(data, name):
    with suppress(ScoreError):
        score = read_score(data, name, marks=True)
        notes = score.notes
        assert np.all(np.diff(notes["onset_ticks"]) >= 0)
        assert np.all(notes["onset_ticks"] + notes["duration_ticks"] <= score.length_ticks)
        assert np.array_equal(notes["grace"], notes["duration_ticks"] == 0)


WRITERS = NOTATIONS | {"piece.mid": as_midi}


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(seed=strategies.integers(0, 9), data=strategies.data())
def test_a_damaged_file_gives_our_own_error(name, seed, data):
    read_or_refuse(data.draw(damaged(WRITERS[name](random_piece(seed)))), name)

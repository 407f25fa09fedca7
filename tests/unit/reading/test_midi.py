import random
from fractions import Fraction

import pytest

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading import read_score
from tests.support.midi_writer import write_midi
from tests.support.random_scores import sounding_notes

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)


def melody(pitches, values=(1,)):
    notes, onset = [], 0
    for index, midi in enumerate(pitches):
        notes.append((onset, values[index % len(values)], midi))
        onset += notes[-1][1]
    return notes


TUNE = melody([60, 62, 64, 65, 67, 69, 71] * 4, [1, HALF, HALF, THIRD, THIRD, THIRD, 2])


def read(*tracks, **options):
    return read_score(write_midi(tracks, **options), "score.mid")


@pytest.mark.parametrize("gate", [1, 0.998, 0.95, 0.9, 0.8])
@pytest.mark.parametrize("resolution", [96, 480, 1024])
def test_notes_released_early_keep_their_values(gate, resolution):
    played = [(onset, value * gate, midi) for onset, value, midi in TUNE]
    assert sounding_notes(read(played, resolution=resolution)) == TUNE


def test_uneven_playing_is_quantised():
    chance = random.Random(1)
    played = [
        (max(onset + chance.uniform(-0.03, 0.03), 0), value * chance.uniform(0.88, 1), midi)
        for onset, value, midi in TUNE
    ]
    assert sounding_notes(read(played)) == TUNE


def test_a_silence_is_a_rest_in_each_bar_that_it_touches():
    score = read([(0, 1, 60), (5, 1, 62)], meters=[(0, 3, 4)])
    assert score.rests[["onset_ticks", "duration_ticks"]].tolist() == [(1, 2), (3, 2)]


def test_two_lines_in_one_track_become_two_voices():
    score = read(melody([72, 74, 76, 77]) + melody([64, 65], [2]), programs=[40])
    assert dict(score.notes[["midi", "voice"]].tolist()) == {
        **dict.fromkeys([72, 74, 76, 77], 0),
        **dict.fromkeys([64, 65], 1),
    }


def test_a_chord_is_one_written_note():
    score = read([(0, 1, 60), (0, 1, 64), (0, 1, 67), (1, 1, 65)])
    assert score.written_onsets.tolist() == [0, 1]
    assert not score.notes["voice"].any()


def test_a_piano_in_one_track_gets_two_staves():
    table = read(melody([72, 74]) + melody([43, 48])).notes
    assert table[["staff", "part"]].tolist() == [(1, 0), (0, 0)] * 2


@pytest.mark.parametrize(("programs", "parts"), [([0, 0], [0, 0]), ([40, 0], [1, 0])])
def test_neighbouring_keyboard_tracks_are_one_part(programs, parts):
    assert read([(0, 1, 72)], [(0, 1, 48)], programs=programs).notes["part"].tolist() == parts


@pytest.mark.parametrize(("fifths", "spelling"), [(4, 8), (-3, -4)])
def test_the_key_decides_between_g_sharp_and_a_flat(fifths, spelling):
    assert read([(0, 1, 68)], fifths=fifths).notes["spelling"].tolist() == [spelling]


@pytest.mark.parametrize("given", [None, 0])
def test_a_missing_or_default_key_is_estimated(given):
    e_flat_major = melody([63, 65, 67, 68, 70, 72, 74, 75, 70, 67, 63])
    assert read(e_flat_major, fifths=given).keys["fifths"].tolist() == [-3]


def test_a_short_first_bar_is_a_pickup():
    score = read(melody([60] * 7), meters=[(0, 1, 4), (1, 3, 4)])
    assert score.bars.tolist() == [(0, 0), (1, 1), (4, 2)]
    assert score.meters.tolist() == [(0, 3, 4)]


def test_a_riff_wrapper_is_skipped():
    data = b"RIFF\0\0\0\0RMIDdata\0\0\0\0" + write_midi([TUNE])
    assert sounding_notes(read_score(data, "score.midi")) == TUNE


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"<html>", "not a MIDI file"),
        (write_midi([TUNE])[:-20], "damaged"),
        (write_midi([TUNE, TUNE]).rpartition(b"MTrk")[0], "damaged"),
        (write_midi([[]]), "no notes"),
    ],
)
def test_refusals(data, message):
    with pytest.raises(ScoreError, match=message):
        read_score(data, "score.mid")


def test_a_drum_part_has_no_notes():
    assert len(read_score(write_midi([TUNE], channel=9), "drums.mid").notes) == 0


def test_millions_of_empty_bars_are_refused():
    with pytest.raises(LimitError, match="bars"):
        read([(2**27, 1, 60)], resolution=1)


def smf(*tracks, kind=1, division=b"\0\2", marks=False, name="score.mid"):
    """Read tracks that are given in hexadecimal, at two ticks a quarter."""
    bodies = [bytes.fromhex(track + "00ff2f00") for track in tracks]
    chunks = b"".join(b"MTrk" + len(body).to_bytes(4) + body for body in bodies)
    header = b"MThd\0\0\0\6" + kind.to_bytes(2) + len(tracks).to_bytes(2) + division
    return read_score(header + chunks, name, marks=marks)


def meta(kind, text, delta=0):
    return bytes([delta, 255, kind, len(text)]).hex() + text.hex()


C_ON_1, D_ON_2, E_ON_10 = "00903c40 02803c00", "00913e40 02813e00", "00994040 02894000"


@pytest.mark.parametrize(
    ("track", "notes"),
    [
        ("00903c40 00ff0100 023c00 00f001f7 003e40 023e00", [(0, 1, 60), (1, 1, 62)]),
        ("00903cff 00e0ffff 00f8 02803cff", [(0, 1, 60)]),
        ("00903c40 04903c40 02803c00", [(0, 2, 60), (2, 1, 60)]),
        ("00903c40 02b07b00 00903e40 04803e00", [(0, 1, 60), (1, 2, 62)]),
        ("00803c00 00903c40 02903c40 00803c00 02803c00", [(0, 1, 60), (1, 1, 60)]),
    ],
)
def test_slips_that_players_forgive(track, notes):
    assert sounding_notes(smf(track)) == notes


@pytest.mark.parametrize("error", [-5, 3, 10**6])
def test_a_track_s_length_may_be_wrong(error):
    data = write_midi([TUNE])
    at = data.rindex(b"MTrk") + 4
    length = int.from_bytes(data[at : at + 4]) + error
    score = read_score(data[:at] + length.to_bytes(4) + data[at + 4 :], "score.mid")
    assert sounding_notes(score) == TUNE


@pytest.mark.parametrize(
    ("setup", "pitches"),
    [
        ("", [60, 62]),
        ("00f00a 41104212401215 0217f7", [60]),  # GS: channel 2 plays drums
        ("00f00a 41104212401015 001bf7", [60, 62, 64]),  # GS: channel 10 does not
        ("00f008 43104c08010702f7", [60]),  # XG's part mode
        ("00b1007f", [60]),  # XG's bank of kits
        ("00b10078", [60]),  # General MIDI 2's
        ("00f00a 4110421240007f 0041f7 00b1007f", [60, 62]),  # the same bank under GS
        ("00b0007f 00b1007f 00b90000", [60, 62]),
    ],
)
def test_drum_parts(setup, pitches):
    assert smf(setup, C_ON_1, D_ON_2, E_ON_10).notes["midi"].tolist() == pitches


def test_smpte_time_follows_the_tempo():
    slower = "00ff5103 0f4240"  # a quarter lasts a second, and no longer half of one
    score = smf(f"00903c40 32803c00 {slower} 00903e40 64803e00", division=bytes([256 - 25, 4]))
    assert sounding_notes(score) == [(0, 1, 60), (1, 1, 62)]


def test_the_tracks_of_type_2_are_one_part():
    score = smf(C_ON_1, C_ON_1, kind=2, name="song.rmi")
    assert score.notes[["onset_ticks", "part"]].tolist() == [(0, 0), (1, 0)]


def test_marks_of_a_karaoke_file():
    words = [(b"@TEvening", 0), (b"\\Sum", 2), (b"mer", 2), (b" day", 2)]
    score = smf(
        "00ff5103 0927c0" + meta(6, b"Adagio"),
        "".join(meta(1, text, delta) for text, delta in words),
        "00c000" + C_ON_1,
        "00c135 02913e40 02813e00" + D_ON_2 * 2,
        marks=True,
        name="song.KAR",
    )
    marks = score.marks
    assert marks.metronomes.tolist() == [(0, 100, False)]
    assert marks.tempo_words.tolist() == [(0, "Adagio")]
    assert marks.lyrics.tolist() == [
        (1, 1, 0, "Sum", False),
        (2, 1, 0, "mer", True),
        (3, 1, 0, "day", True),
    ]
    assert (score.header.title, marks.instruments) == ("Evening", ("piano", "voice"))

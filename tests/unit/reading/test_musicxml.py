"""MusicXML notes, timing and staves."""

from fractions import Fraction

import pytest

from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from tests.support.random_scores import sounding_notes
from tests.support.xml_writers import musicxml, tag, tags

TRIPLET = tags(time_modification=tags(actual_notes=3, normal_notes=2))
THIRD = Fraction(1, 3)


def attributes(divisions=1, meter="4/4", more=""):
    beats, unit = meter.split("/")
    return tag(
        "attributes", tags(divisions=divisions, time=tags(beats=beats, beat_type=unit)) + more
    )


def note(name, duration=1, more="", alter=None, **children):
    pitch = tags(pitch=tags(step=name[0], alter=alter, octave=name[1:]))
    return tag("note", pitch + tags(duration=duration, **children) + more)


def rest(duration, more="", **children):
    return tag("note", f"<rest {more}/>" + tags(duration=duration, **children))


def backup(duration):
    return tags(backup=tags(duration=duration))


def forward(duration):
    return tags(forward=tags(duration=duration))


def read(*parts):
    return read_score(musicxml(*parts), "score.musicxml")


def notes_of(*parts):
    return sounding_notes(read(*parts))


def bar_onsets(score):
    return [Fraction(at, score.ticks_per_quarter) for at in score.bars["onset_ticks"].tolist()]


@pytest.mark.parametrize("back", [255, 256])
def test_rounded_tuplets_are_exact_however_the_backup_is_rounded(back):
    upper = note("C5", 85, TRIPLET, type="eighth") * 3
    first = attributes(256, "1/4") + upper + backup(back) + note("C3", 256, voice=2)
    assert notes_of([first, note("D5", 256)]) == [
        (0, THIRD, 72),
        (0, 1, 48),
        (THIRD, THIRD, 72),
        (2 * THIRD, THIRD, 72),
        (1, 1, 74),
    ]


def test_eighths_rounded_by_odd_divisions_are_exact():
    bar = attributes(17, "1/4") + note("C4", 8, type="eighth") * 2
    assert notes_of([bar, note("D4", 17)]) == [(0, 0.5, 60), (0.5, 0.5, 60), (1, 1, 62)]


def test_a_triplet_without_its_ratio_keeps_its_duration():
    assert notes_of([attributes(3) + note("C4", 1, type="eighth")]) == [(0, THIRD, 60)]


def test_divisions_may_change_and_be_decimal_or_prime():
    bars = [attributes(1.5, "1/4") + note("C4", 1.5), attributes(13, "1/4") + note("D4", 1)]
    assert notes_of(bars) == [(0, 1, 60), (1, Fraction(1, 13), 62)]


def test_a_missing_duration_comes_from_the_type_or_the_chord():
    bar = attributes(2) + note("C4", None, "<dot/>", type="half") + note("E4", None, "<chord/>")
    assert notes_of([bar]) == [(0, 3, 60), (0, 3, 64)]


@pytest.mark.parametrize(("dots", "length"), [(1, 1.5), (2, 1.75), (3, 1.875)])
def test_every_dot_of_a_printed_value_counts(dots, length):
    assert notes_of([note("C4", None, "<dot/>" * dots, type="quarter")]) == [(0, length, 60)]


def test_a_chord_mark_on_the_first_note_of_a_bar_is_ignored():
    assert notes_of([note("C4", 1, "<chord/>") + note("D4")]) == [(0, 1, 60), (1, 1, 62)]


def test_a_backup_stops_at_the_barline():
    bars = [attributes() + note("C4", 4), note("D4", 4) + backup(9) + note("E4", 4)]
    assert notes_of(bars) == [(0, 4, 60), (4, 4, 62), (4, 4, 64)]


@pytest.mark.parametrize(
    ("upper", "lower", "length"),
    [
        (note("C4", 2), note("C3", 3), 3),
        ("", note("C3", 3), 3),
        ("", "", 3),
        (note("C4", 1), rest(3, 'measure="yes"'), 3),
        (note("C4", 3), rest(4, type="whole"), 3),
        (note("C4", 2) + rest(2), note("C3", 3), 3),
        (note("C4", 3) + forward(3), note("C3", 3), 3),
        (note("C4", 1) + forward(2), note("C3", 1), 3),
        (note("C4", 7), note("C3", 3), 7),
        (note("C4", 2), note("C3", 2), 2),
    ],
)
def test_parts_meet_at_each_barline(upper, lower, length):
    opening = attributes(meter="3/4") + note("G4", 3)
    score = read([opening, upper, note("A5", 3)], [opening, lower, note("A2", 3)])
    assert bar_onsets(score) == [0, 3, 3 + length]
    assert sounding_notes(score)[-2:] == [(3 + length, 3, 45), (3 + length, 3, 81)]
    assert all(at + held <= 3 + length for at, held, *_ in score.rests.tolist())


def test_slips_that_cancel_out_do_not_part_the_parts():
    upper = [attributes() + note("C5", 5), note("C5", 4), note("C5", 4)]
    lower = [attributes() + note("C3", 4), note("C3", 4), note("C3", 5)]
    assert [onset for onset, _, _ in notes_of(upper, lower)] == [0, 0, 5, 5, 9, 9]


def test_a_whole_bar_rest_does_not_lengthen_a_pickup():
    score = read([attributes() + note("C4"), note("D4", 4)], [attributes() + rest(4), rest(4)])
    assert bar_onsets(score) == [0, 1]


def test_a_part_that_leaves_bars_out_enters_by_their_numbers():
    data = musicxml([attributes() + note("C4", 4)] * 3, [attributes() + note("G2", 4)])
    head, _, tail = data.rpartition(b'number="1"')
    score = read_score(head + b'number="3"' + tail, "score.xml")
    assert (8, 4, 43) in sounding_notes(score)


def test_parts_in_different_meters_may_keep_their_own_barlines():
    upper = [attributes(meter="3/4") + note("C5", 3), note("C5", 3)]
    lower = [attributes(meter="2/4") + note("C3", 2), note("C3", 2), note("C3", 2)]
    assert [onset for onset, _, _ in notes_of(upper, lower)] == [0, 0, 2, 3, 4]


def test_a_shorter_meter_under_the_same_barlines_is_stretched():
    upper = [attributes(meter="3/4") + note("C5", 3), note("C5", 3)]
    lower = [attributes(meter="2/4") + note("C3") * 2, note("C3", 2)]
    lower_notes = [note[:2] for note in notes_of(upper, lower) if note[2] == 48]
    assert lower_notes == [(0, 1.5), (1.5, 1.5), (3, 3)]


@pytest.mark.parametrize(
    ("signature", "meters"),
    [
        (tags(beats="3+2", beat_type=8), [(0, 5, 8)]),
        (tags(beats=2, beat_type=4) + tags(beats=3, beat_type=8), [(0, 7, 8)]),
        ("<senza-misura/>", []),
        (tags(beats="free", beat_type=4), []),
    ],
)
def test_time_signatures(signature, meters):
    assert read([tags(attributes=tags(time=signature)) + note("C4")]).meters.tolist() == meters


def test_a_transposing_part_has_concert_pitch_spelling_and_key():
    clarinet = tags(key=tags(fifths=2), transpose=tags(diatonic=-1, chromatic=-2))
    score = read([attributes(more=clarinet) + note("C5")])
    assert score.notes[["midi", "spelling"]].tolist() == [(70, -2)]
    assert score.keys.tolist() == [(0, 0, 0)]


def test_a_key_and_a_transposition_may_be_for_one_staff():
    second = tag("key", tags(fifths=-3), number=2) + tag("transpose", tags(chromatic=-12), number=2)
    opening = attributes(more=tags(key=tags(fifths=1), staves=2) + second)
    score = read([opening + note("C5", staff=1) + backup(1) + note("C3", staff=2)])
    assert score.keys.tolist() == [(0, 0, 1), (0, 1, -3)]
    assert score.notes["midi"].tolist() == [36, 72]


@pytest.mark.parametrize(
    ("alter", "midi"), [("0.5", 60), ("-0.5", 60), ("-1.5", 59), ("0.75", 61), ("+2", 62), ("", 60)]
)
def test_a_microtone_goes_to_the_nearest_semitone(alter, midi):
    assert notes_of([note("C4", alter=alter)]) == [(0, 1, midi)]


def test_pitch_comes_from_alter_and_not_from_the_printed_accidental():
    assert notes_of([note("A4", accidental="sharp")]) == [(0, 1, 69)]


def test_a_tie_may_be_marked_by_tied_alone_or_lack_its_end():
    start = tags(notations='<tied type="start"/>')
    bar = note("C4", 1, start) + note("C4") + note("D4", 1, start) + rest(1) + note("D4")
    assert notes_of([bar]) == [(0, 2, 60), (2, 1, 62), (4, 1, 62)]


def test_hidden_notes_sound_but_hidden_and_cue_rests_are_not_printed():
    hidden = (note("C4") + rest(1)).replace("<note", '<note print-object="no"')
    score = read([hidden + rest(1, cue="") + rest(1)])
    assert sounding_notes(score) == [(0, 1, 60)]
    assert score.rests["onset_ticks"].tolist() == [3]


def test_a_drum_part_takes_time_but_gives_no_notes_or_rests():
    drum = tag("note", "<unpitched/>" + tags(duration=1)) + rest(1)
    score = read([drum, drum], [note("C4"), note("D4")])
    assert sounding_notes(score) == [(0, 1, 60), (2, 1, 62)]
    assert len(score.rests) == 0


@pytest.mark.parametrize(("tablature", "pitches"), [("E3", [52]), ("G3", [52, 55])])
def test_tablature_that_repeats_its_staff_is_dropped(tablature, pitches):
    opening = attributes(more=tags(staves=2) + tag("clef", tags(sign="TAB"), number=2))
    bar = opening + note("E3", staff=1) + backup(1) + note(tablature, staff=2)
    assert read([bar]).notes["midi"].tolist() == pitches


def sign(kind):
    return tags(attributes=tags(measure_style=tag("measure-repeat", 1, type=kind)))


def test_written_notes_end_a_repeat_sign():
    bars = [attributes() + note("C4", 4), sign("start") + rest(4), note("D4", 4), rest(4)]
    assert read(bars).notes["midi"].tolist() == [60, 60, 62]


@pytest.mark.parametrize("written", [rest(4), "", note("C4", 4)])
def test_a_bar_under_a_repeat_sign_sounds_once(written):
    score = read([attributes() + note("C4", 4), sign("start") + written, sign("stop") + rest(4)])
    assert sounding_notes(score) == [(0, 4, 60), (4, 4, 60)]
    assert len(score.rests) == 1


@pytest.mark.parametrize("lower_voice", [2, 5])
def test_a_voice_that_crosses_staves_stays_one_line(lower_voice):
    lower = "".join(note("C3", voice=lower_voice, staff=staff) for staff in (2, 2, 1, 2))
    notes = read([attributes() + note("C5", 4, voice=1, staff=1) + backup(4) + lower]).notes
    assert set(notes[["midi", "staff", "voice"]].tolist()) == {(72, 0, 0), (48, 1, 0)}


def test_staves_may_use_the_same_voice_number():
    bar = note("C5", voice=1, staff=1) + backup(1) + note("C3", voice=1, staff=2)
    assert read([bar]).notes["staff"].tolist() == [1, 0]


def test_unnamed_voices_are_told_apart_by_backups():
    bar = note("C5") + backup(1) + note("C4") + backup(1) + note("C3", staff=2)
    assert read([bar]).notes[["staff", "voice"]].tolist() == [(1, 0), (0, 1), (0, 0)]


@pytest.mark.parametrize(
    ("mark", "is_ornament"),
    [
        ("<trill-mark/>", True),
        ("<inverted-mordent/>", True),
        ('<tremolo type="start">2</tremolo>', True),
        ('<tremolo type="stop">2</tremolo>', False),
        ('<wavy-line type="stop"/>', False),
        ("", False),
    ],
)
def test_a_chords_ornament_is_on_its_top_note(mark, is_ornament):
    chord = note("C4", notations=tags(ornaments=mark)) + note("E4", 1, "<chord/>")
    assert read([chord]).notes["ornament"].tolist() == [False, is_ornament]


@pytest.mark.parametrize(
    ("music", "cause"),
    [
        (note("H4"), "step is 'H'"),
        (note("C"), "octave is missing"),
        (note("C12"), "outside the range"),
        (note("C4", "long"), "duration is 'long'"),
        (note("C4", "1e999999999"), "not a number"),
        (note("C4", -1), "negative duration"),
        (note("C4", None), "neither a duration nor a type"),
        (tag("note", tags(duration=1)), "no pitch"),
        (attributes(0), "divisions must be above 0"),
        (note("C4", staff=1000), "limit of 64 staves"),
    ],
)
def test_a_fault_is_refused_with_its_bar(music, cause):
    with pytest.raises(ScoreError, match=f"^bar 2: .*{cause}"):
        read([note("C4"), music])


TAB = attributes(more=tags(clef=tags(sign="TAB")))
TUNE = note("E4") + note("G4")


@pytest.mark.parametrize(
    ("parts", "pitches"),
    [
        ([TUNE, TAB + TUNE], [64, 67]),
        ([TAB + TUNE, TUNE], [64, 67]),
        ([TAB + TUNE, TAB + TUNE], [64, 67]),
        ([TUNE, note("C3", 2), TAB + note("E3") + note("G3")], [48, 64, 67]),
        ([TAB + TUNE], [64, 67]),
        ([TUNE, TAB + note("E4") + note("A4")], [64, 64, 67, 69]),
        ([TUNE + backup(2) + note("C3", 2), TAB + note("C2", 2)], [36, 48, 64, 67]),
    ],
    ids=["below", "above", "twice", "octave", "alone", "differs", "doubles the bass"],
)
def test_a_tablature_part_is_left_out_only_if_it_repeats_another(parts, pitches):
    assert read(*([part] for part in parts)).notes["midi"].tolist() == pitches

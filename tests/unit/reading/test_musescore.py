"""MuseScore notes, timing and staves."""

from fractions import Fraction

import pytest

from scorestyle.errors import ScoreError
from scorestyle.reading import read_score
from tests.support.random_scores import sounding_notes
from tests.support.xml_writers import musescore, tag, tags, zipped

TIE_START, TIE_STOP = (tag("Spanner", end, type="Tie") for end in ("<next/>", "<prev/>"))


def chord(midi, value="whole", marks="", note=""):
    return tag("Chord", tags(durationType=value) + marks + tag("Note", note + tags(pitch=midi)))


def rest(value="measure", marks=""):
    return tag("Rest", tags(durationType=value) + marks)


def meter(beats, unit, **more):
    return tags(TimeSig=tags(sigN=beats, sigD=unit, **more))


def bar(*voices, marks=""):
    return tag("Measure", marks + "".join(tag("voice", voice) for voice in voices))


def ottava(subtype, **distance):
    return tag(
        "Spanner",
        tags(Ottava=tags(subtype=subtype), next=tags(location=tags(**distance))),
        type="Ottava",
    )


def read(*staves, **options):
    return read_score(musescore(*staves, **options), "score.mscx")


def pitches(score):
    return score.notes["midi"].tolist()


def test_an_ottava_covers_every_voice_of_its_staff_across_barlines():
    first = bar(chord(60, "half") + ottava("15mb", measures=1) + chord(62, "half"))
    second = bar(chord(64, "half") + chord(65, "half"), chord(67))
    assert pitches(read(first + second, bar(rest()) + bar(chord(30)))) == [60, 38, 30, 40, 43, 65]


def test_an_ottava_without_an_end_moves_nothing():
    assert pitches(read(bar(ottava("8va") + chord(60)))) == [60]


def test_a_tie_out_of_an_ottava_keeps_its_octave():
    music = bar(ottava("8va", measures=1) + chord(60, note=TIE_START)) + bar(
        chord(60, note=TIE_STOP)
    )
    assert sounding_notes(read(music)) == [(0, 8, 72)]


def test_a_grace_after_follows_its_chord_and_shares_its_ottava():
    graces = chord(62, "16th", "<grace16after/>") + chord(59, "eighth", "<appoggiatura/>")
    notes = read(bar(ottava("8va", measures=1) + graces + chord(60)) + bar(chord(50))).notes
    assert notes[["onset_ticks", "midi", "grace"]].tolist() == [
        (0, 71, True),
        (0, 72, False),
        (4, 50, False),
        (4, 74, True),
    ]


@pytest.mark.parametrize(
    ("version", "duration"), [("3.02", tags(duration="1/2")), ("2.06", '<duration z="1" n="2"/>')]
)
def test_a_two_note_tremolo_shares_its_value(version, duration):
    music = chord(60, marks=duration + "<Tremolo/>") + chord(67, marks=duration)
    score = read(bar(music) if version > "3" else tag("Measure", music), version=version)
    assert sounding_notes(score) == [(0, 2, 60), (2, 2, 67)]
    assert score.notes["ornament"].tolist() == [True, False]


@pytest.mark.parametrize(
    ("music", "is_ornament"),
    [
        (chord(60, marks=tags(Articulation=tags(subtype="ornamentTurn"))), True),
        (chord(60, marks=tags(Articulation=tags(subtype="prall"))), True),
        (chord(60, marks=tags(Articulation=tags(subtype="articStaccatoAbove"))), False),
        (chord(60, marks="<Ornament/>"), True),
        (chord(60, marks="<TremoloSingleChord/>"), True),
        (chord(60, note=tags(Symbol=tags(name="ornamentMordent"))), True),
        (tag("Spanner", "<Trill/><next/>", type="Trill") + chord(60), True),
        (tag("Spanner", "<prev/>", type="Trill") + chord(60), False),
    ],
)
def test_ornaments(music, is_ornament):
    assert read(bar(music + chord(62))).notes["ornament"].tolist() == [is_ornament, False]


def test_only_a_note_both_muted_and_small_is_a_cue():
    small, muted = tags(small=1), tags(play=0)
    music = chord(60, "quarter", small, muted) + chord(61, "quarter", note=small + muted)
    music += chord(62, "quarter", small) + chord(63, "quarter", note=muted)
    assert sounding_notes(read(bar(music))) == [(2, 1, 62), (3, 1, 63)]


def test_an_invisible_rest_only_takes_time():
    score = read(bar(rest("half", tags(visible=0)) + rest("quarter") + chord(60, "quarter")))
    assert score.rests[["onset_ticks", "duration_ticks"]].tolist() == [(2, 1)]


@pytest.mark.parametrize(
    "staves",
    [
        [tags(linkedTo=2), tags(linkedTo=1)],
        [tags(eid="A_b"), tags(eid="C_d", linkedTo="A_b")],
        [tags(eid="A_b", linkedTo="C_d"), tags(eid="C_d")],
    ],
)
def test_linked_staves_count_once(staves):
    parts = tag("Part", "".join(tag("Staff", staff) for staff in staves)) + tags(Part="<Staff/>")
    notes = read(bar(chord(60)), bar(chord(60)), bar(chord(48)), parts=parts).notes
    assert notes[["midi", "part", "staff"]].tolist() == [(48, 1, 1), (60, 0, 0)]


@pytest.mark.parametrize(
    "drums",
    [tags(Staff='<StaffType group="percussion"/>'), tags(Staff="", Instrument=tags(useDrumset=1))],
)
def test_percussion_gives_no_notes(drums):
    parts = tags(Part=drums) + tags(Part="<Staff/>")
    assert pitches(read(bar(chord(38)), bar(chord(60)), parts=parts)) == [60]


def test_a_repeat_sign_plays_the_bar_before():
    score = read(bar(chord(60)) + bar("<RepeatMeasure/>") * 2)
    assert sounding_notes(score) == [(0, 4, 60), (4, 4, 60), (8, 4, 60)]


def test_a_two_bar_repeat_sign_plays_both_bars():
    group = bar("<MeasureRepeat/>", marks=tags(measureRepeatCount=1))
    group += bar(rest(), marks=tags(measureRepeatCount=2))
    score = read(bar(chord(60)) + bar(chord(62)) + group * 2, version="4.20")
    assert pitches(score) == [60, 62] * 3
    assert len(score.rests) == 0


def test_a_local_time_signature_stretches_its_staff():
    upper = bar(meter(9, 8, stretchN=3, stretchD=2) + chord(72, "eighth")) + bar(
        chord(74, "eighth")
    )
    lower = bar(meter(3, 4) + chord(48, "quarter")) + bar(rest())
    third = Fraction(1, 3)
    assert sounding_notes(read(upper, lower)) == [(0, third, 72), (0, 1, 48), (3, third, 74)]


@pytest.mark.parametrize("restated", ["", meter(6, 4)])
def test_a_time_signature_before_the_barline_is_the_next_bars(restated):
    score = read(
        bar(meter(4, 4) + chord(60) + meter(6, 4)) + bar(restated + rest()) + bar(chord(62))
    )
    assert score.meters.tolist() == [(0, 4, 4), (4, 6, 4)]
    assert sounding_notes(score)[-1] == (10, 4, 62)


def test_a_chord_filed_under_a_later_bar_sounds_in_its_own():
    late = tags(location=tags(fractions="-1/4")) + chord(62, "quarter") + chord(64)
    assert sounding_notes(read(bar(chord(60)) + bar(late))) == [(0, 4, 60), (3, 1, 62), (4, 4, 64)]


def test_bar_numbers_skip_irregular_bars_and_take_offsets():
    bars = [bar(rest(), marks=marks) for marks in (tags(irregular=1), "", tags(noOffset=10), "")]
    assert read("".join(bars)).bars["number"].tolist() == [0, 1, 12, 13]


@pytest.mark.parametrize(
    ("options", "key"),
    [
        ({"version": "3.02"}, tags(accidental=3)),
        ({"version": "3.02", "header": tags(Style=tags(concertPitch=1))}, tags(accidental=1)),
        ({"version": "4.20"}, tags(concertKey=1, actualKey=3)),
    ],
)
def test_keys_are_at_concert_pitch(options, key):
    clarinet = tags(Staff="", Instrument=tags(transposeDiatonic=-1, transposeChromatic=-2))
    score = read(bar(tags(KeySig=key) + chord(67)), parts=tags(Part=clarinet), **options)
    assert score.keys.tolist() == [(0, 0, 1)]
    assert pitches(score) == [67]


@pytest.mark.parametrize(("tpc", "spelling"), [(21, 7), (9, -5), (None, -5), (14, -5)])
def test_a_missing_or_impossible_spelling_becomes_a_plain_one(tpc, spelling):
    assert read(bar(chord(61, note=tags(tpc=tpc)))).notes["spelling"].tolist() == [spelling]


def test_version_2_has_rounded_ticks_and_lines_joined_by_id():
    septuplet = tag("Tuplet", tags(normalNotes=4, actualNotes=7), id=1)
    member = chord(60, "16th", tags(Tuplet=1))
    line = tags(tick=480) + tag("Ottava", tags(subtype="8vb"), id=2) + chord(62, "quarter")
    music = septuplet + member + tags(tick=69) + member + line + '<endSpanner id="2"/>'
    score = read(tag("Measure", music + chord(64, "half")), version="2.06")
    seventh = Fraction(1, 7)
    assert sounding_notes(score) == [
        (0, seventh, 60),
        (seventh, seventh, 60),
        (1, 1, 50),
        (2, 2, 64),
    ]


def test_parts_stored_inside_the_score_are_left_out():
    excerpt = tags(Score=tags(Part="<Staff/>", Staff=bar(chord(60))))
    assert pitches(read(bar(chord(60)), header=excerpt)) == [60]


@pytest.mark.parametrize(
    ("music", "cause"),
    [
        (chord(60, "huge"), "unknown value 'huge'"),
        (chord("high"), "pitch is 'high'"),
        (chord(200), "outside the range"),
        (meter(3, 0), "must be above 0"),
        (tags(Tuplet=tags(normalNotes=2, actualNotes=3)) * 30, "nested too deeply"),
        (tags(location=tags(fractions="-9/4")) + chord(60), "before the start of the score"),
    ],
)
def test_a_fault_is_refused_with_its_bar(music, cause):
    with pytest.raises(ScoreError, match=f"^bar 2: .*{cause}"):
        read(bar(chord(60)) + bar(music))


def test_musescore_1_is_refused_with_advice():
    with pytest.raises(ScoreError, match="MuseScore 1: save it again"):
        read(bar(chord(60)), version="1.14")


@pytest.mark.parametrize(("concert_pitch", "fifths"), [(1, 1), (0, -1)])
def test_version_4_0_says_in_its_style_file_whether_keys_are_at_concert_pitch(
    concert_pitch, fifths
):
    clarinet = tags(transposeDiatonic=-1, transposeChromatic=-2)
    music = bar(tags(KeySig=tags(accidental=1)) + chord(67))
    members = {
        "Excerpts/a/a.mss": tags(museScore=tags(Style=tags(concertPitch=1 - concert_pitch))),
        "score_style.mss": tags(museScore=tags(Style=tags(concertPitch=concert_pitch))),
        "a.mscx": musescore(
            music, version="4.00", parts=tags(Part=tags(Staff="", Instrument=clarinet))
        ),
    }
    assert read_score(zipped(members), "a.mscz").keys["fifths"].tolist() == [fifths]


@pytest.mark.parametrize("version", ["5.00", "10.00"])
def test_a_newer_version_is_refused_with_advice(version):
    with pytest.raises(ScoreError, match=r"newer version .* export it as MusicXML"):
        read(bar(chord(60)), version=version)


def test_unlinked_tablature_that_repeats_another_part_counts_once():
    parts = tags(Part="<Staff/>") + tags(Part=tags(Staff=tag("StaffType", group="tablature")))
    assert pitches(read(bar(chord(60)), bar(chord(60)), parts=parts)) == [60]
    assert pitches(read(bar(chord(60)), bar(chord(55)), parts=parts)) == [55, 60]

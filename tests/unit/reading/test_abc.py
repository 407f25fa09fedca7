from fractions import Fraction

import pytest

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading import read_score, split_scores
from scorestyle.score.marks import Articulation
from tests.support.random_scores import sounding_notes

HALF = Fraction(1, 2)


def abc(body, key="C", **options):
    return read_score(
        f"X:1\nT:Air\nM:2/4\nL:1/4\nK:{key}\n{body}\n".encode(), "tune.abc", **options
    )


@pytest.mark.parametrize(
    ("key", "body", "pitches"),
    [
        ("D", "F =F f | F c'", [66, 65, 77, 66, 85]),
        ("C", "^F F | F _B, B,", [66, 66, 65, 58, 58]),
        ("Ador", "F C", [66, 60]),
        ("Bbm", "G C", [66, 60]),
        ("D Phr ^f", "F E", [66, 63]),
        ("C", "F [K:G] F | F\nK:F\nB", [65, 66, 66, 70]),
        ("C clef=treble-8", "c", [60]),
        ("C transpose=-2", "c", [70]),
        ("C", '"Am"C !fermata!D +f+E HF ">"G uA .B % c\nw:a b c', [60, 62, 64, 65, 67, 69, 71]),
        ("C", "[CE\nG] D|\n\nE F|\n\nCollected in Dublin", [60, 64, 67, 62, 64, 65]),
        ("Es", "A", [68]),
        ("D exp _b", "F B", [65, 70]),
        ("G middle=d clef=bass", "F", [66]),
        ("G", "F [K:clef=bass] F | [K:none] F", [66, 66, 65]),
        ("C", "^/F _3/4B", [65, 70]),
        ("C", "+C2E2+ +ff+ G +trill+ A", [60, 64, 67, 69]),
        ("C", "%%propagate-accidentals not\n^F F", [66, 65]),
        ("C", "[I:propagate-accidentals octave] ^F F f", [66, 66, 77]),
        ("C", "|1 C :|[2 D |] y2 E", [60, 62, 64]),
        ("C", "%%begintext\nBad cafe | face\n%%endtext\nC", [60]),
        ("C", "C\nV:2 clef=perc\nD", [60]),
    ],
)
def test_pitches(key, body, pitches):
    assert abc(body, key).notes["midi"].tolist() == pitches


@pytest.mark.parametrize(
    ("body", "times"),
    [
        ("C>(D E2)", [(0, 3 * HALF), (3 * HALF, HALF), (2, 2)]),
        ("(3C/{d}D/E/ F", [*((Fraction(n, 3), Fraction(1, 3)) for n in range(3)), (1, 1)]),
        ("x C | Z2 | D", [(1, 1), (6, 1)]),
        ("z ^C- | C D", [(1, 2), (3, 1)]),
        ("[CE]-[CG]", [(0, 1), (0, 2), (1, 1)]),
        ("[C2-E2] [CE]/", [(0, 2), (0, 5 * HALF), (2, HALF)]),
        ("C2 & E F | G", [(0, 1), (0, 2), (1, 1), (2, 1)]),
        ("C [L:1/8] D", [(0, 1), (1, HALF)]),
        ("C<<{e}z D", [(0, Fraction(1, 4)), (2, 1)]),
        ("(3:2:2C2D E", [(0, Fraction(4, 3)), (Fraction(4, 3), Fraction(2, 3)), (2, 1)]),
        ("[M:6/8](5C5z0 z z z D", [(0, 3), (Fraction(27, 5), 1)]),
        ("(11:8:1C11 D/13", [(0, 8), (8, Fraction(1, 13))]),
        ("+CE+2 D", [(0, 2), (0, 2), (2, 1)]),
        ("C2- & E2 | C2", [(0, 2), (0, 4)]),
    ],
)
def test_times(body, times):
    assert [note[:2] for note in sounding_notes(abc(body))] == times


@pytest.mark.parametrize("switch", ["V:{}\n", "[V:{}]"])
def test_voices_take_turns(switch):
    lines = [("S", "c2|"), ("B", "C|"), ("S", "d2|"), ("B", "D2|")]
    score = abc("\n".join(switch.format(name) + music for name, music in lines))
    assert score.notes[["onset_ticks", "midi", "part"]].tolist() == [
        (0, 60, 1),
        (0, 72, 0),
        (2, 62, 1),
        (2, 74, 0),
    ]


def test_the_rest_of_the_table():
    score = read_score(b"X:1\nT:Air\nC:Faur\\'e\nM:C\nK:G\n{a}TG|z8|", "tune.abc")
    assert score.notes[["grace", "ornament"]].tolist() == [(False, True), (True, False)]
    assert score.bars.tolist() == [(0, 0), (1, 1)]
    assert (score.meters.tolist(), score.keys.tolist()) == ([(0, 4, 4)], [(0, 0, 1)])
    assert (score.header.title, score.header.composer, len(score.rests)) == ("Air", "Fauré", 1)


def test_an_address_is_not_followed():
    with pytest.raises(ScoreError, match="no notes"):
        read_score(b"http://localhost/tune.abc", "tune.abc")


@pytest.mark.parametrize(("meter", "unit"), [("2/4", Fraction(1, 4)), ("3/4", HALF), ("", HALF)])
def test_the_metre_gives_the_unit_length(meter, unit):
    score = read_score(f"X:1\nM:{meter}\nK:C\nC [M:1/8] D".encode(), "tune.abc")
    assert sounding_notes(score) == [(0, unit, 60), (unit, unit, 62)]


def test_a_barline_in_the_header_is_no_music():
    score = read_score(b"X:1\nI (2 parts) :| a\nL:1/4\nK:C\nC", "tune.abc")
    assert sounding_notes(score) == [(0, 1, 60)]


def test_music_before_a_named_voice_is_that_voice_s():
    score = abc("c2|\nV:S\nd2|\nV:B\nC2|D2|")
    assert score.notes[["midi", "part"]].tolist() == [(60, 1), (72, 0), (62, 1), (74, 0)]


def test_voices_meet_at_each_barline():
    assert sounding_notes(abc("V:1\nc|d2|\nV:2\nC2|D2|"))[2:] == [(2, 2, 62), (2, 2, 74)]


def test_the_halves_of_a_split_bar_share_their_number():
    assert abc("C|D2|E:|F|G2|").bars["number"].tolist() == [0, 1, 2, 2, 3]


def test_the_score_directive_makes_staves_and_parts():
    score = abc('%%score S {(A B) | C}\nV:C\nC|\nV:B\nD|\nV:A nm="Piano"\nE|\nV:S name=Flute\nF|')
    places = score.notes[["part", "staff", "voice"]].tolist()
    assert places == [(1, 2, 0), (1, 1, 1), (1, 1, 0), (0, 0, 0)]
    assert score.header.instruments == ("Flute", "Piano")


@pytest.mark.parametrize(
    ("credits", "composer"),
    [
        (["Arranged by Jane Doe", "Purcell"], "Purcell"),
        (["Jane Doe (arr.)", "Words: Burns", "Gow"], "Gow"),
        (["arr. Jane Doe"], ""),
        (["Arriaga", "arr. Jane Doe"], "Arriaga"),
        (["Words and music by Foster"], "Words and music by Foster"),
    ],
)
def test_an_arranger_is_not_the_composer(credits, composer):
    text = "X:1\n" + "".join(f"C:{credit}\n" for credit in credits) + "K:C\nC"
    assert read_score(text.encode(), "tune.abc").header.composer == composer


def test_a_book_s_directive_holds_for_its_tunes():
    book = b"%%propagate-accidentals not\n\nX:1\nK:C\n^F F\n\n"
    book += b"X:2\nI:propagate-accidentals pitch\nK:C\n^F F"
    tunes = [read_score(data, name) for name, data in split_scores("book.abc", book)]
    assert [tune.notes["midi"].tolist() for tune in tunes] == [[66, 65], [66, 66]]


def test_marks():
    body = (
        '%%MIDI program 73\nU:W = !tenuto!\nQ:"Lively" 1/2=40\n'
        '!p!!<(!(.C WD)|!<)!"^rit."HE2|F2|\nw:Sum-mer * day\nw:one | two'
    )
    assert abc(body).marks is None
    marks = abc(body, marks=True).marks
    assert marks.dynamics.tolist() == [(0, 0, -2, False)]
    assert marks.hairpins.tolist() == [(0, 0, 2, 1, False)]
    assert marks.tempo_words.tolist() == [(0, "Lively"), (2, "rit.")]
    assert marks.metronomes.tolist() == [(0, 80, True)]
    assert marks.articulations.tolist() == [
        (0, 0, Articulation.STACCATO),
        (1, 0, Articulation.TENUTO),
    ]
    assert (marks.slurs.tolist(), marks.fermatas.tolist()) == ([(0, 0, 1)], [(2, 0)])
    assert marks.lyrics[["onset_ticks", "verse", "text", "ends_word"]].tolist() == [
        (0, 0, "Sum", False),
        (0, 1, "one", True),
        (1, 0, "mer", True),
        (2, 1, "two", True),
        (4, 0, "day", True),
    ]
    assert marks.instruments == ("flute",)


@pytest.mark.parametrize(("music", "times"), [("C", 2**23), ("Z9999|", 21)])
def test_limits(music, times):
    with pytest.raises(LimitError):
        abc(music * times)

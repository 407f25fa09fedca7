from fractions import Fraction

import pytest
from hypothesis import given, settings, strategies

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading import read_score
from tests.support.random_scores import damaged, sounding_notes

HALF = Fraction(1, 2)


def abc(body, key="C"):
    return read_score(f"X:1\nT:Air\nM:2/4\nL:1/4\nK:{key}\n{body}\n".encode(), "tune.abc")


class TestAbc:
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
        ],
    )
    def test_pitches(self, key, body, pitches):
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
        ],
    )
    def test_times(self, body, times):
        assert [note[:2] for note in sounding_notes(abc(body))] == times

    @pytest.mark.parametrize("switch", ["V:{}\n", "[V:{}]"])
    def test_voices_take_turns(self, switch):
        lines = [("S", "c2|"), ("B", "C|"), ("S", "d2|"), ("B", "D2|")]
        score = abc("\n".join(switch.format(name) + music for name, music in lines))
        assert score.notes[["onset_ticks", "midi", "part"]].tolist() == [
            (0, 60, 1),
            (0, 72, 0),
            (2, 62, 1),
            (2, 74, 0),
        ]

    def test_the_rest_of_the_table(self):
        score = read_score(b"X:1\nT:Air\nC:Faur\\'e\nM:C\nK:G\n{a}TG|z8|", "tune.abc")
        assert score.notes[["grace", "ornament"]].tolist() == [(False, True), (True, False)]
        assert score.bars.tolist() == [(0, 0), (1, 1)]
        assert (score.meters.tolist(), score.keys.tolist()) == ([(0, 4, 4)], [(0, 0, 1)])
        assert (score.header.title, score.header.composer, len(score.rests)) == ("Air", "Fauré", 1)

    def test_an_address_is_not_followed(self):
        with pytest.raises(ScoreError, match="no notes"):
            read_score(b"http://localhost/tune.abc", "tune.abc")

    def test_limit(self):
        with pytest.raises(LimitError):
            abc("C|" * 500_001)


def mei_text(*sections, staff=""):
    movements = "".join(
        f'<mdiv><score><scoreDef><meterSig count="2" unit="4"/><keySig sig="1s"/><staffGrp>'
        f'<staffDef n="1" label="Flute" {staff}/></staffGrp></scoreDef>'
        f"<section>{section}</section></score></mdiv>"
        for section in sections
    )
    return (
        '<mei xmlns="http://www.music-encoding.org/ns/mei"><meiHead><fileDesc><titleStmt>'
        "<title>Air</title><composer><persName>Anon</persName></composer></titleStmt></fileDesc>"
        f"</meiHead><music><body>{movements}</body></music></mei>"
    ).encode()


def mei(*sections, **options):
    return read_score(mei_text(*sections, **options), "score.mei")


def measure(*events, after=""):
    return f'<measure><staff n="1"><layer>{"".join(events)}</layer></staff>{after}</measure>'


def note(name, more=""):
    return f'<note pname="{name}" oct="4" dur="4" {more}/>'


class TestMei:
    def test_keys_accidentals_and_ties(self):
        tie = '<tie startid="#a" endid="#b"/>'
        score = mei(
            measure(note("f"), note("f", 'accid="n" xml:id="a"'), after=tie)
            + measure(note("f", 'xml:id="b"'), note("f"))
        )
        assert sounding_notes(score) == [(0, 1, 66), (1, 2, 65), (3, 1, 66)]
        assert (score.meters.tolist(), score.keys.tolist()) == ([(0, 2, 4)], [(0, 0, 1)])
        header = score.header
        assert (header.title, header.composer, header.instruments) == ("Air", "Anon", ("Flute",))

    def test_endings_readings_and_movements_are_all_read(self):
        choice = f"<choice><sic>{note('a')}</sic><corr>{note('d')}</corr></choice>"
        grace = f"<graceGrp>{note('b')}</graceGrp>"
        score = mei(
            f"<ending>{measure(note('c'), choice)}</ending>" + measure('<multiRest num="2"/>'),
            measure(grace, f"<bTrem>{note('e')}</bTrem>"),
        )
        assert sounding_notes(score) == [(0, 1, 60), (1, 1, 62), (6, 1, 64)]
        assert score.notes[["grace", "ornament"]].tolist()[2:] == [(False, True), (True, False)]

    def test_a_transposing_instrument_sounds_at_concert_pitch(self):
        score = mei(measure(note("d")), staff='trans.semi="-2" trans.diat="-1"')
        assert score.notes[["midi", "spelling"]].tolist() == [(60, 0)]
        assert score.keys["fifths"].tolist() == [-1]

    def test_mei_may_be_called_xml(self):
        assert read_score(mei_text(measure(note("c"))), "score.xml").format == "mei"

    @pytest.mark.parametrize(
        ("data", "message"),
        [
            (b'<!DOCTYPE mei [<!ENTITY a "<b/>">]>' + mei_text(measure(note("c"))), "entities"),
            (mei_text(measure(note("c")))[:-9], "damaged.*line 1"),
            (b"<html/>", "not an MEI document"),
        ],
    )
    def test_refusals(self, data, message):
        with pytest.raises(ScoreError, match=message):
            read_score(data, "score.mei")


def musedata_part(name, *records):
    head = [
        "",
        "",
        "",
        "01/01/00",
        "WK#:1  MV#:2",
        "",
        "Duo",
        "Adagio",
        name,
        "",
        "Group memberships:",
    ]
    return "\n".join([*head, *records, "/END", ""]).encode()


MUSEDATA = musedata_part(
    "Clarinet",
    "$  K:2   Q:2   T:2/4   X:-6",
    "gE5    6",
    "D5     2",
    "F##5   2-",
    "measure 2",
    "$  Q:1",
    "F##5   1",
    "rest   1",
) + musedata_part(
    "Viola",
    "$  K:0   Q:2   T:2/4",
    "C4     4",
    " E4    4",
    "back   4",
    "irest  2",
    "G3     2",
    "measure 2",
    "C4     4",
)


class TestMuseData:
    def test_parts_voices_chords_and_changes(self):
        score = read_score(MUSEDATA, "score.md")
        assert sounding_notes(score) == [
            (0, 1, 72),
            (0, 2, 60),
            (0, 2, 64),
            (1, 1, 55),
            (1, 2, 77),
            (2, 2, 60),
        ]
        assert (score.notes["grace"].sum(), len(score.rests)) == (1, 1)
        assert score.keys["fifths"].tolist() == [0, 0]
        assert score.header.instruments == ("Clarinet", "Viola")
        assert (score.header.title, score.header.work_title) == ("Adagio", "Duo")

    def test_stage_one(self):
        head = "Canon\n1     1\nA\nB\n\n1 1\n2 -1 4 4\n2 4 0 0 31\n"
        music = "measure 1\nrest  2\nBf4   2-\nmeasure 2\nBf4   4\nEND\n"
        score = read_score((head + music).encode(), "score.musedata")
        assert sounding_notes(score) == [(1, 3, 70)]
        assert (score.meters.tolist(), score.keys.tolist()) == ([(0, 2, 4)], [(0, 0, -1)])

    def test_a_part_without_its_end_is_refused(self):
        with pytest.raises(ScoreError, match="cut short"):
            read_score(MUSEDATA[:-6], "score.md")


SAMPLES = {
    "a.abc": b"X:1\nM:6/8\nL:1/8\nK:D\nV:1\n(3ABc [DF]2-D>E|{g}z3 ^f3:|\nV:2\nZ2|",
    "a.mei": mei_text(measure(note("c"), note("d", 'tie="i"')) + measure(note("d", 'tie="t"'))),
    "a.md": MUSEDATA,
}


@pytest.mark.parametrize("name", SAMPLES)
@settings(derandomize=True, deadline=None, database=None, max_examples=50)
@given(data=strategies.data())
def test_a_damaged_file_gives_a_score_or_our_own_error(name, data):
    try:
        score = read_score(data.draw(damaged(SAMPLES[name])), name)
    except ScoreError as error:
        assert str(error)
    else:
        assert score.notes["onset_ticks"].max(initial=0) <= score.length_ticks

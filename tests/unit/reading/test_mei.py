# ruff: noqa: E501 (a case is easier to read on one line)
import re
from fractions import Fraction

import pytest

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading import read_score
from scorestyle.reading.mei import cuts
from scorestyle.score.marks import Articulation
from tests.support.random_scores import sounding_notes

HALF, THIRD = Fraction(1, 2), Fraction(1, 3)
#: A note in short: its letter, octave and value, any of them left out, and further attributes.
SHORT_NOTE = re.compile(r"\[([a-g])(\d?):?(\d*)([^\]]*)\]")


@pytest.fixture(autouse=True, params=["whole", "in pieces"])
def _cut_at_every_barline_that_allows_it(request, monkeypatch):
    if request.param == "in pieces":
        monkeypatch.setattr(cuts, "_MAX_UNCUT_BYTES", 0)
        monkeypatch.setattr(cuts, "_PIECE_BYTES", 0)


def document(body, head=""):
    def note(match):
        given = zip(("pname", "oct", "dur"), match.groups(), strict=False)
        return (
            f"<note {' '.join(f'{name}={value!r}' for name, value in given if value)}{match[4]}/>"
        )

    return (
        f'<mei xmlns="http://www.music-encoding.org/ns/mei"><meiHead>{head}</meiHead>'
        f"<music><body>{SHORT_NOTE.sub(note, body)}</body></music></mei>"
    ).encode()


def movement(section, staves="<staffDef n='1'/>", settings=""):
    return (
        f"<mdiv><score><scoreDef meter.count='2' meter.unit='4' {settings}>"
        f"<staffGrp>{staves}</staffGrp></scoreDef><section>{section}</section></score></mdiv>"
    )


def bar(*layers, after="", own=""):
    music = "".join(f"<layer>{layer}</layer>" for layer in layers)
    return f"<measure {own}><staff n='1'>{music}</staff>{after}</measure>"


def mei(*bars, marks=False, **options):
    return read_score(document(movement("".join(bars), **options)), "score.mei", marks=marks)


def pitches(score):
    return [midi for _, _, midi in sounding_notes(score)]


def times(score):
    return [note[:2] for note in sounding_notes(score)]


@pytest.mark.parametrize(
    ("settings", "bars", "expected"),
    [
        ("keysig='1s'", [bar("[f4:4][f4:8 accid='n'][f4:16][f5:16]"), bar("[f4:2]")], [66, 65, 65, 78, 66]),
        ("key.sig='2f'", [bar("[e4:4][e4:4 accid.ges='n']")], [63, 64]),
        ("", [bar("<rest dur='4'/>[f4:4]", "[f4:4 accid='s']")], [66, 66]),
        ("", [bar("[f4:4]<keySig sig='1s'/>[f4:4]"), bar("[f4:2]")], [65, 66, 66]),
        ("", [bar("<keySig><keyAccid pname='g' accid='s'/></keySig>[g4:2]")], [68]),
        ("", [bar("<note pname='f' oct='4' dur='4'><supplied><accid accid='s'/></supplied></note>[f4:4]")], [66, 66]),
        ("", [bar("<note pname='f' oct='4' dur='4'><accid accid='s' func='edit'/></note>[f4:4]")], [66, 65]),
        ("oct.default='5'", [bar("[c:8][d4:8][e:4]"), bar("[c:2]")], [72, 62, 64, 72]),
        ("", [bar("[c4:4 oct.ges='5'][d4:4]", after="<octave staff='1' dis='8' dis.place='above' tstamp='1' tstamp2='0m+2'/>")], [72, 74]),
        ("", [bar("[c4:4][d4:4]", after="<octave staff='1' dis='15' dis.place='below' tstamp='2' tstamp2='1m+1'/>"), bar("[e4:4][f4:4]")], [60, 38, 40, 65]),
        ("", [bar("[c4:4 cue='true']<note pnum='61' dur='4'/>")], [61]),
        ("", [bar("<app><rdg>[c4:2]</rdg><lem>[d4:2]</lem></app>")], [62]),
        ("", [bar("<choice><orig>[c4:2]</orig><reg>[d4:2]</reg></choice>")], [62]),
        ("", [bar("<subst><del>[c4:4]</del><add>[d4:4]</add></subst><restore><del>[e4:4]</del></restore>")], [62, 64]),
        ("", [bar("<ossia><oLayer>[c4:2]</oLayer><layer>[d4:2]</layer></ossia>")], [62]),
        ("", [f"<app><rdg>{bar('[c4:2]')}</rdg><rdg>{bar('[d4:2]')}</rdg></app>"], [60]),
        ("", [bar("[c4:2 xml:id='a']", "<note sameas='#a'/>")], [60]),
        ("", [bar("<note copyof='#b' oct='5'/>[c4:4 xml:id='b']")], [72, 60]),
    ],
)  # fmt: skip
def test_pitches(settings, bars, expected):
    assert pitches(mei(*bars, settings=settings)) == expected


TRIPLET = [(0, THIRD), (THIRD, THIRD), (2 * THIRD, THIRD), (1, 1)]


@pytest.mark.parametrize(
    ("bars", "expected"),
    [
        ([bar("[c4:8][d4][e4:4]")], [(0, HALF), (HALF, HALF), (1, 1)]),
        ([bar("<chord dur='4'>[c4]</chord>[d4]"), bar("[e4][f4]")], [(0, 1), (1, 1), (2, 1), (3, 1)]),
        ([bar("<chord>[c4][e4]</chord>[d4:8]")], [(0, 3 * HALF), (0, 3 * HALF), (3 * HALF, HALF)]),
        ([bar("<note pname='c' oct='4' dur='4'><dot/></note>[d4:8]")], [(0, 3 * HALF), (3 * HALF, HALF)]),
        ([bar("<space/><beam><space/>[c4:16]</beam>")], [(Fraction(7, 4), Fraction(1, 4))]),
        ([bar("<space/>[c4:8]<space/>[d4:8]")], [(HALF, HALF), (3 * HALF, HALF)]),
        ([bar("<tuplet num='3'>[c4:8][d4:8][e4:8]</tuplet>[f4:4]")], TRIPLET),
        ([bar("[c4:8 tuplet='i1'][d4:8 tuplet='m1'][e4:8 tuplet='t1'][f4:4]")], TRIPLET),
        ([bar("<tuplet num='3' numbase='4'>[c4:8][d4:8][e4:8]</tuplet>[f4:4]")], TRIPLET),
        ([bar("<beam>[c4:8][d4:8][e4:8]</beam>[f4:4]", "<mSpace/>")], TRIPLET),
        ([bar("[c4:8][d4:8][e4:8][f4:4]", after="<tupletSpan staff='1' num='3' numbase='2' tstamp='1' tstamp2='0m+1.667'/>")], TRIPLET),
        ([bar("<rest dur='4'/>[c4:4 xml:id='a']", after="<tupletSpan num='2' numbase='1' startid='#a' endid='#b'/>"), bar("[d4:4 xml:id='b'][e4:4]")], [(1, HALF), (3 * HALF, HALF), (2, 1)]),
        ([bar("<fTrem>[c4:2][e4:2]</fTrem>")], [(0, 1), (1, 1)]),
        ([bar("<graceGrp>[b4:8]</graceGrp><chord grace='acc' dur='8'>[c4][e4]</chord>[d4:2]")], [(0, 2)]),
        ([bar("<multiRest num='3'/>"), bar("<rest/>"), bar("[c4:2]")], [(8, 2)]),
        ([bar("[c4:4]", "<mRest/>"), bar("[d4:2]", "<rest dur='1'/>"), bar("[e4:2]")], [(0, 1), (1, 2), (3, 2)]),
        ([bar("[c4:2 accid='s' tie='i']"), bar("[c4:2]")], [(0, 4)]),
        ([bar("<chord xml:id='a' dur='4'>[c4][e4]</chord><chord xml:id='b' dur='4'>[c4][g4]</chord>", after="<tie startid='#a' endid='#b'/>")], [(0, 1), (0, 2), (1, 1)]),
        ([bar("[c4:4 xml:id='a'][c4:4 xml:id='b']", after="<tie startid='#a' endid='#b'/>", own="xml:id='m'"), "<measure copyof='#m'/>"], [(0, 2), (2, 2)]),
        (["<staff n='1'><layer>[c4:1][d4:4]</layer></staff>"], [(0, 4), (4, 1)]),
    ],
)  # fmt: skip
def test_times(bars, expected):
    assert times(mei(*bars)) == expected


@pytest.mark.parametrize(
    ("layers", "expected"),
    [
        (["[c4:8][d4:8]<beatRpt/>"], [60, 62, 60, 62]),
        (["[c4:4][d4:4]", "<halfmRpt/><halfmRpt/>"], [60, 62, 62, 62]),
        (["[c4:2]", "<mRpt/>", "<mRpt/>"], [60, 60, 60]),
        (["[c4:2]", "[d4:2]", "<mRpt2/>", "[e4:2]"], [60, 62, 60, 62, 64]),
        (["[c4:2]", "[d4:2]", "<mRpt2/>", "<mSpace/>", "[e4:2]"], [60, 62, 60, 62, 64]),
        (["[c4:2]", "[d4:2]", "[e4:2]", "<multiRpt num='3'/>"], [60, 62, 64] * 2),
    ],
)
def test_repeat_signs_are_written_out(layers, expected):
    score = mei(*map(bar, layers))
    assert pitches(score) == expected
    assert sum(duration for _, duration in times(score)) == 2 * len(score.bars)


def test_the_rest_of_the_table():
    trill = "<trill staff='1' tstamp='2'/>"
    score = mei(
        bar("[c4:4]"),
        bar("[b4:8 grace='unacc']<bTrem>[d4:4]</bTrem>[e4:4]", after=trill),
        "<scoreDef><meterSig count='2+1' unit='8'/></scoreDef>",
        bar("<mRest/>", own="n='7a'"),
        staves="<staffDef n='1' keysig='2s' trans.semi='-14' trans.diat='-1'/>",
    )
    assert score.notes[["midi", "spelling", "grace", "ornament"]].tolist() == [
        (47, 5, False, False),
        (48, 0, False, True),
        (57, 3, True, False),
        (50, 2, False, True),
    ]
    assert score.bars.tolist() == [(0, 0), (2, 1), (6, 7)]
    assert (score.meters.tolist(), score.keys.tolist()) == ([(0, 2, 4), (6, 3, 8)], [(0, 0, 0)])
    assert score.rests.tolist() == [(6, 3, 0, 0)]


def test_a_brace_makes_one_part_and_movements_follow_one_another():
    piano = "<staffGrp symbol='brace' label='Piano'><staffDef n='{}'/><staffDef n='{}'/></staffGrp>"
    staves = "".join(f"<staff n='{n}'><layer>[c{n}:2]</layer></staff>" for n in (1, 2, 3))
    song = movement(
        f"<measure>{staves}</measure>",
        "<staffDef n='1'><label>Voice</label></staffDef>" + piano.format(2, 3),
    )
    score = read_score(document(song + movement(bar("[d4:2]"), piano.format(1, 2))), "a.xml")
    assert score.notes[["onset_ticks", "part", "staff"]].tolist() == [
        (0, 0, 0),
        (0, 1, 1),
        (0, 1, 2),
        (2, 1, 1),
    ]
    assert score.header.instruments == ("Voice", "Piano")


def test_parts_without_a_score_play_together():
    part = "<part label='{}'><staffDef n='1' meter.count='2' meter.unit='4'/><section>{}</section></part>"
    flute = part.format("Flute", bar("<multiRest num='2'/>") + bar("[c5:2]"))
    viola = part.format("Viola", bar("[c4:2]") * 3)
    score = read_score(document(f"<mdiv><parts>{flute}{viola}</parts></mdiv>"), "a.mei")
    assert score.notes[["onset_ticks", "part"]].tolist() == [(0, 1), (2, 1), (4, 1), (4, 0)]
    assert score.header.instruments == ("Flute", "Viola")


@pytest.mark.parametrize(
    "work", ["<workList><work>{}</work></workList>", "<workDesc><work>{}</work></workDesc>"]
)
def test_the_header(work):
    head = (
        "<fileDesc><titleStmt><title>Air <rend>in G</rend></title><respStmt>"
        "<persName role='encoder'>Jane Doe</persName><persName role='composer'>"
        "<foreName>Henry</foreName><famName>Purcell</famName></persName></respStmt></titleStmt></fileDesc>"
    ) + work.format(
        f"<title>Suite</title><incip><score>{bar('<rest/>')}</score></incip>"
        "<creation><date notbefore='1690-01' notafter='1695'/></creation>"
        "<perfMedium><perfResList><perfRes>Oboe</perfRes></perfResList></perfMedium>"
    )
    score = read_score(document(movement(bar("[c4:2]")), head), "a.mei")
    header = score.header
    assert (header.title, header.work_title, header.composer) == (
        "Air in G",
        "Suite",
        "Henry Purcell",
    )
    assert (header.date, header.instruments, len(score.bars)) == ("1690-1695", ("Oboe",), 1)


def test_a_prefix_for_the_namespace_changes_nothing():
    data = re.sub(rb"<(/?)", rb"<\1m:", document(movement(bar("[c4:2]")))).replace(
        b"xmlns", b"xmlns:m"
    )
    assert pitches(read_score(data)) == [60]


def test_marks():
    first = "<note pname='c' oct='4' dur='4' xml:id='a' artic='stacc'><verse n='2'><syl wordpos='i'>Sum</syl></verse></note>"
    second = "<chord dur='4' xml:id='b' fermata='above'><artic artic='ten'/>[d4]</chord>"
    controls = (
        "<tempo mm='40' mm.unit='2'><rend>Calmo</rend></tempo><dynam staff='1' tstamp='2'>sfz</dynam>"
        "<hairpin staff='1' form='dim' tstamp='1' tstamp2='1m+1'/><slur startid='#a' endid='#b'/>"
    )
    bars = bar(first + second, after=controls), bar("[e4:4 slur='i1'][f4:4 slur='t1' syl='day']")
    staves = "<staffDef n='1'><instrDef midi.instrnum='68'/></staffDef>"
    assert mei(*bars).marks is None
    marks = mei(*bars, marks=True, staves=staves).marks
    assert (marks.tempo_words.tolist(), marks.metronomes.tolist()) == (
        [(0, "Calmo")],
        [(0, 80, True)],
    )
    assert marks.dynamics.tolist() == [(1, 0, 0, True)]
    assert marks.hairpins.tolist() == [(0, 0, 2, -1, False)]
    assert marks.articulations.tolist() == [
        (0, 0, Articulation.STACCATO),
        (1, 0, Articulation.TENUTO),
    ]
    assert (marks.slurs.tolist(), marks.fermatas.tolist()) == ([(0, 0, 1), (2, 0, 1)], [(1, 0)])
    assert marks.lyrics.tolist() == [(0, 0, 1, "Sum", False), (3, 0, 0, "day", True)]
    assert marks.instruments == ("oboe",)


@pytest.mark.parametrize(
    "name", ["slur", "tie", "hairpin", "dynam", "tempo", "trill", "octave", "tupletSpan", "unheard"]
)
def test_a_mark_without_a_place_changes_nothing(name):
    mark = f"<{name} staff='9 x' startid='#none' tstamp='late' tstamp2='|' mm='-' num='0' copyof='#no'/>"
    assert sounding_notes(mei(bar("[c4:2]", after=mark), marks=True)) == [(0, 2, 60)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (document(movement(bar("[c4:3]", own="n='5'"))), "bar 5: a dur is '3'"),
        (document(movement(bar("<note pname='c' dur='brevis'/>"))), "mensural"),
        (document(movement(bar("<note tab.fret='1' dur='2'/>"))), "tablature"),
        (document(movement(bar("<beam copyof='#a'/>"))), "copies #a, which is missing"),
        (document(movement(bar("<beam xml:id='a'><beam copyof='#a'/></beam>"))), "copy of itself"),
        (document(movement("<xi:include href='bars.xml'/>")), "in other files"),
        (b'<!DOCTYPE mei [<!ENTITY a "<note/>">]>' + document(""), "entities"),
        (document(""), "no notes"),
        (document("")[:-9], "damaged"),
        (b"<html/>", "not an MEI document"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_refusals(data, message):
    with pytest.raises(ScoreError, match=message):
        read_score(data, "score.mei")


def test_limits():
    beams = "".join(
        f"<beam xml:id='b{n + 1}'>" + f"<beam copyof='#b{n}'/>" * 200 + "</beam>" for n in range(3)
    )
    with pytest.raises(LimitError, match="copies"):
        mei(bar("[c4:4 xml:id='b0']" + beams))
    with pytest.raises(LimitError, match="bars"):
        mei(bar("<multiRest num='999999'/>"))


def test_a_long_document_is_cut_only_where_nothing_reaches_across(monkeypatch):
    monkeypatch.setattr(cuts, "_MAX_UNCUT_BYTES", 0)
    monkeypatch.setattr(cuts, "_PIECE_BYTES", 0)
    plain = bar("[c4:2]")
    tied = bar("[c4:2 xml:id='a']") + bar(
        "[c4:2 xml:id='b']", after="<tie startid='#a' endid='#b'/>"
    )
    first = f"<expansion plist='#a #z'/>{tied}<!-- {plain * 2} --><ending>{plain}</ending>{plain}"
    data = document(movement(first) + movement(plain + bar("[c4:2 xml:id='z']")))
    found = [(data.count(b"</measure>", 0, end), path[-1]) for end, path in cuts.find_cuts(data)]
    assert found == [(2, "section"), (5, "ending"), (7, "section")]
    assert times(read_score(data, "score.mei")) == [(0, 4), (4, 2), (6, 2), (8, 2), (10, 2)]

"""Performance marks, dates and instruments in kern, MusicXML and MuseScore."""

import pytest

from scorestyle.reading import read_score
from scorestyle.reading.mark_words import meaning_of
from scorestyle.score.marks import Articulation
from tests.support.xml_writers import musescore, musicxml, tag, tags

# One bar of four quarters over a whole note, with the same marks in each format.
KERN = """!!!ODT: 1839
!!!OMD: Allegro con brio
**kern\t**kern\t**dynam\t**text
*Icello\t*Ivioln\t*\t*
*M4/4\t*M4/4\t*\t*
!\t!LO:TX:a:t=[half] = 60\t!\t!
1C;\t(4c'\tp <\tKy-
.\t4d~ 4f~\t(\t-ri-
.\t4e)\t[\t-e
!\t!LO:TX:t=poco rit. e dim.\t!\t!
.\t4f^^\tsf\t.
*-\t*-\t*-\t*-
"""


def xml_note(step, marks="", syllable=None, syllabic=None, duration=1, octave=4, chord=None):
    lyric = tags(lyric=syllable and tags(syllabic=syllabic, text=syllable))
    pitch = tags(step=step, octave=octave)
    return tag("note", tags(chord=chord, pitch=pitch, duration=duration, notations=marks) + lyric)


def direction(*signs, more=""):
    return tag("direction", "".join(tag("direction-type", sign) for sign in signs) + more)


def xml_twin():
    upper = (
        direction(tags(words="Allegro con brio"))
        + direction(tags(metronome=tags(beat_unit="half", per_minute="c. 60")))
        + tag("sound", tempo=100)
        + direction(tags(dynamics="<p/>"), tag("wedge", type="crescendo"))
        + xml_note(
            "C", tag("slur", type="start") + tags(articulations="<staccato/>"), "Ky", "begin"
        )
        + xml_note("D", tags(articulations="<tenuto/>"), "ri", "middle")
        + xml_note("F", tags(articulations="<tenuto/>"), chord="")
        + xml_note("E", tag("slur", type="stop"), "e", "end")
        + direction(tag("wedge", type="stop"), more=tags(offset=-1))
        + direction(tags(words="poco rit. e dim."))
        + xml_note("F", tags(articulations="<strong-accent/>", dynamics="<sf/>"))
    )
    date = tags(miscellaneous=tag("miscellaneous-field", "1839", name="Date composed"))
    lower = xml_note("C", "<fermata/>", duration=4, octave=3)
    data = musicxml([upper], [lower], header=tags(identification=date))
    for part, sound in ((b"P0", b"violin"), (b"P1", b"cello")):
        listed = b'<score-part id="%s">' % part
        instrument = b"<score-instrument><instrument-sound>%s</instrument-sound></score-instrument>"
        data = data.replace(listed, listed + instrument % sound)
    return data


def chord(pitches, marks="", sign=None, syllable=None, syllabic=None, value="quarter"):
    marks += tags(Articulation=sign and tags(subtype=sign))
    marks += tags(Lyrics=syllable and tags(syllabic=syllabic, text=syllable))
    notes = "".join(tags(Note=tags(pitch=pitch)) for pitch in pitches)
    return tag("Chord", tags(durationType=value) + marks + notes)


def spanner(kind, content=""):
    return tag(
        "Spanner", tag(kind, content) + tags(next=tags(location=tags(fractions="1/2"))), type=kind
    )


def musescore_twin(version):
    is_old = version < "3"
    slur = (
        [tag("Slur", type=end, id=2) for end in ("start", "stop")]
        if is_old
        else [spanner("Slur"), ""]
    )
    wedge = [tag("HairPin", id=3), tag("endSpanner", id=3)] if is_old else [spanner("HairPin"), ""]
    signs = (
        ("staccato", "tenuto", "umarcato")
        if is_old
        else ("articStaccatoAbove", "articTenutoBelow", "articMarcatoAbove")
    )
    upper = (
        tags(Tempo=tags(tempo=1, text="<b>Allegro con brio</b> (<sym>metNoteHalfUp</sym> = 60)"))
        + tags(Dynamic=tags(subtype="p"))
        + wedge[0]
        + chord([60], slur[0], signs[0], "Ky", "begin")
        + tags(Dynamic=tags(subtype="ff", visible=0))
        + chord([62, 65], "", signs[1], "ri", "middle")
        + wedge[1]
        + chord([64], slur[1], None, "e", "end")
        + tags(StaffText=tags(text="poco rit. e dim."), Dynamic=tags(subtype="sf"))
        + chord([65], "", signs[2])
    )
    lower = ("" if is_old else "<Fermata/>") + chord(
        [48], sign="fermata" if is_old else None, value="whole"
    )
    staves = [tag("Measure", voice if is_old else tags(voice=voice)) for voice in (upper, lower)]
    parts = "".join(
        tags(Part=tags(Staff="", Instrument=tags(instrumentId=name)))
        for name in ("violin", "cello")
    )
    dates = tag("metaTag", "1839", name="composed_end") + tag(
        "metaTag", "2020-01-01", name="creationDate"
    )
    return musescore(*staves, version=version, parts=parts, header=dates)


TWINS = {
    "a.krn": KERN.encode(),
    "a.musicxml": xml_twin(),
    "version2.mscx": musescore_twin("2.06"),
    "version4.mscx": musescore_twin("4.60"),
}


def kern_marks(text):
    return read_score(
        text.replace(" | ", "\t").replace(" / ", "\n").encode(), "a.krn", marks=True
    ).marks


@pytest.mark.parametrize("name", TWINS)
def test_each_format_gives_the_same_marks(name):
    score = read_score(TWINS[name], name, marks=True)
    marks = score.marks
    assert score.ticks_per_quarter == 1
    assert marks.dynamics.tolist() == [(0, 0, -2, False), (3, 0, 0, True)]
    assert marks.hairpins.tolist() == [(0, 0, 2, 1, False), (3, 0, 0, -1, True)]
    assert marks.tempo_words.tolist() == [(0, "Allegro con brio"), (3, "poco rit. e dim.")]
    assert marks.metronomes.tolist() == [(0, pytest.approx(120), True)]
    assert marks.articulations.tolist() == [
        (0, 0, Articulation.STACCATO),
        (1, 0, Articulation.TENUTO),
        (3, 0, Articulation.MARCATO),
    ]
    assert marks.slurs.tolist() == [(0, 0, 2)]
    assert marks.fermatas.tolist() == [(0, 1)]
    assert marks.lyrics.tolist() == [
        (0, 0, 0, "Ky", False),
        (1, 0, 0, "ri", False),
        (2, 0, 0, "e", True),
    ]
    assert (marks.instruments, score.header.date) == (("violin", "cello"), "1839")


@pytest.mark.parametrize("name", TWINS)
def test_marks_come_only_when_asked_for_and_change_no_note(name):
    marked, plain = (read_score(TWINS[name], name, marks=wanted) for wanted in (True, False))
    assert plain.marks is None
    assert plain.notes.tolist() == marked.notes.tolist()


@pytest.mark.parametrize(
    ("text", "dynamic"),
    [
        ("ppp", (-4, False)),
        ("mp", (-1, False)),
        ("mf", (1, False)),
        ("ff", (3, False)),
        ("sfz", (0, True)),
        ("sff", (0, True)),
        ("rinforzando", (0, True)),
        ("sfpp", (-3, True)),
        ("sempre piano", (-2, False)),
        ("Piano", None),
        ("dolce", None),
        ("m. s.", None),
    ],
)
def test_a_dynamic_has_a_level_or_is_an_accent(text, dynamic):
    assert meaning_of(text).dynamic == dynamic


@pytest.mark.parametrize("text", ["Kyrie II", "Ritornello", "Strings", "Larynx", "dolce"])
def test_other_words_are_no_tempo(text):
    assert not meaning_of(text).names_tempo


def test_kern_slurs_nest_and_follow_their_voices():
    marks = kern_marks("**kern / *^ / ((4e | 4c / 4f) | (4d / 4g) | 4e / 4a | 4f) / *v | *v / *-")
    assert marks.slurs.tolist() == [(0, 0, 1), (0, 0, 2), (1, 0, 2)]


def test_kern_lyric_spines_are_the_verses_of_the_staff_to_their_left():
    marks = kern_marks(
        "**kern | **text | **text | **kern / 4c | s&uuml;&szlig; | two | 4e / *- | *- | *- | *-"
    )
    assert marks.lyrics.tolist() == [(0, 1, 0, "süß", True), (0, 1, 1, "two", True)]


def test_a_speed_for_playback_is_not_printed_and_hidden_signs_are_left_out():
    marks = kern_marks("**kern | **dynam / *MM72.5 | * / 4c;y | fyy / *- | *-")
    assert marks.metronomes.tolist() == [(0, pytest.approx(72.5), False)]
    assert len(marks.fermatas) == len(marks.dynamics) == 0


def test_a_musicxml_slur_may_stop_in_a_voice_that_is_listed_first():
    upper = xml_note("E") + xml_note("F", tag("slur", type="stop"))
    lower = tags(backup=tags(duration=2)) + xml_note("C", tag("slur", type="start"))
    score = read_score(musicxml([upper + lower]), "a.xml", marks=True)
    assert score.marks.slurs.tolist() == [(0, 0, 1)]


def test_a_malformed_mark_is_left_out_and_refuses_nothing():
    bad = direction(tags(dynamics="<f/>"), more=tags(offset="soon")) + tag("sound", tempo="fast")
    marks = read_score(musicxml([bad + xml_note("C")]), "a.xml", marks=True).marks
    assert len(marks.dynamics) == len(marks.metronomes) == 0

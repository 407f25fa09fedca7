"""What MusicXML and MuseScore share: encodings, containers, limits, headers and properties."""

import re
import tracemalloc
import zipfile
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings, strategies

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading import read_score
from scorestyle.reading.container import MAX_MEMBERS
from scorestyle.reading.xml_document import MAX_TAGS
from scorestyle.score.limits import MAX_SCORE_BYTES, MIB
from tests.support.kern_writer import write_kern
from tests.support.random_scores import damaged, pieces, random_piece, sounding_notes
from tests.support.xml_writers import (
    musescore,
    musicxml,
    tag,
    tags,
    write_musescore,
    write_musicxml,
    zipped,
)

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=25)

WRITERS = {
    "partwise.musicxml": write_musicxml,
    "timewise.musicxml": partial(write_musicxml, timewise=True),
    "rounded.musicxml": partial(write_musicxml, divisions=256),
    "container.mxl": lambda piece: zipped({"score.xml": write_musicxml(piece)}),
    "version2.mscx": partial(write_musescore, version="2.06"),
    "version3.mscx": write_musescore,
    "version4.mscz": lambda piece: zipped({"a.mscx": write_musescore(piece, version="4.60")}),
}
NOTE = tags(note=tags(pitch=tags(step="C", octave=4), duration=1))
SCORE = musicxml([NOTE])
OTHER_SCORE = SCORE.replace(b">C<", b">D<")


def manifest(*paths):
    return tags(
        container=tags(rootfiles="".join(tag("rootfile", full_path=path) for path in paths))
    )


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(piece=pieces())
def test_a_random_score_reads_back_as_it_does_from_kern(name, piece):
    score, kern = read_score(WRITERS[name](piece), name), read_score(write_kern(piece), "a.krn")
    assert sounding_notes(score) == piece.sounding_notes()
    for table in ("notes", "rests", "bars", "meters", "keys", "written_onsets"):
        assert getattr(score, table).tolist() == getattr(kern, table).tolist()


@pytest.mark.parametrize("name", WRITERS)
@seeded
@given(data=strategies.data())
def test_a_damaged_file_is_read_or_gives_our_own_error(name, data):
    whole = WRITERS[name](random_piece(1))
    with suppress(ScoreError):
        assert read_score(data.draw(damaged(whole)), name).ticks_per_quarter > 0


@pytest.mark.parametrize("name", [name for name in WRITERS if name.endswith(("xml", "mscx"))])
@seeded
@given(data=strategies.data())
def test_a_wrong_value_is_read_or_gives_our_own_error(name, data):
    text = WRITERS[name](random_piece(1)).decode()
    start, end = data.draw(strategies.sampled_from([m.span() for m in re.finditer(r">\w+<", text)]))
    value = data.draw(strategies.sampled_from(["", "0", "-7", "1/0", "2.5", "9" * 18, "a|b", "²"]))
    with suppress(ScoreError):
        score = read_score(f"{text[:start]}>{value}<{text[end:]}".encode(), name)
        assert (score.notes["onset_ticks"] >= 0).all()


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        *[(name, name) for name in ("utf-8", "utf-16", "utf-32", "iso-8859-2", "windows-1250")],
        *[(name, "UTF-16") for name in ("utf-8", "utf-8-sig", "utf-16-le", "utf-16-be")],
    ],
)
def test_encodings(encoding, declared):
    text = musicxml([NOTE], header=tags(movement_title="Dvořák")).decode()
    data = f'<?xml version="1.0" encoding="{declared}"?>\r\n{text}'.encode(encoding)
    assert read_score(data, "a.xml").header.title == "Dvořák"


@pytest.mark.parametrize("declared", ["UTF-8", "no-such-code"])
def test_a_western_file_with_the_wrong_declaration(declared):
    text = musicxml([NOTE], header=tags(movement_title="Fauré")).decode()
    data = f'<?xml version="1.0" encoding="{declared}"?>{text}'.encode("cp1252")
    assert read_score(data, "a.xml").header.title == "Fauré"


def test_entities_are_neither_fetched_nor_expanded(tmp_path):
    (tmp_path / "other.txt").write_text("other")
    entities = f'<!ENTITY a "text"><!ENTITY b SYSTEM "{(tmp_path / "other.txt").as_uri()}">'
    score = musicxml([NOTE], header=tags(movement_title="&a; &b; &amp; &#233;"))
    data = f"<!DOCTYPE score-partwise [{entities}]>".encode() + score
    assert read_score(data, "a.xml").header.title == "&a; &b; & é"


def test_the_nameless_tag_of_old_musescore_exports_is_skipped():
    data = SCORE.replace(b"</note>", b'< default-x="-14.8" default-y="10.5"/></note>')
    assert sounding_notes(read_score(data, "a.xml")) == [(0, 1, 60)]


@pytest.mark.parametrize(
    "members",
    [
        {"deep/Score.XML": SCORE},
        {"__MACOSX/._a.xml": b"\0", "a.xml": SCORE, "parts/b.xml": OTHER_SCORE},
        {"a.xml": OTHER_SCORE, "b.xml": SCORE, "META-INF/container.xml": manifest("./B.xml")},
        {"renamed.musicxml": SCORE, "META-INF/container.xml": manifest("gone.xml")},
        {"score": SCORE, "META-INF/container.xml": manifest("score")},
    ],
)
def test_a_container_gives_its_main_score(members):
    assert sounding_notes(read_score(zipped(members), "a.mxl")) == [(0, 1, 60)]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (SCORE.replace(b"</note>", b"\n\n</chord>"), r"XML is damaged: .*\(line 3\)"),
        (SCORE[:-30], "XML is damaged: it is cut short"),
        (SCORE + SCORE, "a second document"),
        (musicxml([NOTE], header=tags(movement_title="&#xD800;")), "character that does not exist"),
        (b"<html/>", "root element is <html>"),
        (b"<opus/>", "only links to scores"),
        (musicxml([]), "no bars"),
        (zipped({"a.xml": SCORE})[:-30], "damaged or cut short"),
        (zipped({"cover.png": b""}), "holds no .musicxml or .xml"),
        (zipped({"a.xml": SCORE, "b.xml": SCORE}), "several scores"),
        (zipped({"a.xml": SCORE}, zipfile.ZIP_BZIP2), "stored or deflated"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_file_is_refused_with_the_cause(data, cause):
    with pytest.raises(ScoreError, match=cause):
        read_score(data, "a.mxl")


def with_stated_size(container, size):
    at = container.index(b"PK\x01\x02") + 24
    return container[:at] + size.to_bytes(4, "little") + container[at + 4 :]


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (
            lambda: with_stated_size(zipped({"a.xml": SCORE}), MAX_SCORE_BYTES + 1),
            "unpacks to more",
        ),
        (lambda: with_stated_size(zipped({"a.xml": b" " * 40 * MIB}), 100), "damaged"),
        (lambda: zipped(dict.fromkeys(map(str, range(MAX_MEMBERS + 1)), b"")), "members"),
        (lambda: b"<a>" * 300 + b"</a>" * 300, "nested deeper"),
        (lambda: b"<a>" * 2 * MIB, "nested deeper"),
        (lambda: b"<a/>" * (MAX_TAGS + MIB), "tags"),
    ],
)
def test_input_past_a_limit_is_refused_in_small_memory(make, cause):
    data = make()
    tracemalloc.start()
    try:
        with pytest.raises(ScoreError if cause == "damaged" else LimitError, match=cause):
            read_score(data, "a.mxl")
        assert tracemalloc.get_traced_memory()[1] < 4 * MIB
    finally:
        tracemalloc.stop()


def test_a_musicxml_header():
    people = tag("creator", "A. Poet", type="lyricist") + tag(
        "creator", "Ann\nOther", type="composer"
    )
    header = tags(
        work=tags(work_number="Op. 1", work_title="Suite"),
        movement_title="Gigue",
        identification=people + tags(rights="CC0"),
    )
    data = musicxml([NOTE], header=header).replace(
        b"</score-part>", b"<part-name>Oboe</part-name></score-part>"
    )
    found = read_score(data, "a.xml").header
    assert (found.title, found.work_title, found.catalogue) == ("Gigue", "Suite", "Op. 1")
    assert (found.composer, found.rights, found.instruments) == ("Ann Other", "CC0", ("Oboe",))
    assert found.fields["lyricist"] == "A. Poet"


def credit(text, kind=None, **layout):
    return tag("credit", tags(credit_type=kind) + tag("credit-words", text, **layout))


@pytest.mark.parametrize(
    "credits",
    [
        credit("Ann Other", "composer") + credit("Gigue", "title"),
        credit("for oboe", justify="center", font_size=12, default_y=1400)
        + credit("Gigue", justify="center", font_size=24, default_y=1500)
        + credit("A. Poet", justify="left", default_y=1300)
        + credit("Printed by us", justify="right", default_y=50)
        + credit("Ann Other", justify="right", default_y=1300),
    ],
)
def test_musicxml_credits_stand_in_for_a_blank_header(credits):
    blank = tags(
        movement_title="Untitled score",
        identification=tag("creator", "Composer / arranger", type="composer"),
        defaults=tags(page_layout=tags(page_height=1600)),
    )
    found = read_score(musicxml([NOTE], header=blank + credits), "a.xml").header
    assert (found.title, found.composer) == ("Gigue", "Ann Other")


@pytest.mark.parametrize(("stated", "composer"), [("Bo Else", "Bo Else"), ("", "Ann Other")])
def test_musescores_title_frame_stands_in_for_blank_properties(stated, composer):
    frame = tags(Text=tags(style="Title", text="<b>Gigue</b> in B<sym>accidentalFlat</sym>"))
    frame += tags(Text=tags(style="composer", text='<font size="9"/>Ann Other'))
    data = musescore(
        tags(VBox=frame, Measure=""),
        header=tag("metaTag", stated, name="composer"),
        parts=tags(Part=tags(Staff="", Instrument=tags(longName="Oboe"))),
    )
    found = read_score(data, "a.mscx").header
    assert (found.title, found.composer, found.instruments) == ("Gigue in B♭", composer, ("Oboe",))

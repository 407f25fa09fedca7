from pathlib import Path
from xml.etree import ElementTree

import pytest
import verovio

from scorestyle import read
from scorestyle.errors import ScoreError, UsageError
from scorestyle.report import engraving
from scorestyle.report.engraving import cut_out, engrave
from scorestyle.score.mei_writer import write_mei
from tests.support.invented_kern import kern_score

CASES = sorted(p for p in (Path(__file__).parents[2] / "cases").iterdir() if p.is_file())
SCORES = [path for path in CASES if path.with_suffix(".expected.csv") in CASES]
SCALE = kern_score("*k[f#], *M2/4, =1, 4g, 4a, =2, 4b, 4cc, =3, 4dd, 4ee, =4, 4ff#, 4ff, =5, 2gg")


def mei_of(cutout):
    return write_mei(cutout.score, cutout.bars, cutout.rows, cutout.highlighted)


def elements(cutout, tag):
    return [
        element.attrib
        for element in ElementTree.fromstring(mei_of(cutout)).iterfind(f".//{{*}}{tag}")
    ]


@pytest.fixture(scope="module")
def toolkit():
    verovio.enableLog(verovio.LOG_OFF)
    return verovio.toolkit()


@pytest.mark.parametrize("path", SCORES, ids=lambda path: path.name)
def test_verovio_finds_every_note_of_every_format_at_its_time_and_on_its_line(path, toolkit):
    score = read(path)
    cutout = cut_out(score, quarters=(0, score.length_ticks / score.ticks_per_quarter))
    assert toolkit.loadData(mei_of(cutout))
    moments = toolkit.renderToTimemap()
    times = {name: moment["qstamp"] for moment in moments for name in moment.get("on", ())}
    tied = {tie["endid"][1:] for tie in elements(cutout, "tie")}
    drawn = sorted(
        (round(times[name], 3), head["pname"], int(head["oct"]))
        for head in elements(cutout, "note")
        if (name := head["{http://www.w3.org/XML/1998/namespace}id"]) not in tied
    )
    expected = sorted(
        (
            round(onset / score.ticks_per_quarter, 3),
            "fcgdaeb"[(spelling + 1) % 7],
            (midi - (spelling + 1) // 7) // 12 - 1,
        )
        for onset, spelling, midi in score.sounding_notes[
            ["onset_ticks", "spelling", "midi"]
        ].tolist()
    )
    assert drawn == expected


def test_the_bars_of_the_chosen_notes_are_drawn_with_those_notes_coloured():
    (drawn,) = engrave([cut_out(SCALE, notes=[3, 4])])
    assert (drawn.first_bar, drawn.last_bar) == (2, 3)
    assert drawn.svg.count('class="note highlighted"') == 2
    assert drawn.svg.count('class="note"') == 2
    assert 'href="http' not in drawn.svg


def test_an_accidental_is_shown_where_the_key_or_the_bar_says_otherwise():
    heads = elements(cut_out(SCALE, bars=(4, 4)), "note")
    assert [head.get("accid") for head in heads] == [None, "n"]


def test_a_note_held_into_the_excerpt_is_tied_from_its_edge():
    score = kern_score("*M2/4, =1, 4c, [4d, =2, 4d], 4e")
    (drawn,) = engrave([cut_out(score, bars=(2, 2))])
    assert drawn.svg.count('class="tie"') == 1


def test_a_large_score_shows_the_staves_in_question():
    score = kern_score("|".join(["4c"] * 20))
    row = int((score.notes["staff"] == 12).argmax())
    staves = [int(staff["n"]) for staff in elements(cut_out(score, notes=[row]), "staff")]
    assert staves == [1, 2, 3, 4, 5, 6, 13, 20]


def test_unmeasured_music_is_cut_near_the_notes():
    score = kern_score(", ".join(["4c", "4d"] * 400))
    cutout = cut_out(score, notes=[500])
    assert 500 in cutout.rows and len(cutout.rows) == 64


@pytest.mark.parametrize("wrong", [{"notes": [9]}, {"notes": [-1]}, {"bars": (6, 7)}])
def test_notes_and_bars_that_the_score_lacks_are_refused(wrong):
    with pytest.raises(UsageError):
        cut_out(SCALE, **wrong)


@pytest.mark.parametrize("fault", ["os.abort()", "time.sleep(60)"])
def test_a_crash_or_a_hang_of_verovio_is_an_error_about_the_score(fault, tmp_path, monkeypatch):
    (tmp_path / "verovio.py").write_text(f"import os, time\n{fault}")
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    monkeypatch.setattr(engraving, "_SECONDS_PER_EXCERPT", 1)
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ScoreError, match="cannot be engraved"):
        engrave([cut_out(SCALE)])

"""Scores of any length in four parts, written without holding them in memory."""

import random
import zipfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path

_PARTS = 4
_STEPS = "CDEFGAB"
_MIDI_AND_TPC = [(60, 14), (62, 16), (64, 18), (65, 13), (67, 15), (69, 17), (71, 19)]


def write_long_score(path: Path, notes: int) -> Path:
    """Write quarter notes at random, in the format of the path's suffix: one of ``SUFFIXES``."""
    suffix = _ZIPPED.get(path.suffix, path.suffix)
    with ExitStack() as stack:
        file = stack.enter_context(path.open("wb"))
        if suffix != path.suffix:
            archive = zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1)
            file = stack.enter_context(stack.enter_context(archive).open(f"a{suffix}", "w"))
        for chunk in _WRITERS[suffix](notes // (4 * _PARTS)):
            file.write(chunk.encode("latin-1"))
    return path


def _kern(bars: int) -> Iterator[str]:
    def across(cell: str) -> str:
        return "\t".join([cell] * _PARTS) + "\n"

    tokens = [f"4{letter}" for letter in _STEPS + _STEPS.lower()]
    choose = random.Random(0).choices
    yield across("**kern") + across("*M4/4")
    for bar in range(1, bars + 1):
        yield across(f"={bar}") + "".join(
            "\t".join(choose(tokens, k=_PARTS)) + "\n" for _ in range(4)
        )
    yield across("*-")


def _musicxml(bars: int) -> Iterator[str]:
    notes = [
        f"<note><pitch><step>{step}</step><octave>4</octave></pitch><duration>1</duration></note>"
        for step in _STEPS
    ]
    choose = random.Random(0).choices
    yield "<score-partwise>"
    for part in range(_PARTS):
        yield f'<part id="P{part}">'
        for bar in range(1, bars + 1):
            yield f'<measure number="{bar}">{"".join(choose(notes, k=4))}</measure>'
        yield "</part>"
    yield "</score-partwise>"


def _musescore(bars: int) -> Iterator[str]:
    chords = [
        f"<Chord><durationType>quarter</durationType><Note><pitch>{midi}</pitch><tpc>{tpc}</tpc></Note></Chord>"
        for midi, tpc in _MIDI_AND_TPC
    ]
    choose = random.Random(0).choices
    yield '<museScore version="4.10"><Score>' + "<Part><Staff/><Instrument/></Part>" * _PARTS
    for _ in range(_PARTS):
        yield "<Staff>"
        for _ in range(bars):
            yield f"<Measure><voice>{''.join(choose(chords, k=4))}</voice></Measure>"
        yield "</Staff>"
    yield "</Score></museScore>"


def _mei(bars: int) -> Iterator[str]:
    notes = [f'<note dur="4" pname="{step}" oct="4"/>' for step in _STEPS.lower()]
    choose = random.Random(0).choices
    yield '<mei><music><body><mdiv><score><scoreDef meter.count="4" meter.unit="4"/><section>'
    for bar in range(1, bars + 1):
        staves = (
            f'<staff n="{staff + 1}"><layer>{"".join(choose(notes, k=4))}</layer></staff>'
            for staff in range(_PARTS)
        )
        yield f'<measure n="{bar}">{"".join(staves)}</measure>'
    yield "</section></score></mdiv></body></music></mei>"


def _abc(bars: int) -> Iterator[str]:
    choose = random.Random(0).choices
    yield "X:1\nM:4/4\nL:1/4\nK:C\n"
    for part in range(_PARTS):
        yield f"V:{part + 1}\n"
        for _ in range(bars):
            yield "".join(choose(_STEPS, k=4)) + "|\n"


def _midi(bars: int) -> Iterator[str]:
    """Yield a character for each byte. A quarter note has 96 ticks."""
    choose = random.Random(0).choices
    yield f"MThd\0\0\0\6\0\1\0{_PARTS:c}\0\x60"
    for part in range(_PARTS):
        notes = [f"\0{0x90 + part:c}{midi:c}\x40\x60{midi:c}\0" for midi, _ in _MIDI_AND_TPC]
        track = "".join(choose(notes, k=4 * bars)) + "\0\xff\x2f\0"
        yield "MTrk" + len(track).to_bytes(4).decode("latin-1") + track


def _musedata(bars: int) -> Iterator[str]:
    notes = [f"{step}4     1        q\n" for step in _STEPS]
    choose = random.Random(0).choices
    for _ in range(_PARTS):
        yield "$  K:0   Q:1   T:4/4\n"
        for bar in range(1, bars + 1):
            yield f"measure {bar}\n{''.join(choose(notes, k=4))}"
        yield "/END\n"


_WRITERS = {
    ".krn": _kern,
    ".musicxml": _musicxml,
    ".mscx": _musescore,
    ".mei": _mei,
    ".abc": _abc,
    ".mid": _midi,
    ".msd": _musedata,
}
_ZIPPED = {".mxl": ".musicxml", ".mscz": ".mscx"}
SUFFIXES = (*_WRITERS, *_ZIPPED)

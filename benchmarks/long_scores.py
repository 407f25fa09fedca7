"""Scores of any length in four parts, written without holding them in memory."""

import random
import zipfile
from collections.abc import Iterator
from pathlib import Path

_PARTS = 4
_STEPS = "CDEFGAB"
_MIDI_AND_TPC = [(60, 14), (62, 16), (64, 18), (65, 13), (67, 15), (69, 17), (71, 19)]


def write_long_score(path: Path, notes: int) -> Path:
    """Write quarter notes at random, as .krn, .mxl or .mscz by the path's suffix."""
    bars = notes // (4 * _PARTS)
    if path.suffix == ".krn":
        with path.open("w") as file:
            file.writelines(_kern(bars))
        return path
    name, chunks = ("a.xml", _musicxml) if path.suffix == ".mxl" else ("a.mscx", _musescore)
    with (
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open(name, "w") as file,
    ):
        for chunk in chunks(bars):
            file.write(chunk.encode())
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

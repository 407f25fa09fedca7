"""Humdrum ``**kern``."""

import math
import re
from itertools import islice

import numpy as np

from scorestyle.errors import LimitError
from scorestyle.reading.assembly import (
    DURATION,
    IN_CHORD,
    ONSET,
    STAFF,
    VOICE,
    Draft,
    Matrix,
    assemble,
    check_note_count,
    check_ticks,
)
from scorestyle.reading.kern.header import read_header
from scorestyle.reading.kern.scan import UNNUMBERED, Scan
from scorestyle.reading.kern.spines import MAX_SPINES
from scorestyle.reading.kern.staves import lay_out
from scorestyle.reading.kern.tokens import (
    FLAGS,
    PITCH,
    REST,
    SILENT,
    CoarseTicksError,
    unpack_rows,
)
from scorestyle.reading.text import decode_text
from scorestyle.score.limits import MAX_NOTES
from scorestyle.score.tables import Score

#: Divides into nearly every value that scores use; for the others it is refined.
_TICKS_PER_QUARTER = 2**7 * 3**2 * 5 * 7
_MAX_LINES = 2 * MAX_NOTES
_MAX_FIELDS = 8 * MAX_NOTES
_VALUE_AND_PITCH = re.compile(r"[0-9.][a-gA-G]")


def read_kern(data: bytes, *, marks: bool = False) -> Score:
    """Read a kern file. Several scores in one file follow one another."""
    text = decode_text(data)
    _check_size(text)
    ticks_per_quarter = _TICKS_PER_QUARTER
    while True:
        try:
            return assemble(_draft(Scan(text, ticks_per_quarter)), marks=marks)
        except CoarseTicksError as error:
            ticks_per_quarter = math.lcm(ticks_per_quarter, error.ticks_per_quarter)
            check_ticks(ticks_per_quarter)


def _check_size(text: str) -> None:
    """Refuse a file with too many lines, fields or notes before memory is spent on them."""
    if len(text) < MAX_NOTES:
        return
    lines, separators = text.count("\n"), text.count("\t") + text.count(" ")
    if lines > _MAX_LINES:
        raise LimitError(f"the file has more than the limit of {_MAX_LINES:,} lines")
    if separators > _MAX_FIELDS:
        raise LimitError(f"the file has more than the limit of {_MAX_FIELDS:,} fields")
    if lines + separators > MAX_NOTES:
        check_note_count(sum(1 for _ in islice(_VALUE_AND_PITCH.finditer(text), MAX_NOTES + 1)))


def _draft(scan: Scan) -> Draft:
    layout = lay_out(scan.spines.tracks)
    places = np.fromiter(scan.places, np.int64, len(scan.places))
    onsets = np.append(places[::3], scan.end)
    rows = unpack_rows(scan.tokens)
    row_tokens = np.cumsum(rows[:, FLAGS] & IN_CHORD == 0) - 1
    tracks, voices = np.divmod(places[1::3][row_tokens], MAX_SPINES)
    staves = np.array(layout.track_staves)[tracks]
    voices += np.array(layout.track_voices)[tracks] * MAX_SPINES
    written = np.array([onsets[row_tokens], *rows.T[:FLAGS], staves, voices, rows[:, FLAGS]])
    pitches = np.where(staves < 0, SILENT, rows[:, PITCH])
    return Draft(
        format="kern",
        ticks_per_quarter=scan.ticks_per_quarter,
        notes=written.compress(pitches >= 0, axis=1).T,
        rests=written.compress(pitches == REST, axis=1)[[ONSET, DURATION, STAFF, VOICE]].T,
        bars=_numbered(onsets[scan.bars[::2]], np.array(scan.bars[1::2])),
        meters=[(onsets[position], beats, unit) for position, beats, unit in scan.meters],
        keys=[
            (onsets[position], layout.track_staves[track], fifths)
            for position, track, fifths in scan.keys
        ],
        staff_parts=layout.staff_parts,
        length_ticks=scan.end,
        header=read_header(scan.records, layout.instruments),
    )


def _numbered(onsets: Matrix, numbers: Matrix) -> Matrix:
    """Number every bar. Among numbered barlines, one without a number divides a bar."""
    numbered = numbers != UNNUMBERED
    if numbered.any():
        known = numbers[numbered]
        numbers = np.append(max(known[0] - 1, 0), known)[numbered.cumsum()]
    else:
        numbers = np.append(True, onsets[1:] > onsets[:-1]).cumsum()
    return np.array([onsets, numbers]).T

"""Humdrum ``**kern``."""

import math
import re
from itertools import islice

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LimitError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.draft import (
    IN_CHORD,
    Draft,
    Matrix,
    check_note_count,
    check_ticks,
    integer_array,
)
from scorestyle.reading.kern.header import read_kern_header
from scorestyle.reading.kern.marks import add_asides, add_signs
from scorestyle.reading.kern.scan import UNNUMBERED, Scan
from scorestyle.reading.kern.spines import MAX_SPINES
from scorestyle.reading.kern.staves import lay_out
from scorestyle.reading.kern.tokens import (
    FLAGS,
    PITCH,
    REST,
    SPELLING,
    TICKS,
    CoarseTicksError,
    unpack_rows,
)
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.text import decode_text
from scorestyle.score.limits import MAX_NOTES
from scorestyle.score.tables import Score

#: Divides into nearly every value that scores use; for the others it is refined.
_TICKS_PER_QUARTER = 2**7 * 3**2 * 5 * 7
_MAX_LINES = 2 * MAX_NOTES
_MAX_FIELDS = 8 * MAX_NOTES
_VALUE_AND_PITCH = re.compile(r"[0-9.][a-gA-G]")


def read_kern(data: bytes, *, marks: bool = False) -> Score:
    """Read a kern file, with its performance marks if asked. Its sections follow one another."""
    text = decode_text(data)
    _check_size(text)
    ticks_per_quarter = _TICKS_PER_QUARTER
    while True:
        try:
            return assemble(_draft(text, ticks_per_quarter, marks))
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


def _draft(text: str, ticks_per_quarter: int, marks: bool) -> Draft:
    scan = Scan(text, ticks_per_quarter, marks=marks)
    layout = lay_out(scan.spines.tracks)
    scan.onsets.append(scan.end)
    onsets, voices = integer_array(scan.onsets), integer_array(scan.voices)
    scan.onsets = scan.voices = []  # saves memory
    rows, scan.tokens = unpack_rows(scan.tokens), []
    row_onsets = onsets[:-1]
    if len(rows) > len(voices):
        row_tokens = (rows[:, FLAGS] & IN_CHORD == 0).cumsum() - 1
        row_onsets, voices = onsets[row_tokens], voices[row_tokens]
    tracks = voices // MAX_SPINES
    staves = np.array(layout.track_staves)[tracks]
    voices %= MAX_SPINES
    voices += np.array(layout.track_voices)[tracks] * (voices.max(initial=0) + 1)
    is_pitched, pitches = staves >= 0, rows[:, PITCH]
    written = [
        row_onsets,
        rows[:, TICKS],
        pitches,
        rows[:, SPELLING],
        staves,
        voices,
        rows[:, FLAGS],
    ]
    bars = integer_array(scan.bars)
    draft = Draft(
        format="kern",
        ticks_per_quarter=ticks_per_quarter,
        notes=_gather(written, is_pitched & (pitches >= 0)),
        rests=_gather([row_onsets, rows[:, TICKS], staves, voices], is_pitched & (pitches == REST)),
        bars=_numbered(onsets[bars[::2]], bars[1::2]),
        meters=[(onsets[position], beats, unit) for position, beats, unit in scan.meters],
        keys=[
            (onsets[position], layout.track_staves[track], fifths)
            for position, track, fifths in scan.keys
        ],
        staff_parts=layout.staff_parts,
        length_ticks=scan.end,
        header=read_kern_header(scan.records, layout.names),
    )
    if marks:
        draft.marks = MarkDraft(instruments=layout.instruments)
        add_signs(draft.marks, row_onsets, staves, voices, rows[:, FLAGS])
        add_asides(draft.marks, scan.asides, onsets, layout.track_staves)
    return draft


def _gather(columns: list[Matrix], is_wanted: NDArray[np.bool_]) -> Matrix:
    """Return the wanted rows of the columns, stored by column."""
    rows = is_wanted.nonzero()[0]
    table = np.empty((len(columns), len(rows)), np.int64)
    for index, column in enumerate(columns):
        table[index] = column[rows]
    return table.T


def _numbered(onsets: Matrix, numbers: Matrix) -> Matrix:
    """Number every bar. Among numbered barlines, one without a number divides a bar."""
    numbered = numbers != UNNUMBERED
    if len(known := numbers[numbered]):
        numbers = np.concatenate([[max(known[0] - 1, 0)], known])[numbered.cumsum()]
    else:
        numbers = np.append(True, onsets[1:] > onsets[:-1]).cumsum()
    return np.array([onsets, numbers]).T

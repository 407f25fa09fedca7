"""From what a reader found, as written, to a :class:`Score`.

A reader hands over rows of integers, in any order, in ticks of its own choosing. Ties are
merged, voices numbered, restatements dropped, limits checked and tables sorted here.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.ties import PITCHES_IN_PART, Heads, find_ties
from scorestyle.score.limits import MAX_NOTES
from scorestyle.score.tables import (
    BAR_DTYPE,
    KEY_DTYPE,
    METER_DTYPE,
    NOTE_DTYPE,
    REST_DTYPE,
    Header,
    Score,
    Table,
)

Matrix = NDArray[np.int64]
#: A list of tuples, the same numbers in one flat list (faster), or an array (fastest).
Rows = list[Any] | Matrix

# Columns of a written note, and the bits of its flags.
ONSET, DURATION, MIDI, SPELLING, STAFF, VOICE, FLAGS = range(7)
TIE_START = 1
TIE_STOP = 2
ORNAMENT = 4
IN_CHORD = 8  # every note of a chord but its first

#: Semitones above C, and place on the line of fifths, of each letter. A sharp adds 1 and 7.
STEPS = {
    "C": (0, 0),
    "D": (2, 2),
    "E": (4, 4),
    "F": (5, -1),
    "G": (7, 1),
    "A": (9, 3),
    "B": (11, 5),
}

_MAX_TICKS = 2**62
_MAX_STAVES = 2**15 - 1
#: A tie may reach across a gap, as in a written-out arpeggio, but no further than this.
_MAX_TIE_GAP_QUARTERS = 4


@dataclass
class Draft:
    """A score as written. Times are ticks from its start; pitches and keys are sounding ones."""

    format: str
    ticks_per_quarter: int = 1
    #: (onset, duration, midi, spelling, staff, voice, flags). A grace note has duration 0.
    #: Any integers may name the voices; their order is kept.
    notes: Rows = field(default_factory=list)
    #: (onset, duration, staff, voice) of printed rests.
    rests: Rows = field(default_factory=list)
    #: (onset, printed number). Of rows with one onset the last holds, here and below.
    bars: Rows = field(default_factory=list)
    #: (onset, numerator, denominator)
    meters: Rows = field(default_factory=list)
    #: (onset, staff, fifths). A staff with no row at 0 starts without sharps or flats.
    keys: Rows = field(default_factory=list)
    #: The part of each staff. Left empty, each staff is a part.
    staff_parts: Sequence[int] = ()
    #: Raised to the end of the last note or rest.
    length_ticks: int = 0
    header: Header = field(default_factory=Header)
    #: In the same ticks and on the same staves as the notes; None if nobody asked for marks.
    marks: MarkDraft | None = None


def check_note_count(count: int) -> None:
    """Refuse a score with too many notes; readers may call this early."""
    if count > MAX_NOTES:
        raise LimitError(f"the score has more than the limit of {MAX_NOTES:,} notes")


def check_ticks(ticks: int) -> None:
    """Refuse a time, or a number of ticks per quarter, that 64 bits cannot hold."""
    if ticks >= _MAX_TICKS:
        raise LimitError("the score is too long, or its rhythms too fine, to be timed exactly")


def assemble(draft: Draft, *, marks: bool = False) -> Score:
    """Return the score of a draft, in the coarsest ticks that keep its notes' times exact.

    With ``marks``, a draft that has none gives empty tables of them.
    """
    found = draft.marks or (MarkDraft() if marks else None)
    check_ticks(max(draft.ticks_per_quarter, draft.length_ticks))
    notes, rests = _matrix(draft.notes, 7), _matrix(draft.rests, 4)
    bars, meters, keys = _matrix(draft.bars, 2), _matrix(draft.meters, 3), _matrix(draft.keys, 3)
    check_note_count(len(notes))
    rests = rests[rests[:, 1] > 0]

    spans = np.concatenate([notes.T[:2], rests.T[:2]], axis=1)
    check_ticks(int(spans.max(initial=0)))
    if spans.min(initial=0) < 0:
        raise ScoreError("a note or rest starts before the score does, or has a negative length")
    length = max(draft.length_ticks, int((spans[0] + spans[1]).max(initial=0)))
    times = [spans.ravel(), bars[:, 0], meters[:, 0], keys[:, 0]]
    tick = math.gcd(int(np.gcd.reduce(np.concatenate(times))), length, draft.ticks_per_quarter)
    if tick > 1:
        for columns in (notes[:, :2], rests[:, :2], bars[:, 0], meters[:, 0], keys[:, 0]):
            columns //= tick
    ticks_per_quarter, length = draft.ticks_per_quarter // tick, length // tick

    bar_table = _bar_table(bars, length)
    _check_pitches(notes, bar_table)
    staff_count = _number_voices(notes, rests)
    parts = np.asarray(draft.staff_parts if len(draft.staff_parts) else range(staff_count), int)
    written = notes[:, ONSET][(notes[:, DURATION] > 0) & (notes[:, FLAGS] & IN_CHORD == 0)]
    absorbed = _merge_ties(notes, parts, _MAX_TIE_GAP_QUARTERS * ticks_per_quarter)
    return Score(
        notes=_note_table(notes, absorbed, parts, bar_table),
        rests=_table(rests[np.lexsort((rests[:, 3], rests[:, 2], rests[:, 0]))], REST_DTYPE),
        bars=bar_table,
        meters=_meter_table(meters),
        keys=_key_table(keys, np.flatnonzero(np.bincount(notes[:, STAFF])).tolist()),
        written_onsets=np.sort(written),
        ticks_per_quarter=ticks_per_quarter,
        length_ticks=length,
        format=draft.format,
        header=draft.header,
        marks=found and found.tables(tick, length, draft.header.instruments),
    )


def _matrix(rows: Rows, width: int) -> Matrix:
    """Return a copy of the rows as an array, stored by column."""
    if isinstance(rows, np.ndarray):
        return np.array(rows.reshape(-1, width), np.int64, order="F")
    numbers = chain.from_iterable(rows) if rows and isinstance(rows[0], tuple) else rows
    try:
        return np.asfortranarray(np.fromiter(numbers, np.int64).reshape(-1, width))
    except OverflowError:
        raise LimitError("the score holds a time or a number too large for 64 bits") from None


def _table(rows: Matrix, dtype: np.dtype[np.void]) -> Table:
    table = np.zeros(len(rows), dtype)
    for column, name in enumerate(dtype.names or ()):
        table[name] = rows[:, column]
    return table


def _check_pitches(notes: Matrix, bars: Table) -> None:
    wrong = (notes[:, MIDI] < 0) | (notes[:, MIDI] > 127) | (np.abs(notes[:, SPELLING]) > 127)
    if wrong.any():
        onset = notes[wrong, ONSET].min()
        number = bars["number"][np.searchsorted(bars["onset_ticks"], onset, "right") - 1]
        raise ScoreError(f"bar {number}: a pitch lies outside the range of MIDI, C-1 to G9")


def _number_voices(notes: Matrix, rests: Matrix) -> int:
    """Number each staff's voices from 0, in place, and return how many staves there are."""
    staves = np.concatenate([notes[:, STAFF], rests[:, 2]])
    voices = np.concatenate([notes[:, VOICE], rests[:, 3]])
    staff_count = int(staves.max(initial=-1)) + 1
    if staff_count > _MAX_STAVES:
        raise LimitError(f"the score has more than the limit of {_MAX_STAVES:,} staves")
    if not voices.any():
        return staff_count
    if voices.min() < 0 or voices.max() >= 2**31:
        voices = np.unique(voices, return_inverse=True)[1]
    lines = staves << 32 | voices
    distinct = np.sort(lines)
    distinct = distinct[np.append(True, distinct[1:] > distinct[:-1])]
    numbers = np.arange(len(distinct)) - np.searchsorted(distinct, distinct >> 32 << 32)
    if numbers.max() > _MAX_STAVES:
        raise LimitError(f"a staff has more than the limit of {_MAX_STAVES:,} voices")
    voices = numbers[np.searchsorted(distinct, lines)]
    notes[:, VOICE], rests[:, 3] = voices[: len(notes)], voices[len(notes) :]
    return staff_count


def _merge_ties(notes: Matrix, parts: Matrix, max_gap: int) -> list[int]:
    """Lengthen the first note of each tie in place, and return the rows of the others."""
    flags = np.where(notes[:, DURATION] > 0, notes[:, FLAGS], 0)  # a grace note joins nothing
    starts, stops = flags & TIE_START > 0, flags & TIE_STOP > 0
    if not stops.any():
        return []
    pitches = parts[notes[:, STAFF]] * PITCHES_IN_PART + notes[:, MIDI]
    lines = notes[:, STAFF] << 16 | notes[:, VOICE]
    ends = notes[:, ONSET] + notes[:, DURATION]
    heads, tails = find_ties(Heads(notes[:, ONSET], ends, pitches, lines, starts, stops), max_gap)
    np.maximum.at(ends, heads, ends[tails])
    notes[:, DURATION] = ends - notes[:, ONSET]
    np.bitwise_or.at(notes[:, FLAGS], heads, flags[tails] & ORNAMENT)
    return tails


def _order(major: Matrix, minor: Matrix) -> Matrix:
    """Return the stable order by two keys; as one number they sort several times faster."""
    span = int(minor.max(initial=0)) + 1
    if int(major.max(initial=0)) * span < _MAX_TICKS:
        return (major * span + minor).argsort(kind="stable")
    return np.lexsort((minor, major))


def _note_table(notes: Matrix, absorbed: list[int], parts: Matrix, bars: Table) -> Table:
    voice_count, staff_count = int(notes[:, VOICE].max(initial=0)) + 1, len(parts)
    places = (notes[:, MIDI] * staff_count + notes[:, STAFF]) * voice_count + notes[:, VOICE]
    kept = np.ones(len(notes), np.bool_)
    kept[absorbed] = False
    order = _order(notes[:, ONSET], places)
    notes = notes.T.take(order[kept[order]], axis=1).T
    table = np.zeros(len(notes), NOTE_DTYPE)
    table["onset_ticks"] = notes[:, ONSET]
    table["duration_ticks"] = notes[:, DURATION]
    table["bar"] = np.searchsorted(bars["onset_ticks"], notes[:, ONSET], "right") - 1
    table["midi"] = notes[:, MIDI]
    table["part"] = parts[notes[:, STAFF]]
    table["staff"] = notes[:, STAFF]
    table["voice"] = notes[:, VOICE]
    table["spelling"] = notes[:, SPELLING]
    table["grace"] = notes[:, DURATION] == 0
    table["ornament"] = notes[:, FLAGS] & ORNAMENT
    return table


def _bar_table(bars: Matrix, length: int) -> Table:
    """Drop empty bars; music before the first bar is a pickup."""
    bars = bars[(bars[:, 0] >= 0) & (bars[:, 0] < length)]
    first = np.array([[0, 0 if len(bars) else 1]])
    bars = np.concatenate([first, bars[np.argsort(bars[:, 0], kind="stable")]])
    bars = bars[np.append(bars[1:, 0] > bars[:-1, 0], True)]
    return _table(bars, BAR_DTYPE)


def _changes(values: dict[int, Any]) -> list[tuple[int, Any]]:
    """Return (onset, value) in order, without restatements."""
    changes: list[tuple[int, Any]] = []
    for onset, value in sorted(values.items()):
        if not changes or changes[-1][1] != value:
            changes.append((onset, value))
    return changes


def _meter_table(meters: Matrix) -> Table:
    by_onset = {
        onset: (beats, unit)
        for onset, beats, unit in meters.tolist()
        if 0 < beats < 2**31 and 0 < unit < 2**31
    }
    return np.array([(onset, *meter) for onset, meter in _changes(by_onset)], METER_DTYPE)


def _key_table(keys: Matrix, staves: list[int]) -> Table:
    by_staff = {staff: {0: 0} for staff in staves}
    for onset, staff, fifths in keys.tolist():
        if staff in by_staff and abs(fifths) <= 127:
            by_staff[staff][onset] = fifths
    rows = [
        (onset, staff, fifths)
        for staff, by_onset in by_staff.items()
        for onset, fifths in _changes(by_onset)
    ]
    return np.array(sorted(rows), KEY_DTYPE)

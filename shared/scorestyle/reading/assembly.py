"""From what a reader found, as written, to a :class:`Score`.

Ties are merged, voices numbered, restatements dropped, limits checked and tables sorted here.
"""

import math
from itertools import chain
from typing import Any

import numpy as np

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.draft import (
    BLOCK_ROWS,
    DURATION,
    FLAGS,
    IN_CHORD,
    MAX_TICKS,
    MIDI,
    ONSET,
    ORNAMENT,
    SPELLING,
    STAFF,
    TIE_START,
    TIE_STOP,
    VOICE,
    Draft,
    Matrix,
    Rows,
    check_note_count,
    check_ticks,
    integer_array,
)
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.small_tables import (
    Columns,
    bar_table_of,
    key_table_of,
    meter_table_of,
    table_of,
)
from scorestyle.reading.ties import PITCHES_IN_PART, Heads, find_ties
from scorestyle.score.tables import (
    NOTE_DTYPE,
    REST_DTYPE,
    Score,
    Table,
)

_MAX_STAVES = 2**15 - 1
#: Staves times the highest voice, up to which a table of counts finds the voices in use.
_MAX_COUNTED_VOICES = 2**14
_GCD_SAMPLE = 32
#: A tie may reach across a gap, as in a written-out arpeggio, but no further than this.
_MAX_TIE_GAP_QUARTERS = 4


def assemble(draft: Draft, *, marks: bool = False) -> Score:
    """Return the score of a draft, in the coarsest ticks that keep its notes' times exact.

    Parameters
    ----------
    draft
        The score as written. It is not changed.
    marks
        Whether a draft without marks gives empty tables of them, rather than None.

    Examples
    --------
    >>> tied = [(0, 4, 60, 0, 0, 0, TIE_START), (4, 2, 60, 0, 0, 0, TIE_STOP)]
    >>> score = assemble(Draft("kern", ticks_per_quarter=4, notes=tied))
    >>> score.ticks_per_quarter, score.notes["duration_ticks"].tolist()
    (2, [3])
    """
    found = draft.marks or (MarkDraft() if marks else None)
    check_ticks(max(draft.ticks_per_quarter, draft.length_ticks))
    notes, rests = _columns(draft.notes, 7), _columns(draft.rests, 4)
    bars, meters, keys = _columns(draft.bars, 2), _columns(draft.meters, 3), _columns(draft.keys, 3)
    count = len(notes[ONSET])
    check_note_count(count)
    if np.count_nonzero(is_timed := rests[1] > 0) < len(is_timed):
        rests = [column[is_timed] for column in rests]

    # All times in one array, notes' before rests', so that each step takes one call.
    timed = [
        (notes, ONSET),
        (rests, 0),
        (notes, DURATION),
        (rests, 1),
        (bars, 0),
        (meters, 0),
        (keys, 0),
    ]
    times = np.concatenate([table[column] for table, column in timed])
    spans = times[: 2 * (count + len(rests[0]))].reshape(2, -1)
    # The bits of all these times at once show both a negative one and one that is too large.
    check_ticks(bits := int(np.bitwise_or.reduce(spans, None)))
    if bits < 0:
        raise ScoreError("a note or rest starts before the score does, or has a negative length")
    length = max(draft.length_ticks, int((spans[0] + spans[1]).max(initial=0)))
    tick = _divide_by_gcd(times, math.gcd(length, draft.ticks_per_quarter))
    ticks_per_quarter, length, start = draft.ticks_per_quarter // tick, length // tick, 0
    for table, column in timed:
        table[column] = times[start : (start := start + len(table[column]))]

    bar_table = bar_table_of(*bars, length=length)
    _check_pitches(notes, bar_table)
    staff_count = _number_voices(notes, rests, len(draft.staff_parts))
    parts = np.array(draft.staff_parts if len(draft.staff_parts) else range(staff_count), np.int64)
    written = notes[ONSET][(notes[DURATION] > 0) & (notes[FLAGS] & IN_CHORD == 0)]
    written.sort()
    absorbed = _merge_ties(notes, parts, _MAX_TIE_GAP_QUARTERS * ticks_per_quarter)
    by_onset = np.lexsort((rests[3], rests[2], rests[0]))
    return Score(
        notes=_note_table(notes, absorbed, parts, bar_table),
        rests=table_of([column[by_onset] for column in rests], REST_DTYPE),
        bars=bar_table,
        meters=meter_table_of(meters),
        keys=key_table_of(keys, np.bincount(notes[STAFF]).nonzero()[0].tolist()),
        written_onsets=written,
        ticks_per_quarter=ticks_per_quarter,
        length_ticks=length,
        format=draft.format,
        header=draft.header,
        marks=None if found is None else found.tables(tick, length, draft.header.instruments),
    )


def _columns(rows: Rows, width: int) -> Columns:
    """Return the columns of the rows. Those of an array are views, which must not be changed."""
    if not isinstance(rows, np.ndarray):
        rows = integer_array([*chain(*rows)] if rows and isinstance(rows[0], tuple) else rows)
    return list(np.asarray(rows, np.int64).reshape(-1, width).T)


def _divide_by_gcd(times: Matrix, multiple: int) -> int:
    """Divide the times in place by the greatest divisor of them and ``multiple``; return it."""
    # Dividing is far faster than Euclid's algorithm, which a few of the times mostly settle.
    tick = math.gcd(multiple, *times[:: len(times) // _GCD_SAMPLE + 1].tolist())
    while tick > 1:
        is_finer = times // tick * tick != times
        if not np.count_nonzero(is_finer):
            times //= tick
            break
        tick = math.gcd(tick, int(np.gcd.reduce(times[is_finer])))
    return tick


def _check_pitches(notes: Columns, bars: Table) -> None:
    wrong = (notes[MIDI] | np.abs(notes[SPELLING])) >> 7  # either is outside 0 to 127
    if np.count_nonzero(wrong):
        onset = notes[ONSET][wrong != 0].min()
        number = bars["number"][np.searchsorted(bars["onset_ticks"], onset, "right") - 1]
        raise ScoreError(f"bar {number}: a pitch lies outside the range of MIDI, C-1 to G9")


def _number_voices(notes: Columns, rests: Columns, declared_staves: int) -> int:
    """Number each staff's voices from 0, and return how many staves there are."""
    lines = np.concatenate([notes[STAFF], rests[2]])
    voices = np.concatenate([notes[VOICE], rests[3]])
    staff_count = int(lines.max(initial=-1)) + 1
    if max(staff_count, declared_staves) > _MAX_STAVES:
        raise LimitError(f"the score has more than the limit of {_MAX_STAVES:,} staves")
    if not np.count_nonzero(voices):
        return staff_count
    span = int(voices.max()) + 1
    if voices.min() < 0 or span * staff_count > _MAX_COUNTED_VOICES:
        # Number them through the whole score first, staff after staff.
        voices = np.unique(voices, return_inverse=True)[1]
        distinct, lines = np.unique(lines << 32 | voices, return_inverse=True)
        numbers = np.arange(len(distinct)) - distinct.searchsorted(distinct >> 32 << 32)
    else:
        lines *= span
        lines += voices
        is_used = np.bincount(lines, minlength=span * staff_count) > 0
        numbers = is_used.reshape(staff_count, span).cumsum(axis=1).ravel() - 1
    if numbers.max() > _MAX_STAVES:
        raise LimitError(f"a staff has more than the limit of {_MAX_STAVES:,} voices")
    voices, count = numbers.astype(np.int16)[lines], len(notes[VOICE])
    notes[VOICE], rests[3] = voices[:count], voices[count:]
    return staff_count


def _merge_ties(notes: Columns, parts: Matrix, max_gap: int) -> Matrix:
    """Lengthen the first note of each tie, and return the rows of the others."""
    onsets, durations, midi, _, staves, voices, flags = notes
    tied = ((flags & (TIE_START | TIE_STOP) > 0) & (durations > 0)).nonzero()[0]  # no grace notes
    if not len(tied):
        return tied
    tied = tied[onsets[tied].argsort(kind="stable")]

    def pitches_of(rows: Any) -> Matrix:
        return parts[staves[rows]] * PITCHES_IN_PART + midi[rows]

    def attacks() -> tuple[Matrix, Matrix]:
        return pitches_of(durations > 0), onsets[durations > 0]

    starts, tied_flags = onsets[tied], flags[tied]
    ends, lines = starts + durations[tied], staves[tied] << 16 | voices[tied]
    heads = Heads(
        starts, ends, pitches_of(tied), lines, tied_flags & TIE_START, tied_flags & TIE_STOP
    )
    firsts, laters = find_ties(heads, max_gap, attacks)
    np.maximum.at(ends, firsts, ends[laters])
    durations[tied] = ends - starts
    if np.count_nonzero(ornaments := tied_flags[laters] & ORNAMENT):
        notes[FLAGS] = flags.copy()
        notes[FLAGS][tied[firsts[ornaments > 0]]] |= ORNAMENT
    return tied[laters]


def _order(notes: Columns, staff_count: int) -> Matrix:
    """Return the stable order by onset, pitch, staff and voice; as one number they sort faster."""
    voice_count = int(notes[VOICE].max(initial=0)) + 1
    span = 128 * staff_count * voice_count
    if (int(notes[ONSET].max(initial=0)) + 1) * span >= MAX_TICKS:
        return np.lexsort([notes[column] for column in (VOICE, STAFF, MIDI, ONSET)])
    key = notes[ONSET] * 128
    key += notes[MIDI]
    for column, count in ((STAFF, staff_count), (VOICE, voice_count)):
        key *= count
        key += notes[column]
    return key.argsort(kind="stable")


def _note_table(notes: Columns, absorbed: Matrix, parts: Matrix, bars: Table) -> Table:
    order = _order(notes, len(parts))
    if len(absorbed):
        is_kept = np.ones(len(order), np.bool_)
        is_kept[absorbed] = False
        order = order[is_kept[order]]
    table = np.zeros(len(order), NOTE_DTYPE)
    for start in range(0, len(order), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        _fill_notes(table[block], notes, order[block], parts, bars)
    return table


def _fill_notes(table: Table, notes: Columns, order: Matrix, parts: Matrix, bars: Table) -> None:
    table["onset_ticks"] = column = notes[ONSET][order]
    table["bar"] = bars["onset_ticks"][1:].searchsorted(column, "right")
    table["duration_ticks"] = column = notes[DURATION][order]
    table["grace"] = column == 0
    table["staff"] = column = notes[STAFF][order]
    table["part"] = parts[column]
    table["midi"] = notes[MIDI][order]
    table["voice"] = notes[VOICE][order]
    table["spelling"] = notes[SPELLING][order]
    table["ornament"] = notes[FLAGS][order] & ORNAMENT

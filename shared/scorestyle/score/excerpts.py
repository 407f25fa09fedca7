"""Cutting a score down to a run of bars, to one part, or to a sample of passages."""

from bisect import bisect_left
from collections.abc import Callable
from dataclasses import fields, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.score.marks import Marks
from scorestyle.score.tables import Score, Table

_TIMED = ("notes", "rests", "bars", "meters", "keys")


def bar_edges(score: Score) -> NDArray[np.int64]:
    """Return the tick at which each bar starts, and then the end of the score."""
    return np.append(score.bars["onset_ticks"], score.length_ticks)


def excerpt(score: Score, first: int, stop: int) -> Score:
    """Return rows ``first`` to ``stop - 1`` of the bars as a score that starts at time 0.

    It has the notes that start in those bars, cut off at the last barline. The signatures in
    force are restated at time 0. Earlier marks that still hold, each staff's last dynamic level
    and the tempo marks, stay at their negative times.
    """
    onsets = score.bars["onset_ticks"]
    end = int(onsets[stop]) if stop < len(onsets) else score.length_ticks
    return _between(score, int(onsets[first]), end)


def abridge(score: Score, passages: int, notes: int) -> Score:
    """Join evenly spaced passages of about so many notes each, the first and last among them.

    The result has no marks. Passages start and end at barlines, where bars are short enough.
    """
    onsets, count = score.notes["onset_ticks"], len(score.notes)

    def edge(row: int) -> int:
        if not 0 < row < count:
            return score.length_ticks if row else 0
        bar = int(score.bars["onset_ticks"][score.notes["bar"][row]])
        return bar if row - bisect_left(onsets, bar) < notes // 2 else int(onsets[row])

    firsts = np.linspace(0, count - notes, passages).astype(int).tolist()
    spans = sorted({(edge(first), edge(first + notes)) for first in firsts})
    cuts = [_between(replace(score, marks=None), start, end) for start, end in spans if start < end]
    ticks = bars = 0
    for cut in cuts:
        for name in _TIMED:
            getattr(cut, name)["onset_ticks"] += ticks
        cut.written_onsets[:] += ticks
        cut.notes["bar"] += bars
        ticks, bars = ticks + cut.length_ticks, bars + len(cut.bars)
    joined: dict[str, Any] = {
        name: np.concatenate([getattr(cut, name) for cut in cuts], dtype=getattr(score, name).dtype)
        for name in (*_TIMED, "written_onsets")
    }
    return replace(score, length_ticks=ticks, marks=None, **joined)


def part_of(score: Score, part: int) -> Score:
    """Return one part, counted from 0, as a score of the same length and the same bars.

    Parts and staves keep their numbers.
    """
    is_own = score.notes["part"] == part
    notes = score.notes[is_own]
    staves = np.unique(notes["staff"])

    def own(table: Table) -> Table:
        return table[np.isin(table["staff"], staves)] if _has_staves(table) else table

    # Written notes are listed without their staves. Those that the other voices cannot account
    # for, by starting or holding a note, continue this part's ties.
    times, written = np.unique(score.written_onsets, return_counts=True)
    starts, _ = _chord_spans(notes)
    other_starts, other_ends = _chord_spans(score.notes[~is_own])
    others = other_starts.searchsorted(times, "right") - other_ends.searchsorted(times, "right")
    started = starts.searchsorted(times, "right") - starts.searchsorted(times)
    return replace(
        score,
        notes=notes,
        rests=own(score.rests),
        keys=own(score.keys),
        written_onsets=times.repeat(np.minimum(written, np.maximum(started, written - others))),
        marks=score.marks and _each_table(score.marks, own),
    )


def _between(score: Score, start: int, end: int) -> Score:
    first = len(_before(score.bars, start + 1)) - 1
    bars = _from(score.bars[first : max(len(_before(score.bars, end)), first + 1)], start)
    bars["onset_ticks"][0] = 0
    # Grace notes may follow the score's last note.
    notes = _starting_in(score.notes, start, end + (end == score.length_ticks))
    notes["bar"] = np.clip(notes["bar"] - first, 0, len(bars) - 1)
    notes["duration_ticks"] = np.minimum(
        notes["duration_ticks"], end - start - notes["onset_ticks"]
    )
    low, high = score.written_onsets.searchsorted([start, end])
    return replace(
        score,
        notes=notes,
        rests=_starting_in(score.rests, start, end),
        bars=bars,
        meters=_in_force(score.meters, start, end),
        keys=_in_force(score.keys, start, end),
        written_onsets=score.written_onsets[low:high] - start,
        length_ticks=end - start,
        marks=score.marks and _marks_between(score.marks, start, end),
    )


def _chord_spans(notes: Table) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the sorted starts and the sorted ends of each voice's notes, a chord as one."""
    notes = notes[~notes["grace"]]
    attack = np.unique(notes["onset_ticks"], return_inverse=True)[1]
    chord = attack << 32 | notes["staff"].astype(np.int64) << 16 | notes["voice"]
    notes = notes[np.unique(chord, return_index=True)[1]]
    return notes["onset_ticks"], np.sort(notes["onset_ticks"] + notes["duration_ticks"])


def _marks_between(marks: Marks, start: int, end: int) -> Marks:
    cut = _each_table(marks, lambda table: _starting_in(table, start, end))
    earlier = _before(marks.dynamics, start)
    levels = _from(np.sort(_latest(earlier[earlier["level"] != 0])), start)
    return replace(
        cut,
        dynamics=np.concatenate([levels, cut.dynamics]),
        tempo_words=_from(_before(marks.tempo_words, end), start),
        metronomes=_from(_before(marks.metronomes, end), start),
    )


def _each_table(marks: Marks, cut: Callable[[Table], Table]) -> Marks:
    tables = {field.name: getattr(marks, field.name) for field in fields(marks)}
    cuts: dict[str, Any] = {n: cut(t) for n, t in tables.items() if isinstance(t, np.ndarray)}
    return replace(marks, **cuts)


def _has_staves(table: Table) -> bool:
    return "staff" in (table.dtype.names or ())


def _before(table: Table, time: int) -> Table:
    # Bisection reads a few rows, where ``searchsorted`` would first copy the whole column.
    return table[: bisect_left(table["onset_ticks"], time)]


def _from(table: Table, start: int) -> Table:
    rows = table.copy()
    rows["onset_ticks"] -= start
    return rows


def _starting_in(table: Table, start: int, end: int) -> Table:
    """Return the rows with an onset in the span, timed from its start."""
    return _from(_before(table, end)[len(_before(table, start)) :], start)


def _latest(table: Table) -> Table:
    """Return the last row of each staff."""
    backwards = table[::-1]
    if not _has_staves(table):
        return backwards[:1].copy()
    return backwards[np.unique(backwards["staff"], return_index=True)[1]]


def _in_force(signatures: Table, start: int, end: int) -> Table:
    """Return each staff's signature at the start of the span, and then the changes within it."""
    opening = _latest(_before(signatures, start + 1))
    opening["onset_ticks"] = 0
    changes = _starting_in(signatures, start, end)
    return np.concatenate([opening, changes[changes["onset_ticks"] > 0]], dtype=signatures.dtype)

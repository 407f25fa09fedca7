"""Strands laid on one clock, once it is settled where their barlines fall."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import accumulate, chain
from math import lcm
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.reading.clock import QUARTER, Time
from scorestyle.reading.draft import (
    BLOCK_ROWS,
    DURATION,
    FLAGS,
    IN_CHORD,
    MIDI,
    ONSET,
    ORNAMENT,
    STAFF,
    TIE_START,
    TIE_STOP,
    VOICE,
    Draft,
    Matrix,
    check_ticks,
    integer_array,
)
from scorestyle.reading.strands import BAR, REST, ROW_WIDTH, Place, Strand


class Timeline:
    """Strands laid on one clock: ``rows`` is a matrix of all their rows, in absolute ticks."""

    def __init__(self, strands: Sequence[Strand], bar_starts: Sequence[list[Time]]) -> None:
        """Take the strands' rows away; for each is given the start of every bar, then the end."""
        self._strands = strands
        self._scale = lcm(*(strand.scale for strand in strands))
        self._starts = bar_starts
        self._length = int(max(starts[-1] for starts in self._starts) * self._scale)
        check_ticks(self._length)
        row_counts = [strand.row_count for strand in strands]
        self.rows = np.empty((sum(row_counts), ROW_WIDTH), np.int64)
        # Bars are counted through all the strands, so that one lookup places every row.
        starts = integer_array(self._whole_ticks(list(chain.from_iterable(bar_starts))))
        first_bars = list(accumulate(map(len, bar_starts[:-1]), initial=0))
        filled = 0
        for strand in strands:
            for block in self._take_rows(strand):
                self.rows[filled : (filled := filled + len(block))] = block
        for column in (ONSET, DURATION):
            check_ticks(int(self.rows[:, column].max(initial=0)))
        self.rows[:, BAR] += np.array(first_bars).repeat(row_counts)
        self.rows[:, ONSET] += starts[self.rows[:, BAR]]
        self._bar_ends = starts[1:]

    def _take_rows(self, strand: Strand) -> Iterator[Matrix]:
        blocks, listed = strand.packed[::-1], strand.rows
        strand.clear()
        while blocks:
            block = blocks.pop()
            check_ticks(int(block[:, :2].max()) * self._scale)
            block[:, [ONSET, DURATION]] *= self._scale
            yield block
        if self._scale > 1:
            listed = listed.copy()
            for column in (ONSET, DURATION):
                listed[column::ROW_WIDTH] = self._whole_ticks(listed[column::ROW_WIDTH])
        yield integer_array(listed).reshape(-1, ROW_WIDTH)

    def _whole_ticks(self, times: list[Any]) -> list[int]:
        return times if self._scale == 1 else [int(time * self._scale) for time in times]

    def _reach(self, strand: int) -> tuple[Time, int]:
        return self._starts[strand][-1], len(self._strands[strand].numbers)

    def time(self, strand: int, bar: int, onset: Time = 0) -> int:
        """Return the absolute time of a place in a strand, kept within the score."""
        return self.clock(strand)((bar, onset))

    def clock(self, strand: int) -> Callable[[Place], int]:
        """Return :meth:`time` as a function of a place in one strand."""
        starts, scale, length = self._starts[strand], self._scale, self._length
        last = len(starts) - 1

        def time(place: Place) -> int:
            bar, onset = place
            ticks = int((starts[last if bar > last else bar if bar > 0 else 0] + onset) * scale)
            return length if ticks > length else ticks if ticks > 0 else 0

        return time

    def draft(self, format_name: str, without_staves: Collection[int] = ()) -> Draft:
        """Use the rows up for a draft. The longest strand gives bars, the top one meters."""
        is_rest = self.rows[:, FLAGS] & REST > 0
        is_note = ~is_rest
        if without_staves:
            is_kept = ~np.isin(self.rows[:, STAFF], list(without_staves))
            is_note, is_rest = is_note & is_kept, is_rest & is_kept
        rests = self.rows.compress(is_rest, 0)
        notes = _compress_in_place(self.rows, is_note)[:, :BAR]
        _lift_ornaments(notes)
        _close_ties(notes)
        draft = Draft(format_name, QUARTER * self._scale, notes, length_ticks=self._length)
        room = self._bar_ends[rests[:, BAR]] - rests[:, ONSET]
        rests[:, DURATION] = np.minimum(rests[:, DURATION], room)
        draft.rests = rests.take([ONSET, DURATION, STAFF, VOICE], 1)
        longest = max(range(len(self._strands)), key=self._reach)
        starts = self._whole_ticks(self._starts[longest])
        numbers = self._strands[longest].numbers
        draft.bars = integer_array([*starts[: len(numbers)], *numbers]).reshape(2, -1).T
        meters: list[tuple] = []
        keys: list[tuple] = []
        for index, strand in enumerate(self._strands):
            keys += [(self.time(index, bar, at), *key) for bar, at, *key in strand.keys]
            if not meters:
                meters = [(self.time(index, bar, at), *meter) for bar, at, *meter in strand.meters]
        draft.meters = [meter for meter in meters if meter[0] < max(self._length, 1)]
        draft.keys = [key for key in keys if key[0] < max(self._length, 1)]
        return draft


def _compress_in_place(rows: Matrix, is_kept: NDArray[np.bool_]) -> Matrix:
    """Move the kept rows to the top, a block at a time, so that no second matrix is needed."""
    count = 0
    for start in range(0, len(rows), BLOCK_ROWS):
        block = slice(start, start + BLOCK_ROWS)
        kept = rows[block].compress(is_kept[block], 0)
        rows[count : (count := count + len(kept))] = kept
    return rows[:count]


def _lift_ornaments(notes: Matrix) -> None:
    """Give a chord's ornament, which editors hang on its first note, to its top note."""
    flags = notes[:, FLAGS]
    for first in (flags & (ORNAMENT | IN_CHORD) == ORNAMENT).nonzero()[0].tolist():
        end = first + 1
        while end < len(flags) and flags[end] & IN_CHORD:
            end += 1
        top = first + notes[first:end, MIDI].argmax() if end > first + 1 else first
        if not flags[top] & ORNAMENT:
            flags[[first, top]] ^= ORNAMENT


def _close_ties(notes: Matrix) -> None:
    """End a tie whose end is not marked at the very next note of its voice and pitch."""
    flags = notes[:, FLAGS]
    if np.count_nonzero(flags & TIE_START) <= np.count_nonzero(flags & TIE_STOP):
        return
    timed = np.flatnonzero(notes[:, DURATION])
    order = timed[np.lexsort([notes[timed, column] for column in (ONSET, VOICE, STAFF, MIDI)])]
    open_ = np.flatnonzero(flags[order[:-1]] & TIE_START)
    before, after = notes[order[open_]], notes[order[open_ + 1]]
    same = [MIDI, STAFF, VOICE]
    follows = (before[:, same] == after[:, same]).all(axis=1)
    follows &= before[:, ONSET] + before[:, DURATION] == after[:, ONSET]
    flags[order[open_[follows] + 1]] |= TIE_STOP

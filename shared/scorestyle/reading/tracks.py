"""Voices or parts that each keep their own time, as in ABC and MuseData, joined into one draft."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise
from typing import Any

import numpy as np

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import QUARTER, WHOLE, Time
from scorestyle.reading.draft import DURATION, FLAGS, Draft, Matrix, integer_array
from scorestyle.reading.mark_draft import MarkDraft

NOTE_WIDTH, REST_WIDTH = FLAGS + 1, 4
_BLOCK_NUMBERS = 2**16


@dataclass
class Track:
    """Rows as a draft has them, in flat lists, timed from the track's own start."""

    notes: list[Any] = field(default_factory=list)
    rests: list[Any] = field(default_factory=list)
    meters: list[tuple[Time, int, int]] = field(default_factory=list)
    keys: list[tuple[Time, int, int]] = field(default_factory=list)
    marks: MarkDraft | None = None
    #: The start of each bar, and then the end of the last.
    barlines: list[Time] = field(default_factory=lambda: [0])
    #: Printed numbers, by the index of the bar. The others are counted.
    numbers: dict[int, int] = field(default_factory=dict)

    @property
    def row_count(self) -> int:
        """How many notes and rests there are so far."""
        return len(self.notes) // NOTE_WIDTH + len(self.rests) // REST_WIDTH


def join_tracks(movements: Sequence[Sequence[Track]], format_name: str, scale: int) -> Draft:
    """Return the draft of movements that follow one another, which uses up their notes and rests.

    Tracks with as many bars meet at every barline; otherwise each keeps its own count. ``scale``
    makes a whole number of every time.
    """
    whole, bars = Track(), []
    start: Time = 0
    for tracks in filter(None, movements):
        starts = _shared_barlines([track.barlines for track in tracks], start)
        lead = max(range(len(tracks)), key=lambda index: starts[index][-1])
        for index, track in enumerate(tracks):
            ticks = _move(track, starts[index], scale)
            whole.keys += [(ticks(at), staff, fifths) for at, staff, fifths in track.keys]
            if index == lead:
                whole.meters += [(ticks(at), count, unit) for at, count, unit in track.meters]
                bars += [
                    each for at, number in _numbered_bars(track) for each in (ticks(at), number)
                ]
            if track.marks:
                whole.marks = whole.marks or MarkDraft()
                whole.marks.extend(track.marks, ticks)
        start = starts[lead][-1]
    notes = _take_rows([track.notes for tracks in movements for track in tracks], NOTE_WIDTH)
    rests = _take_rows([track.rests for tracks in movements for track in tracks], REST_WIDTH)
    if not len(notes) and not start:
        raise ScoreError("the file has no notes")
    rows = notes, rests, _take_rows([bars], 2), whole.meters, whole.keys
    length = int(start * scale)
    return Draft(format_name, QUARTER * scale, *rows, length_ticks=length, marks=whole.marks)


def _take_rows(lists: list[list[int]], width: int) -> Matrix:
    """Move flat lists into one matrix, a block at a time, so that no row is held twice."""
    numbers = np.empty(end := sum(map(len, lists)), np.int64)
    for listed in reversed(lists):
        while block := listed[-_BLOCK_NUMBERS:]:
            del listed[-_BLOCK_NUMBERS:]
            end -= len(block)
            numbers[end : end + len(block)] = integer_array(block)
    return numbers.reshape(-1, width)


def _shared_barlines(own: list[list[Time]], start: Time) -> list[list[Time]]:
    if len({len(barlines) for barlines in own}) == 1 < len(own):
        lengths = [[end - at for at, end in pairwise(barlines)] for barlines in own]
        return [list(accumulate(map(max, *lengths), initial=start))] * len(own)
    return [[start + at for at in barlines] for barlines in own] if start else own


def _move(track: Track, barlines: list[Time], scale: int) -> Callable[[Time], int]:
    """Move a track's notes and rests to these barlines, and return what moves its other times."""
    if scale == 1 and barlines == track.barlines:
        return int
    ticks = _conversion(track.barlines, barlines, scale)
    for rows, width in ((track.notes, NOTE_WIDTH), (track.rests, REST_WIDTH)):
        rows[::width] = map(ticks, rows[::width])
        rows[DURATION::width] = [int(each * scale) for each in rows[DURATION::width]]
    return ticks


def _conversion(own: list[Time], shared: list[Time], scale: int) -> Callable[[Time], int]:
    def ticks(time: Time) -> int:
        bar = max(bisect_right(own, time) - 1, 0)
        return int((time - own[bar] + shared[bar]) * scale)

    return ticks


def _numbered_bars(track: Track) -> list[tuple[Time, int]]:
    """Count the bars. A pickup is bar 0, and the halves of a split bar share their number."""
    bars: list[tuple[Time, int]] = []
    meters = track.meters[::-1]
    number = full = 0
    lacking: Time = 0
    for index, (start, end) in enumerate(pairwise(track.barlines)):
        while meters and meters[-1][0] <= start:
            _, count, unit = meters.pop()
            full = WHOLE * count // unit
        length = end - start
        goes_on = length == lacking if index else length < full
        number = track.numbers.get(index, number + (not goes_on))
        lacking = 0 if goes_on else full - length
        bars.append((start, number))
    return bars

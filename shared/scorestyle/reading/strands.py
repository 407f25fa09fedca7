"""Music that is written one part or staff after another, each a row of bars.

MusicXML and MuseScore readers time each note from its own barline. Where the barlines fall is
settled afterwards, for all strands together.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from itertools import chain
from mmap import mmap
from typing import Any

import numpy as np

from scorestyle.errors import LimitError
from scorestyle.reading.clock import Clock, Time
from scorestyle.reading.draft import (
    DURATION,
    FLAGS,
    IN_CHORD,
    ONSET,
    STAFF,
    Matrix,
    check_note_count,
    integer_array,
)
from scorestyle.score.limits import MAX_BARS

#: The index of a bar, and a time within it.
Place = tuple[int, Time]

#: A row is a note as a draft holds it, and then the index of its bar.
BAR = FLAGS + 1
ROW_WIDTH = BAR + 1
#: The flag of a row that is a printed rest.
REST = 2 * IN_CHORD

#: How far back :meth:`Strand.nearest_time` looks.
_RECENT_ROWS = 256
#: A strand packs its older rows once it lists this many numbers.
_MAX_LISTED = 2**16
_BARS_KEPT_LISTED = 4


@dataclass
class Strand(Clock):
    """A MusicXML part or a MuseScore staff."""

    #: Rows, flat. Onsets here and below count from the start of their bar.
    rows: list[Any] = field(default_factory=list)
    #: Where each bar of ``rows`` begins in it.
    bar_offsets: list[int] = field(default_factory=list)
    #: The printed number of each bar.
    numbers: list[int] = field(default_factory=list)
    #: (bar, onset, numerator, denominator)
    meters: list[tuple[int, Time, int, int]] = field(default_factory=list)
    #: (bar, onset, staff, fifths)
    keys: list[tuple[int, Time, int, int]] = field(default_factory=list)
    #: The rows before those of ``rows``, as :meth:`pack` has left them.
    packed: list[Matrix] = field(default_factory=list)
    _packed_count: int = 0
    _may_pack: bool = True

    @property
    def row_count(self) -> int:
        """How many notes and rests there are so far."""
        return self._packed_count + len(self.rows) // ROW_WIDTH

    def pack(self) -> None:
        """Between bars, save memory: move a long strand's older rows into an array."""
        kept = self.bar_offsets[-_BARS_KEPT_LISTED:]
        if kept and kept[0] > _MAX_LISTED and self.scale == 1 and self._may_pack:
            # Unlike the heap's, mapped memory goes back to the system as soon as it is freed.
            block = np.frombuffer(mmap(-1, 8 * kept[0]), np.int64)
            block[:] = integer_array(self.rows[: kept[0]])
            self.packed.append(block.reshape(-1, ROW_WIDTH))
            self._packed_count += len(self.packed[-1])
            del self.rows[: kept[0]]
            self.bar_offsets = [offset - kept[0] for offset in kept]

    def _unpack(self) -> None:
        """List every row again, for good."""
        self._may_pack = False
        if self.packed:
            rows = np.concatenate(self.packed)
            bars = np.arange(len(self.numbers) - len(self.bar_offsets))
            offsets = (rows[:, BAR].searchsorted(bars) * ROW_WIDTH).tolist()
            self.bar_offsets = offsets + [offset + rows.size for offset in self.bar_offsets]
            self.rows[:0] = rows.ravel().tolist()
            self.packed, self._packed_count = [], 0

    def clear(self) -> None:
        """Forget the notes and rests, but not the bars."""
        self.rows, self.packed, self._packed_count = [], [], 0

    def begin_bar(self, number: int) -> int:
        """Start the next bar and return its index."""
        self.bar_offsets.append(len(self.rows))
        self.numbers.append(number)
        return len(self.numbers) - 1

    def repeat_bar(self, bars_back: int, staff: int) -> bool:
        """Fill a staff's present bar from an earlier one; False if it has notes of its own."""
        bar = len(self.numbers) - 1
        if not 0 < bars_back <= bar:
            return False
        present = self._rows_between(self.bar_offsets[-1], len(self.rows))
        if any(row[STAFF] == staff and row[FLAGS] != REST for row in present):
            return False
        if bars_back >= len(self.bar_offsets):
            self._unpack()
        earlier = self._rows_between(self.bar_offsets[-bars_back - 1], self.bar_offsets[-bars_back])
        kept = [row for row in present if row[STAFF] != staff]
        kept += [[*row[:BAR], bar] for row in earlier if row[STAFF] == staff]
        self.rows[self.bar_offsets[-1] :] = chain.from_iterable(kept)
        check_note_count(self.row_count)
        return True

    def stretch_bar(self, bar: int, length: Time, new_length: Time) -> None:
        """Scale the notes and rests of a bar."""
        self._unpack()
        factor = Fraction(new_length, length)
        start, end, *_ = *self.bar_offsets[bar : bar + 2], len(self.rows)
        for row in range(start, end, ROW_WIDTH):
            for at in (row + ONSET, row + DURATION):
                self.rows[at] = self.ticks(self.rows[at] * factor.numerator, factor.denominator)

    def _rows_between(self, start: int, end: int) -> list[list[Any]]:
        return [self.rows[at : at + ROW_WIDTH] for at in range(start, end, ROW_WIDTH)]

    def nearest_time(self, guesses: Sequence[Time], slack: Time, bar_length: Time) -> Time:
        """Undo rounding: return the barline, or start or end of a note, that a guess aims at.

        With none of them within ``slack`` of any guess, the first guess stands.
        """
        start = max(self.bar_offsets[-1], len(self.rows) - _RECENT_ROWS * ROW_WIDTH)
        onsets, durations = (self.rows[start + column :: ROW_WIDTH] for column in (ONSET, DURATION))
        known = [0, bar_length, *onsets, *map(sum, zip(onsets, durations, strict=True))]
        miss, time = min((max(at - guess, guess - at), at) for at in known for guess in guesses)
        return time if miss <= slack else guesses[0]


def check_size(strands: Iterable[Strand]) -> None:
    """Refuse strands that have grown past the limits, and pack the others."""
    rows = bars = 0
    for strand in strands:
        rows, bars = rows + strand.row_count, bars + len(strand.numbers)
        strand.pack()
    check_note_count(rows)
    if bars > MAX_BARS:
        raise LimitError(f"the parts together have more than the limit of {MAX_BARS:,} bars")

"""What a reader hands over: rows of integers, in any order, in ticks of its own choosing."""

import struct
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.errors import LimitError
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.score.limits import MAX_NOTES
from scorestyle.score.tables import Header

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

#: Long tables are worked on in blocks of this size, so that no second copy of them is needed.
BLOCK_ROWS = 2**16

MAX_TICKS = 2**62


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
    if ticks >= MAX_TICKS:
        raise LimitError("the score is too long, or its rhythms too fine, to be timed exactly")


def integer_array(numbers: Sequence[int]) -> Matrix:
    """Return integers as an array, in half the time of numpy's own conversions."""
    array = np.empty(len(numbers), np.int64)
    try:
        struct.Struct(f"{len(numbers)}q").pack_into(array.data, 0, *numbers)
    except struct.error:
        raise LimitError("the score holds a time or a number too large for 64 bits") from None
    return array

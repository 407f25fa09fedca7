"""The note table: what every reader gives, and all that features see.

Time is exact, in integer ticks from the start of the score; ``Score.ticks_per_quarter`` gives
the unit. Pitches and keys are at concert pitch. Repeats stand as written.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from scorestyle.score.marks import Marks

Table = NDArray[np.void]

#: Pitched notes with ties merged, a row per pitch of a chord. Cue notes are left out.
#: Sorted by onset, then pitch, staff and voice.
NOTE_DTYPE = np.dtype(
    [
        ("onset_ticks", np.int64),
        ("duration_ticks", np.int64),  # 0 for a grace note, otherwise positive
        ("bar", np.int32),  # row of Score.bars in which the note starts
        ("midi", np.int16),
        ("part", np.int16),  # from 0, top to bottom
        ("staff", np.int16),  # from 0, top to bottom, through the whole score
        ("voice", np.int16),  # from 0 within its staff
        ("spelling", np.int8),  # on the line of fifths: F -1, C 0, G 1, F sharp 6
        ("grace", np.bool_),
        ("ornament", np.bool_),  # trill, mordent, turn or tremolo
    ],
    align=True,
)

#: Printed rests, by onset. Invisible rests and gaps are only the absence of notes.
REST_DTYPE = np.dtype(
    [
        ("onset_ticks", np.int64),
        ("duration_ticks", np.int64),
        ("staff", np.int16),
        ("voice", np.int16),
    ],
    align=True,
)

#: Bars by onset; the first starts at 0. ``number`` is the printed one, 0 for a pickup.
BAR_DTYPE = np.dtype([("onset_ticks", np.int64), ("number", np.int32)], align=True)

#: Time signatures by onset, without restatements. Empty when the score gives none.
METER_DTYPE = np.dtype(
    [("onset_ticks", np.int64), ("numerator", np.int32), ("denominator", np.int32)], align=True
)

#: Key signatures by onset, then staff, without restatements. Flats are negative. Every staff
#: that has notes has a row at onset 0.
KEY_DTYPE = np.dtype(
    [("onset_ticks", np.int64), ("staff", np.int16), ("fifths", np.int8)], align=True
)


@dataclass(frozen=True)
class Header:
    """What a file says about itself. Labels may use it; features and models never do."""

    title: str = ""  # of this piece or movement
    work_title: str = ""  # of the work that it belongs to
    catalogue: str = ""  # opus or catalogue number, as in "Op. 2 No. 1" or "BWV 846"
    composer: str = ""
    rights: str = ""
    #: A name for each part, as "piano" or "Violin I"; empty where the file gives none.
    instruments: tuple[str, ...] = ()
    #: Every header field under the format's own name for it.
    fields: Mapping[str, str] = field(default_factory=dict)
    #: The date of composition as written, such as "1839" or "1781/12/-1782/01/".
    date: str = ""


@dataclass(frozen=True, eq=False)
class Score:
    """One piece of music as tables. Any of them but ``bars`` may be empty."""

    notes: Table
    rests: Table
    bars: Table
    meters: Table
    keys: Table
    #: Sorted onsets of the notes as written: before ties merge, a chord once, no grace notes.
    written_onsets: NDArray[np.int64]
    ticks_per_quarter: int
    length_ticks: int
    format: str = ""  # kern, musicxml, musescore, midi, abc, mei or musedata
    header: Header = field(default_factory=Header)
    #: None unless the score was read with ``marks=True``.
    marks: Marks | None = None

    @property
    def sounding_notes(self) -> Table:
        """The notes without the grace notes."""
        return self.notes[~self.notes["grace"]]

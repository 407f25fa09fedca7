"""Performance marks: what an edition prints around the notes.

Times are in the ticks of the score, rounded down. Every table is sorted by onset, then staff.
A mark that several voices or notes of one staff carry at one time is listed once.
"""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray


class Articulation(IntEnum):
    """The kinds of articulation. A combined sign, such as portato, counts as each of its parts."""

    STACCATO = 0
    STACCATISSIMO = 1
    TENUTO = 2
    ACCENT = 3
    MARCATO = 4


_PLACE = [("onset_ticks", np.int64), ("staff", np.int16)]

#: ``level`` is -1 for mp, -2 for p, -3 for pp; 1 for mf, 2 for f, 3 for ff; and so on. It is 0 for
#: an accent that sets no level, such as sfz. An fp is an accent with the level of p.
DYNAMIC_DTYPE = np.dtype([*_PLACE, ("level", np.int8), ("accent", np.bool_)])

#: ``direction`` is 1 for growing and -1 for fading. ``in_words`` marks a "cresc." or "dim.". The
#: duration is 0 where no end is marked.
HAIRPIN_DTYPE = np.dtype(
    [*_PLACE, ("duration_ticks", np.int64), ("direction", np.int8), ("in_words", np.bool_)]
)

#: Tempos and their changes as written, such as "Allegro con brio" or "rit.", for the whole score.
TEMPO_WORD_DTYPE = np.dtype([("onset_ticks", np.int64), ("text", object)])

#: ``printed`` is False for a speed that the file gives for playback alone.
METRONOME_DTYPE = np.dtype(
    [("onset_ticks", np.int64), ("quarters_per_minute", np.float64), ("printed", np.bool_)]
)

#: ``kind`` is an :class:`Articulation`.
ARTICULATION_DTYPE = np.dtype([*_PLACE, ("kind", np.int8)])

#: The duration reaches from the onset of the first note to the onset of the last.
SLUR_DTYPE = np.dtype([*_PLACE, ("duration_ticks", np.int64)])

FERMATA_DTYPE = np.dtype(_PLACE)

#: Verses count from 0. The text has no hyphens at its ends.
LYRIC_DTYPE = np.dtype([*_PLACE, ("verse", np.int16), ("text", object), ("ends_word", np.bool_)])


@dataclass(frozen=True, eq=False)
class Marks:
    """The performance marks of a score. Any table may be empty."""

    dynamics: NDArray[np.void]
    hairpins: NDArray[np.void]
    tempo_words: NDArray[np.void]
    metronomes: NDArray[np.void]
    articulations: NDArray[np.void]
    slurs: NDArray[np.void]
    fermatas: NDArray[np.void]
    lyrics: NDArray[np.void]
    #: What plays each part, in lower case: the file's standard name for the instrument, such as
    #: "violin" or "strings.violin", or else the part's name. Empty where the file gives neither.
    instruments: tuple[str, ...]

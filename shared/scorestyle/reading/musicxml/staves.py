"""Which staff a note belongs to, where that is not the one it is printed on."""

from collections.abc import Sequence

import numpy as np

from scorestyle.reading.draft import DURATION, FLAGS, IN_CHORD, ONSET, STAFF, VOICE, Matrix
from scorestyle.reading.musicxml.attributes import Attributes
from scorestyle.reading.strands import BAR, REST
from scorestyle.reading.tablature import repeating_staves

#: Each costs a pass over its part.
_MAX_CROSSING_VOICES = 64


def settle_staves(
    rows: Matrix, parts: Sequence[Attributes], first_staves: Sequence[int], staff_parts: list[int]
) -> set[int]:
    """Keep each voice on one staff, as the other formats do; return staves that add no notes."""
    drums: set[int] = set()
    alternates: list[int] = []
    for part, first in zip(parts, first_staves, strict=True):
        alternates += [first + staff for staff in part.alternates if staff < part.staff_count]
        if part.staff_count == 1 and not part.has_unpitched:
            continue
        # Rows are in the order of their parts, so bisection finds a part's although staves mix.
        own = rows[slice(*rows[:, STAFF].searchsorted([first, first + part.staff_count]))]
        if part.has_unpitched:
            pitched = own[own[:, FLAGS] & REST == 0, STAFF].tolist()
            drums |= {first + staff for staff in part.has_unpitched}.difference(pitched)
        elif not part.alternates:
            _bring_voices_home(own, first, part.staff_count)
    return drums.union(repeating_staves(rows, staff_parts, alternates))


def _bring_voices_home(rows: Matrix, first_staff: int, staff_count: int) -> None:
    """Move each voice that crosses staves, in place, to its own.

    MuseScore, Finale and others number the voices in fours, 1 to 4 on the top staff. Otherwise
    a voice belongs where it mostly is. Some programs number each staff's voices afresh; such
    a number sounds on two staves at once, or never changes staff within a bar.
    """
    staves, voices, onsets = rows[:, STAFF], rows[:, VOICE], rows[:, ONSET]
    by_fours = first_staff + (voices - 1) // 4
    strays = np.count_nonzero(by_fours != staves)
    if not strays:
        return
    is_in_fours = voices.min() > 0 and by_fours.max() == first_staff + staff_count - 1
    if is_in_fours and strays < len(rows) / 4:
        staves[:] = by_fours
        return
    crosses = (staves[:-1] != staves[1:]) & (voices[:-1] == voices[1:])
    crosses &= (rows[:-1, BAR] == rows[1:, BAR]) & (onsets[:-1] <= onsets[1:])
    for voice in sorted(set(voices[1:][crosses].tolist()))[:_MAX_CROSSING_VOICES]:
        members = voices == voice
        line = rows[members & (rows[:, FLAGS] & IN_CHORD == 0) & (rows[:, DURATION] > 0)]
        line = line[np.argsort(line[:, ONSET], kind="stable")]
        overlaps = line[:-1, ONSET] + line[:-1, DURATION] > line[1:, ONSET]
        if not (overlaps & (line[:-1, STAFF] != line[1:, STAFF])).any():
            staves[members] = np.bincount(staves[members]).argmax()

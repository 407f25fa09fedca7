"""Staves that only show the notes of other staves again, as tablature mostly does."""

from collections.abc import Collection, Sequence

import numpy as np

from scorestyle.reading.draft import FLAGS, MIDI, ONSET, STAFF, TIE_STOP, Matrix
from scorestyle.reading.strands import REST

#: How many parts above and below a staff are searched for its notes.
_REACH = 16


def repeating_staves(
    rows: Matrix, staff_parts: Sequence[int], alternates: Collection[int]
) -> list[int]:
    """Return those of the alternate staves that add no notes. Of two alike, the upper stays.

    Within its part, such a staff has no note that the other staves lack. To repeat another part,
    it must also have all that part's notes wherever it plays, which a doubling bass has not.
    """
    if not alternates:
        return []
    notes = (rows[:, FLAGS] & REST == 0).nonzero()[0]
    notes = notes[rows[notes, STAFF].argsort(kind="stable")]
    times = np.unique(rows[notes, ONSET], return_inverse=True)[1]
    # Pitch classes are compared, since guitar staves and tablature often differ by an octave.
    sounds = times * 12 + rows[notes, MIDI] % 12
    is_struck = rows[notes, FLAGS] & TIE_STOP == 0  # either staff may leave a tie's end out
    edges = rows[notes, STAFF].searchsorted(np.arange(1, len(staff_parts)))
    parts: dict[int, dict[int, Matrix]] = {}  # each staff's indices into the columns above
    for staff, indices in enumerate(np.split(np.arange(len(notes)), edges)):
        parts.setdefault(staff_parts[staff], {})[staff] = indices

    def holds_all(holder: Matrix, held: Matrix) -> bool:
        return bool(np.isin(sounds[held[is_struck[held]]], sounds[holder]).all())

    def repeats(own: Matrix, part: int, is_own_part: bool) -> bool:
        theirs = np.concatenate([own[:0], *parts[part].values()])
        return holds_all(theirs, own) and (
            is_own_part or holds_all(own, theirs[np.isin(times[theirs], times[own])])
        )

    repeating = []
    for staff in sorted(alternates, reverse=True):
        home = staff_parts[staff]
        own = parts[home].pop(staff)
        nearby = sorted(range(home - _REACH, home + _REACH + 1), key=lambda part: abs(part - home))
        if any(repeats(own, part, part == home) for part in nearby if part in parts):
            repeating.append(staff)
        else:
            parts[home][staff] = own
    return repeating

"""Staves that only show the notes of other staves again, as tablature mostly does."""

from collections.abc import Collection, Sequence

import numpy as np

from scorestyle.reading.assembly import FLAGS, MIDI, ONSET, STAFF, TIE_STOP, Matrix
from scorestyle.reading.strands import REST


def repeating_staves(
    rows: Matrix, staff_parts: Sequence[int], alternates: Collection[int]
) -> list[int]:
    """Return those of the alternate staves that add no notes. Of two alike, the upper stays.

    Within its part, such a staff has no note that the other staves lack. To repeat another part,
    it must also have all that part's notes wherever it plays, which a doubling bass has not.
    """
    if not alternates:
        return []
    # Pitch classes are compared, since guitar staves and tablature often differ by an octave.
    is_attack = rows[:, FLAGS] & (REST | TIE_STOP) == 0
    times = np.unique(rows[is_attack, ONSET], return_inverse=True)[1]
    attacks, staves = times * 12 + rows[is_attack, MIDI] % 12, rows[is_attack, STAFF]
    parts = np.asarray(staff_parts)[staves]
    repeating = []
    for staff in sorted(alternates, reverse=True):
        is_own = staves == staff
        own = np.unique(attacks[is_own])
        meets = ~is_own & np.isin(attacks // 12, own // 12)
        if any(
            np.isin(own, theirs := attacks[meets & (parts == part)]).all()
            and (part == staff_parts[staff] or np.isin(theirs, own).all())
            for part in {staff_parts[staff], *parts[meets].tolist()}
        ):
            repeating.append(staff)
            attacks, staves, parts = attacks[~is_own], staves[~is_own], parts[~is_own]
    return repeating

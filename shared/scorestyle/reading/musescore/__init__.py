"""MuseScore 2, 3 and 4: .mscx, and .mscz around it.

The format has no specification; this follows what MuseScore's own readers do.
"""

from dataclasses import replace
from itertools import accumulate

import numpy as np

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import (
    DURATION,
    FLAGS,
    MIDI,
    ONSET,
    STAFF,
    TIE_START,
    TIE_STOP,
    Draft,
    Matrix,
    assemble,
    check_note_count,
)
from scorestyle.reading.container import unpack_score
from scorestyle.reading.musescore.header import read_header
from scorestyle.reading.musescore.parts import staff_setups
from scorestyle.reading.musescore.staff import StaffReader
from scorestyle.reading.strands import Time, Timeline
from scorestyle.reading.xml_document import Node, open_xml, select, text_of
from scorestyle.score.tables import Score


def read_musescore(data: bytes, *, marks: bool = False) -> Score:
    """Read the main score of a MuseScore file, without the parts extracted from it."""
    with open_xml(unpack_score(data, (".mscx",))) as root:
        draft = _draft(root)
    return assemble(draft, marks=marks)


def _draft(root: Node) -> Draft:
    if root.name != "museScore":
        raise ScoreError(f"not a MuseScore file: its root element is <{root.name[:40]}>")
    if text_of(root, "@version").startswith("1."):
        raise ScoreError("the file is from MuseScore 1: save it again in MuseScore 2 or later")
    score = root.child("Score")
    staves = select(score, "Staff") if score else []
    if not staves:
        raise ScoreError("the score has no staves")
    setups = staff_setups(root)
    if len(setups) != len(staves):
        raise ScoreError(f"the parts name {len(setups)} staves, but the score has {len(staves)}")

    readers: list[StaffReader] = []
    lengths: list[Time] = []
    row_count = 0
    for staff, setup in zip(staves, setups, strict=True):
        if not setup.is_copy:
            readers.append(reader := StaffReader(len(readers), setup))
            reader.read(staff)
            check_note_count(row_count := row_count + reader.strand.row_count)
            # As in MuseScore, the top staff sets the length of each bar.
            lengths += reader.bar_lengths[len(lengths) :]
    starts = [0, *accumulate(lengths)]
    strands = [reader.strand for reader in readers]
    timeline = Timeline(strands, [starts[: len(strand.numbers) + 1] for strand in strands])
    _apply_ottavas(timeline, readers)
    return replace(
        timeline.draft("musescore"),
        staff_parts=[reader.setup.part for reader in readers],
        header=read_header(score),
    )


def _apply_ottavas(timeline: Timeline, readers: list[StaffReader]) -> None:
    """Move the notes under octave lines, which MuseScore stores as they are printed."""
    rows = timeline.rows
    for staff, reader in enumerate(readers):
        if not reader.marks.ottavas or not reader.strand.rows:
            continue
        changes = {0: 0}
        for start, end, semitones in sorted(reader.marks.ottavas):
            start_ticks, end_ticks = timeline.time(staff, *start), timeline.time(staff, *end)
            if start_ticks < end_ticks:
                changes[start_ticks] = semitones
                changes.setdefault(end_ticks, 0)
        times, shifts = np.array(sorted(changes.items())).T
        own = slice(*np.searchsorted(rows[:, STAFF], [staff, staff + 1]))
        onsets = rows[own, ONSET].copy()
        onsets[reader.graces_after] -= 1  # they belong to the chord that has just ended
        shifts = shifts[np.searchsorted(times, onsets, "right") - 1]
        _hold_through_ties(rows[own], shifts)
        rows[own, MIDI] += shifts


def _hold_through_ties(rows: Matrix, shifts: Matrix) -> None:
    """A tied note keeps its octave where a line starts or ends under it."""
    tied = np.flatnonzero(rows[:, FLAGS] & (TIE_START | TIE_STOP))
    held: dict[tuple[int, int], int] = {}
    for row, (onset, duration, midi, flags) in zip(
        tied.tolist(), rows[tied][:, [ONSET, DURATION, MIDI, FLAGS]].tolist(), strict=True
    ):
        if flags & TIE_STOP and (onset, midi) in held:
            shifts[row] = held[onset, midi]
        if flags & TIE_START:
            held[onset + duration, midi] = shifts[row]

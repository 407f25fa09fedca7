"""MuseScore 2, 3 and 4: .mscx, and .mscz around it.

The format has no specification; this follows what MuseScore's own readers do.
"""

from itertools import accumulate, chain

import numpy as np

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.clock import Time
from scorestyle.reading.container import unpack_score
from scorestyle.reading.draft import (
    DURATION,
    FLAGS,
    MIDI,
    ONSET,
    STAFF,
    TIE_START,
    TIE_STOP,
    Draft,
    Matrix,
)
from scorestyle.reading.mark_draft import MarkDraft
from scorestyle.reading.musescore.header import read_musescore_header, standard_instruments
from scorestyle.reading.musescore.parts import staff_setups
from scorestyle.reading.musescore.staff import StaffReader
from scorestyle.reading.strands import check_size
from scorestyle.reading.tablature import repeating_staves
from scorestyle.reading.timeline import Timeline
from scorestyle.reading.xml_document import (
    Node,
    integer,
    is_continued,
    open_pieces,
    select,
    text_of,
)
from scorestyle.score.tables import Header, Score

#: Version 5 moves ties and octave lines out of the bars, where this reader would miss them.
_NEWEST = 4
_PATH = ("museScore", "Score", "Staff", "Measure")


def read_musescore(data: bytes, *, marks: bool = False) -> Score:
    """Read the main score of a MuseScore file, with its performance marks if asked."""
    return assemble(_draft(*_read_document(data, marks)))


def _read_document(file: bytes, marks: bool) -> tuple[list[StaffReader], Header, list[str]]:
    """Return the staves that are no copies, the header, and each part's instrument."""
    readers: list[StaffReader] = []
    count = 0
    with open_pieces(unpack_score(file, (".mscx",)), _PATH, "measureRepeatCount") as pieces:
        top = next(pieces)
        _check_version(top)
        setups = staff_setups(top, file) if top.child("Score") else []
        for root in chain([top], pieces):
            for staff in select(root, "Score[1]/Staff"):
                is_new = not (count and is_continued(staff))
                count += is_new
                if count <= len(setups) and not setups[count - 1].is_copy:
                    if is_new:
                        readers.append(StaffReader(len(readers), setups[count - 1], marks=marks))
                    readers[-1].read(staff)
            check_size(reader.strand for reader in readers)
        if not count:
            raise ScoreError("the score has no staves")
        if count != len(setups):
            raise ScoreError(f"the parts name {len(setups)} staves, but the score has {count}")
        score = top.child("Score")
        return readers, read_musescore_header(score), standard_instruments(score) if marks else []


def _check_version(root: Node) -> None:
    if root.name != "museScore":
        raise ScoreError(f"not a MuseScore file: its root element is <{root.name[:40]}>")
    major = integer(text_of(root, "@version").partition(".")[0], "the format's version", _NEWEST)
    if major < 2:
        raise ScoreError("the file is from MuseScore 1: save it again in MuseScore 2 or later")
    if major > _NEWEST:
        raise ScoreError(
            f"the file is from MuseScore {major}, a newer version than scorestyle knows "
            f"(2 to {_NEWEST}): export it as MusicXML"
        )


def _draft(readers: list[StaffReader], header: Header, instruments: list[str]) -> Draft:
    lengths: list[Time] = []
    for reader in readers:
        # As in MuseScore, the top staff sets the length of each bar.
        lengths += reader.bar_lengths[len(lengths) :]
        if reader.setup.is_unpitched:
            reader.strand.clear()
    starts = [0, *accumulate(lengths)]
    strands = [reader.strand for reader in readers]
    timeline = Timeline(strands, [starts[: len(strand.numbers) + 1] for strand in strands])
    _apply_ottavas(timeline, readers)
    staff_parts = [reader.setup.part for reader in readers]
    tablatures = [staff for staff, reader in enumerate(readers) if reader.setup.is_tablature]
    dropped = repeating_staves(timeline.rows, staff_parts, tablatures)
    draft = timeline.draft("musescore", without_staves=dropped)
    draft.staff_parts, draft.header = staff_parts, header
    for staff, reader in enumerate(readers):
        if reader.marks:
            draft.marks = draft.marks or MarkDraft(instruments=instruments)
            is_left_out = staff in dropped or reader.setup.is_unpitched
            staves = {} if is_left_out else {0: staff}
            draft.marks.extend(reader.marks.draft, timeline.clock(staff), staves)
    return draft


def _apply_ottavas(timeline: Timeline, readers: list[StaffReader]) -> None:
    """Move the notes under octave lines, which MuseScore stores as they are printed."""
    rows = timeline.rows
    for staff, reader in enumerate(readers):
        if not reader.signatures.ottavas or reader.setup.is_unpitched:
            continue
        changes = {0: 0}
        for start, end, semitones in sorted(reader.signatures.ottavas):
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

"""Standard MIDI files, as players take them.

:mod:`.smf` reads the events, and :mod:`.performance` times the notes. MIDI holds key presses, so
the notation is inferred: :mod:`.rhythm` quantises, :mod:`.voices` finds lines and staves,
:mod:`.spelling` keys and note names, and :mod:`.bars` bars and rests.
"""

import numpy as np

from scorestyle.errors import LimitError
from scorestyle.reading.assembly import assemble
from scorestyle.reading.draft import (
    DURATION,
    IN_CHORD,
    MIDI,
    ONSET,
    SPELLING,
    STAFF,
    Draft,
    Matrix,
    check_note_count,
    check_ticks,
)
from scorestyle.reading.general_midi import instrument_of
from scorestyle.reading.midi.bars import find_bars, find_rests
from scorestyle.reading.midi.performance import Line, Performance, perform
from scorestyle.reading.midi.rhythm import TICKS_PER_QUARTER, quantise, to_ticks
from scorestyle.reading.midi.smf import KEY_SIGNATURE, TIME_SIGNATURE, parse_smf
from scorestyle.reading.midi.spelling import find_keys, spell
from scorestyle.reading.midi.texts import header_of, midi_marks
from scorestyle.reading.midi.voices import find_voices, split_hands
from scorestyle.score.tables import Score

#: The channels of all tracks together.
MAX_LINES = 1024
#: Instruments that are written on two staves.
_KEYBOARDS = ("piano", "harpsichord", "clavichord", "organ")


def read_midi(data: bytes, *, marks: bool = False) -> Score:
    """Read a MIDI file, without its drums."""
    return assemble(_transcribe(perform(parse_smf(data)), marks), marks=marks)


def _transcribe(performance: Performance, marks: bool) -> Draft:
    if not performance.lines:  # a drum part, which is a score without pitches in every format
        return Draft(format="midi")
    if len(performance.lines) > MAX_LINES:
        raise LimitError(
            f"the tracks have more than the limit of {MAX_LINES:,} channels with notes"
        )
    parts = _group_parts(performance.lines)
    staff_parts: list[int] = []
    staves: dict[int, list[int]] = {}  # by track
    blocks = []
    for number, part in enumerate(parts):
        for line in part:
            alone = instrument_of(line.program) in _KEYBOARDS and len(part) == 1
            blocks.append(_notate(line, len(staff_parts), two_hands=alone))
            own = range(len(staff_parts), int(blocks[-1][:, STAFF].max()) + 1)
            staves.setdefault(line.chunk, []).extend(own)
            staff_parts += [number] * len(own)
    notes = np.concatenate(blocks)
    del blocks
    notes = notes[np.argsort(notes[:, ONSET], kind="stable")]

    draft = _draft(notes, performance, staff_parts)
    instruments = [instrument_of(part[0].program) for part in parts]
    names = [(part[0].name, name) for part, name in zip(parts, instruments, strict=True)]
    draft.header = header_of(performance, names)
    if marks:
        draft.marks = midi_marks(performance, notes, staves)
        # Program 0, the piano, is also that of a track that names none; its name then says more.
        draft.marks.instruments = [
            name if part[0].program else "" for part, name in zip(parts, instruments, strict=True)
        ]
    return draft


def _draft(notes: Matrix, performance: Performance, staff_parts: list[int]) -> Draft:
    """Add the keys, spellings, bars and rests."""
    given_keys = [
        (to_ticks(time), int.from_bytes(data[:1], signed=True))
        for time, _, data in performance.metas[KEY_SIGNATURE]
    ]
    keys = find_keys(given_keys, notes[:, MIDI], notes[:, DURATION])
    notes[:, SPELLING] = spell(notes[:, ONSET], notes[:, MIDI], keys)
    signatures = [
        (to_ticks(time), data[0], 2 ** data[1])
        for time, _, data in performance.metas[TIME_SIGNATURE]
        if len(data) > 1 and data[1] < 8
    ]
    bars, meters = find_bars(signatures, int((notes[:, ONSET] + notes[:, DURATION]).max()))
    check_note_count(len(keys) * len(staff_parts))
    return Draft(
        format="midi",
        ticks_per_quarter=TICKS_PER_QUARTER,
        notes=notes,
        rests=find_rests(notes, bars[:, ONSET]),
        bars=bars,
        meters=meters,
        keys=[(at, staff, fifths) for at, fifths in keys for staff in range(len(staff_parts))],
        staff_parts=staff_parts,
    )


def _group_parts(lines: list[Line]) -> list[list[Line]]:
    """Make a part of each line, but one of neighbours that play the same keyboard."""
    parts = [[lines[0]]]
    for line in lines[1:]:
        first, instrument = parts[-1][0], instrument_of(line.program)
        named_apart = len(lines) > 2 and line.name and first.name and line.name != first.name
        is_same = instrument in _KEYBOARDS and instrument == instrument_of(first.program)
        if is_same and not named_apart:
            parts[-1].append(line)
        else:
            parts.append([line])
    return parts


def _notate(line: Line, staff: int, *, two_hands: bool) -> Matrix:
    """Return a line's written notes, as yet without spelling."""
    check_ticks(int(line.ends.max()) * TICKS_PER_QUARTER * 2**16)  # within a float's precision
    onsets, durations = quantise(line.starts, line.ends - line.starts)
    order = np.lexsort((-line.pitches, onsets))
    onsets, durations, pitches = onsets[order], durations[order], line.pitches[order]
    voices, in_chord = find_voices(onsets, durations, pitches)
    staves = staff + (split_hands(voices, pitches) if two_hands else np.zeros_like(voices))
    spellings = np.zeros_like(pitches)
    return np.column_stack(
        [onsets, durations, pitches, spellings, staves, voices, in_chord * IN_CHORD]
    )

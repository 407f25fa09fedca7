"""Standard MIDI files, parsed by symusic.

MIDI holds key presses, so the notation is inferred: :mod:`.rhythm` quantises, :mod:`.voices`
finds lines and staves, :mod:`.spelling` keys and note names, and :mod:`.bars` bars and rests.
"""

from typing import Any, NamedTuple

import numpy as np
import symusic

from scorestyle.errors import ScoreError
from scorestyle.reading.assembly import (
    DURATION,
    IN_CHORD,
    MIDI,
    ONSET,
    SPELLING,
    STAFF,
    Draft,
    Matrix,
    assemble,
    check_note_count,
)
from scorestyle.reading.midi.bars import find_bars, find_rests
from scorestyle.reading.midi.rhythm import TICKS_PER_QUARTER, quantise, to_ticks
from scorestyle.reading.midi.spelling import find_keys, spell
from scorestyle.reading.midi.voices import find_voices, split_hands
from scorestyle.score.tables import Header, Score

#: General MIDI's programs, counted from 0, for instruments written on two staves.
_KEYBOARDS = {
    **dict.fromkeys(range(6), "piano"),
    6: "harpsichord",
    7: "clavichord",
    **dict.fromkeys(range(16, 21), "organ"),
}


class _Track(NamedTuple):
    name: str
    keyboard: str
    starts: Matrix
    lengths: Matrix
    pitches: Matrix


def read_midi(data: bytes, *, marks: bool = False) -> Score:
    """Read a MIDI file, without its drums."""
    midi = _parse(data)
    check_note_count(midi.note_num())
    tracks = [_track(track) for track in midi.tracks if track.note_num() and not track.is_drum]
    if not midi.note_num():
        raise ScoreError("the MIDI file has no notes")
    if not tracks:  # a drum part, which is a score without pitches in every format
        return assemble(Draft(format="midi"), marks=marks)

    parts = _group_parts(tracks)
    staff_parts: list[int] = []
    blocks = []
    for number, part in enumerate(parts):
        for track in part:
            alone = bool(track.keyboard) and len(part) == 1
            blocks.append(_notate(track, midi.tpq, len(staff_parts), two_hands=alone))
            staff_parts += [number] * (int(blocks[-1][:, STAFF].max()) + 1 - len(staff_parts))
    notes = np.concatenate(blocks)
    notes = notes[np.argsort(notes[:, ONSET], kind="stable")]

    given_keys = [(to_ticks(key.time, midi.tpq), key.key) for key in midi.key_signatures]
    keys = find_keys(given_keys, notes[:, MIDI], notes[:, DURATION])
    notes[:, SPELLING] = spell(notes[:, ONSET], notes[:, MIDI], keys)
    signatures = [
        (to_ticks(meter.time, midi.tpq), meter.numerator, meter.denominator)
        for meter in midi.time_signatures
    ]
    bars, meters = find_bars(signatures, int((notes[:, ONSET] + notes[:, DURATION]).max()))
    return assemble(
        Draft(
            format="midi",
            ticks_per_quarter=TICKS_PER_QUARTER,
            notes=notes,
            rests=find_rests(notes, bars[:, ONSET]),
            bars=bars,
            meters=meters,
            keys=[(at, staff, fifths) for at, fifths in keys for staff in range(len(staff_parts))],
            staff_parts=staff_parts,
            header=Header(instruments=tuple(part[0].name or part[0].keyboard for part in parts)),
        ),
        marks=marks,
    )


def _parse(data: bytes) -> Any:
    start = data.find(b"MThd", 0, 1024)  # a RIFF or MacBinary wrapper may come first
    if start < 0:
        raise ScoreError("not a MIDI file: it does not start with MThd")
    announced, found = int.from_bytes(data[start + 10 : start + 12]), data.count(b"MTrk")
    if found < announced:
        raise ScoreError(f"the MIDI file is damaged: it has {found} of its {announced} tracks")
    try:
        midi = symusic.Score.from_midi(data[start:])
    except (RuntimeError, ValueError, IndexError, OverflowError) as error:
        raise ScoreError(f"the MIDI file is damaged: {str(error)[:200]}") from None
    if midi.tpq <= 0:
        raise ScoreError("the MIDI file does not say how long a quarter note is")
    return midi


def _track(track: Any) -> _Track:
    columns = track.notes.numpy()
    starts, lengths, pitches = (
        columns[key].astype(np.int64) for key in ("time", "duration", "pitch")
    )
    if starts.min() < 0 or lengths.min() < 0:
        raise ScoreError("the MIDI file is damaged: its times overflow")
    return _Track(
        track.name.replace("\0", "").strip(),
        _KEYBOARDS.get(track.program, ""),
        starts,
        lengths,
        pitches,
    )


def _group_parts(tracks: list[_Track]) -> list[list[_Track]]:
    """Make a part of each track, but one of neighbours that play the same keyboard."""
    parts = [[tracks[0]]]
    for track in tracks[1:]:
        first = parts[-1][0]
        named_apart = len(tracks) > 2 and track.name and first.name and track.name != first.name
        if track.keyboard and track.keyboard == first.keyboard and not named_apart:
            parts[-1].append(track)
        else:
            parts.append([track])
    return parts


def _notate(track: _Track, resolution: int, staff: int, *, two_hands: bool) -> Matrix:
    """Return a track's written notes, as yet without spelling."""
    onsets, durations = quantise(track.starts / resolution, track.lengths / resolution)
    order = np.lexsort((-track.pitches, onsets))
    onsets, durations, pitches = onsets[order], durations[order], track.pitches[order]
    voices, in_chord = find_voices(onsets, durations, pitches)
    staves = staff + (split_hands(voices, pitches) if two_hands else np.zeros_like(voices))
    spellings = np.zeros_like(pitches)
    return np.column_stack(
        [onsets, durations, pitches, spellings, staves, voices, in_chord * IN_CHORD]
    )

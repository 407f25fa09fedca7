"""What a MIDI file plays, on one clock that counts quarter notes."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from scorestyle.errors import ScoreError
from scorestyle.reading.draft import Matrix, check_note_count
from scorestyle.reading.midi.channels import played_channels
from scorestyle.reading.midi.rhythm import Quarters
from scorestyle.reading.midi.smf import INSTRUMENT_NAME, TEMPO, TRACK_NAME, Chunk, MidiFile

_DEFAULT_MICROSECONDS = 500_000  # in a quarter note


@dataclass
class Line:
    """The notes of one channel in one track."""

    chunk: int
    name: bytes
    program: int
    starts: Quarters
    ends: Quarters
    pitches: Matrix


@dataclass
class Performance:
    """A file's pitched notes and its other events."""

    lines: list[Line] = field(default_factory=list)
    #: (time, the track's index, data), by the type of meta event and then by track.
    metas: defaultdict[int, list[tuple[float, int, bytes]]] = field(
        default_factory=lambda: defaultdict(list)
    )


def perform(midi: MidiFile) -> Performance:
    """Time a file's events. In type 2, a channel is one line through all the tracks."""
    moves = (move for chunk in midi.chunks for moves in chunk.keys.values() for move in moves)
    if not any(move & 1 for move in moves):
        raise ScoreError("the MIDI file has no notes")
    in_turn = midi.type == 2
    performance = Performance()
    lines: dict[tuple[int, int], list[Line]] = defaultdict(list)
    start, first, note_count = 0.0, 0, 0
    for chunks in [[chunk] for chunk in midi.chunks] if in_turn else [midi.chunks]:
        clock = _clock(midi, chunks, start)
        played = list(played_channels(chunks))
        for index, channel, program, notes in played:
            # One track with all the channels has the name of the piece.
            is_named = len(midi.chunks) > 1 or len(played) == 1
            name = _name(chunks[index]) if is_named else b""
            starts, ends = clock(notes[:, :2].T)
            line = Line(first + index, name, program, starts, ends, notes[:, 2])
            lines[index, channel].append(line)
            check_note_count(note_count := note_count + len(notes))
        for index, chunk in enumerate(chunks, first):
            for kind, events in chunk.metas.items():
                times = clock(np.array([time for time, _ in events], np.int64)).tolist()
                rows = zip(times, events, strict=True)
                performance.metas[kind] += [(time, index, data) for time, (_, data) in rows]
        start = float(clock(np.array(max((chunk.end for chunk in chunks), default=0))))
        first += len(chunks)
    performance.lines = list(map(_joined, lines.values()))
    return performance


def _name(chunk: Chunk) -> bytes:
    events = chunk.metas[TRACK_NAME] + chunk.metas[INSTRUMENT_NAME]
    return next(filter(None, (text.strip(b"\0 ") for _, text in events)), b"")


def _joined(pieces: list[Line]) -> Line:
    line = pieces[0]
    for column in ("starts", "ends", "pitches"):
        setattr(line, column, np.concatenate([getattr(piece, column) for piece in pieces]))
    return line


def _clock(midi: MidiFile, chunks: list[Chunk], start: float) -> Callable[[Matrix], Quarters]:
    """Return a function from ticks to quarters. Ticks that count seconds need the tempos."""
    if not midi.in_seconds:
        return lambda ticks: start + ticks / midi.resolution
    tempos = {0: _DEFAULT_MICROSECONDS}
    for time, data in (event for chunk in chunks for event in chunk.metas[TEMPO]):
        tempos[time] = int.from_bytes(data[:3]) or _DEFAULT_MICROSECONDS
    changes, microseconds = np.array(sorted(tempos.items())).T
    rates = 1e6 / microseconds / midi.resolution
    reached = start + np.append(0, np.cumsum(np.diff(changes) * rates[:-1]))

    def quarters(ticks: Matrix) -> Quarters:
        index = changes.searchsorted(ticks, "right") - 1
        return reached[index] + (ticks - changes[index]) * rates[index]

    return quarters

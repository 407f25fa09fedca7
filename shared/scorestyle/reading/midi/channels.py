"""The notes of each channel of each track, and what plays them."""

import re
from array import array
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from scorestyle.reading.draft import Matrix, check_note_count
from scorestyle.reading.midi.smf import SYSEX, Chunk

_DRUM_CHANNEL = 9
#: Roland's "use for rhythm part", whose blocks are channel 10 and then the others.
_GS_PART = re.compile(rb"\x41.\x42\x12\x40([\x10-\x1f])\x15(.)", re.DOTALL)
_GS_CHANNELS = (_DRUM_CHANNEL, *range(9), *range(10, 16))
#: Yamaha's "part mode".
_XG_PART = re.compile(rb"\x43[\x10-\x1f]\x4c\x08([\x00-\x0f])\x07(.)", re.DOTALL)
_GS_MESSAGE = re.compile(rb"\x41.\x42", re.DOTALL)
_XG_MESSAGE = re.compile(rb"\x43[\x10-\x1f]\x4c")
_GM2_DRUM_BANK, _GM2_MELODY_BANK = 120, 121
#: Kits on Yamaha's instruments, but melodic sounds on Roland's.
_XG_DRUM_BANKS = (126, 127)

Channel = tuple[bytes, int]  # the port, and the number from 0
Changes = defaultdict[Channel, list[tuple[int, int]]]  # (time, value), in order


class Played(NamedTuple):
    """The pitched notes of one channel in one track."""

    chunk: int
    channel: int
    #: The program of most of its notes.
    program: int
    #: Rows of start, end and pitch.
    notes: Matrix


def played_channels(chunks: list[Chunk]) -> Iterator[Played]:
    """Yield what tracks that play together have on each channel, but for the drums."""
    found = [
        (index, channel, notes)
        for index, chunk in enumerate(chunks)
        for channel, notes in _notes_by_channel(chunk).items()
    ]
    check_note_count(sum(len(notes) for _, _, notes in found))
    drums = _drum_changes(chunks, {(chunks[index].port, channel) for index, channel, _ in found})
    programs: Changes = defaultdict(list)
    for chunk in chunks:
        for time, channel, number in chunk.programs:
            programs[chunk.port, channel].append((time, number))
    for index, channel, notes in found:
        chunk = chunks[index]
        are_drums = _values_at(drums[chunk.port, channel], notes[:, 0], channel == _DRUM_CHANNEL)
        if len(notes := notes[are_drums == 0]):
            own = [(time, number) for time, each, number in chunk.programs if each == channel]
            changes = own or programs[chunk.port, channel]
            numbers = _values_at(changes, notes[:, 0], changes[0][1] if changes else 0)
            yield Played(index, channel, int(np.bincount(numbers).argmax()), notes)


def _values_at(changes: list[tuple[int, int]], times: Matrix, default: int) -> Matrix:
    changes.sort(key=lambda change: change[0])
    starts, values = np.array([(-1, default), *changes], np.int64).T
    return values[starts.searchsorted(times, "right") - 1]


def _notes_by_channel(chunk: Chunk) -> dict[int, Matrix]:
    rows: defaultdict[int, array[int]] = defaultdict(lambda: array("q"))
    for key, moves in sorted(chunk.keys.items()):
        channel, pitch = divmod(key, 128)
        spans = _pair(moves) or _pair_as_player(moves, chunk.silences[channel], chunk.end)
        for start, end in spans:
            rows[channel].fromlist([start, end, pitch])
    return {channel: np.array(each, np.int64).reshape(-1, 3) for channel, each in rows.items()}


def _pair(moves: Sequence[int]) -> list[tuple[int, int]]:
    """Let each release end the key's oldest note. Return nothing if some note never ends."""
    starts: list[int] = []
    ends: list[int] = []
    for move in moves:
        if move & 1:
            starts.append(move >> 1)
        elif len(ends) < len(starts):
            ends.append(move >> 1)
    return list(zip(starts, ends, strict=True)) if len(starts) == len(ends) else []


def _pair_as_player(moves: Sequence[int], silences: list[int], end: int) -> list[tuple[int, int]]:
    """End each note at the key's next move, when the channel is silenced, or with the track."""
    times = [move >> 1 for move in moves]
    pairs = []
    for start in dict.fromkeys(move >> 1 for move in moves if move & 1):
        later, silence = bisect_right(times, start), bisect_left(silences, start + 1)
        pairs.append(
            (start, min([end, *times[later : later + 1], *silences[silence : silence + 1]]))
        )
    return pairs


def _drum_changes(chunks: list[Chunk], used: set[Channel]) -> Changes:
    """Return when a channel starts to play drums, with 1, or stops, with 0."""
    changes: Changes = defaultdict(list)
    messages = [(chunk.port, *event) for chunk in chunks for event in chunk.metas[SYSEX]]
    for port, time, message in messages:
        if match := _GS_PART.match(message):
            changes[port, _GS_CHANNELS[match[1][0] & 15]].append((time, match[2] != b"\0"))
        elif match := _XG_PART.match(message):
            changes[port, match[1][0]].append((time, match[2] != b"\0"))
    banks = [
        ((chunk.port, each), time, bank) for chunk in chunks for time, each, bank in chunk.banks
    ]
    is_xg = any(_XG_MESSAGE.match(message) for _, _, message in messages)
    if not is_xg and not any(_GS_MESSAGE.match(message) for _, _, message in messages):
        # The file names no maker. It is Yamaha's, unless that would leave nothing but drums.
        kits = {channel for channel, _, bank in banks if bank in _XG_DRUM_BANKS}
        is_xg = any(channel[1] != _DRUM_CHANNEL for channel in used - kits)
    is_kit: dict[Channel, bool] = {}
    for channel, time, bank in sorted(banks, key=lambda change: change[1]):
        was_kit = is_kit.get(channel) and channel[1] != _DRUM_CHANNEL
        is_kit[channel] = bank == _GM2_DRUM_BANK or (is_xg and bank in _XG_DRUM_BANKS)
        # Most files send bank 0 to every channel, which leaves a drum part as it is.
        if is_kit[channel] or was_kit or bank == _GM2_MELODY_BANK:
            changes[channel].append((time, is_kit[channel]))
    return changes

"""The events of a Standard MIDI File, with the slips that players forgive."""

from array import array
from collections import defaultdict
from dataclasses import dataclass, field

from scorestyle.errors import LimitError, ScoreError
from scorestyle.score.limits import MIB

#: Twice what the limit on notes needs.
MAX_MIDI_BYTES = 32 * MIB

# Types of meta event. A system-exclusive message is filed among them under its status byte.
TEXT, COPYRIGHT, TRACK_NAME, INSTRUMENT_NAME, LYRIC, MARKER = range(1, 7)
PORT, END_OF_TRACK, TEMPO, TIME_SIGNATURE, KEY_SIGNATURE, SYSEX = 0x21, 0x2F, 0x51, 0x58, 0x59, 0xF0

_TRACK = b"MTrk"
_END = bytes([0xFF, END_OF_TRACK, 0])
_BANK_SELECT = 0
_SILENCING = (120, 123)  # all sound off, all notes off
#: Data bytes of the system messages that have any. They belong on a cable, yet get recorded.
_SYSTEM_DATA = {0xF1: 1, 0xF2: 2, 0xF3: 1}
_MAX_TICK = 2**48


@dataclass
class Chunk:
    """A track's events. Times are in the file's ticks."""

    #: When each key moves, by channel * 128 + pitch: 2 * time, plus 1 if it goes down.
    keys: defaultdict[int, "array[int]"] = field(
        default_factory=lambda: defaultdict(lambda: array("q"))
    )
    #: (time, channel, number)
    programs: list[tuple[int, int, int]] = field(default_factory=list)
    banks: list[tuple[int, int, int]] = field(default_factory=list)
    #: The times at which all notes stop, by channel.
    silences: defaultdict[int, list[int]] = field(default_factory=lambda: defaultdict(list))
    #: (time, data), by type.
    metas: defaultdict[int, list[tuple[int, bytes]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    end: int = 0

    @property
    def port(self) -> bytes:
        """The output on which it plays. Each has sixteen channels of its own."""
        return self.metas[PORT][0][1] if self.metas[PORT] else b"\0"


@dataclass
class MidiFile:
    """A file's header and tracks."""

    #: 0 for one track, 1 for tracks that play together, 2 for tracks that follow one another.
    type: int
    #: Ticks in a quarter note or, if ``in_seconds``, in a second.
    resolution: float
    in_seconds: bool
    chunks: list[Chunk]


def parse_smf(data: bytes) -> MidiFile:
    """Read a file's tracks."""
    start = data.find(b"MThd", 0, 1024)  # a RIFF or MacBinary wrapper may come first
    if start < 0:
        raise ScoreError("not a MIDI file: it does not start with MThd")
    if len(data) > MAX_MIDI_BYTES:
        raise LimitError(f"the MIDI file is larger than the limit of {MAX_MIDI_BYTES // MIB} MiB")
    kind, announced, division = (
        int.from_bytes(data[at : at + 2]) for at in range(start + 8, start + 14, 2)
    )
    chunks: list[Chunk] = []
    position = data.find(_TRACK, start)
    while position >= 0 and len(chunks) < 2**16:
        body, position = _track_body(data, position)
        try:
            chunks.append(_parse_track(body))
        except IndexError:
            raise ScoreError(
                f"the MIDI file is damaged: track {len(chunks) + 1} is cut short"
            ) from None
    if len(chunks) < announced:
        raise ScoreError(
            f"the MIDI file is damaged: it has {len(chunks)} of its {announced} tracks"
        )
    resolution: float = division
    if in_seconds := division >= 0x8000:
        frames = 256 - (division >> 8)
        resolution = (30_000 / 1001 if frames == 29 else frames) * (division & 0xFF)
    if not resolution:
        raise ScoreError("the MIDI file does not say how long a quarter note is")
    return MidiFile(kind, resolution, in_seconds, chunks)


def _track_body(data: bytes, position: int) -> tuple[bytes, int]:
    """Return a track's events, and where the next starts or -1. Its stated length may be wrong."""
    start = position + 8
    stated = start + int.from_bytes(data[position + 4 : start])
    if stated == len(data) or (data.endswith(_END, start, stated) and stated < len(data)):
        return data[start:stated], data.find(_TRACK, stated)
    following = stated if data.startswith(_TRACK, stated) else data.find(_TRACK, start)
    body = data[start:following] if following >= 0 else data[start:]
    if following < 0 and stated > len(data) and _END[:2] not in body[-16:]:
        raise ScoreError("the MIDI file is damaged: its last track is cut short")
    if following < 0 and stated < len(data) and _END not in data[stated - len(_END) :]:
        body = data[start:stated]  # padding follows
    return body, following


def _parse_track(body: bytes) -> Chunk:
    """Running status outlasts other events, and a data byte counts as one whatever its top bit."""
    chunk = Chunk()
    keys, size = chunk.keys, len(body)
    time = at = status = 0
    while at < size:
        if (delta := body[at]) < 0x80:
            at += 1
        else:
            delta, at = _variable_length(body, at)
        time += delta
        byte = body[at]
        if byte >= 0xF0:
            at = _system_event(body, at, time, chunk)
            continue
        if byte >= 0x80:
            status = byte
            at += 1
        if status >= 0xA0:
            at = _channel_event(body, at, time, status, chunk)
        elif status:
            is_down = status >= 0x90 and body[at + 1] > 0
            keys[(status & 15) << 7 | body[at] & 127].append(2 * time + is_down)
            at += 2
        else:
            raise ScoreError("the MIDI file is damaged: a track starts with data, and no command")
    if time > _MAX_TICK:
        raise ScoreError("the MIDI file is damaged: its times overflow")
    chunk.end = time
    return chunk


def _variable_length(body: bytes, at: int) -> tuple[int, int]:
    value = 0
    for position in range(at, at + 5):
        value = value << 7 | body[position] & 127
        if body[position] < 0x80:
            return value, position + 1
    raise ScoreError("the MIDI file is damaged: a time or length has too many bytes")


def _channel_event(body: bytes, at: int, time: int, status: int, chunk: Chunk) -> int:
    """Take in an event that is no note, and return where the next starts."""
    command, channel = status >> 4, status & 15
    if command == 0xC:
        chunk.programs.append((time, channel, body[at] & 127))
    elif command == 0xB and body[at] == _BANK_SELECT:
        chunk.banks.append((time, channel, body[at + 1]))
    elif command == 0xB and body[at] in _SILENCING:
        chunk.silences[channel].append(time)
    return at + (1 if command in (0xC, 0xD) else 2)


def _system_event(body: bytes, at: int, time: int, chunk: Chunk) -> int:
    kind = body[at]
    if kind == 0xFF:
        at += 1
        kind = body[at]
        if kind == END_OF_TRACK:
            return len(body)
    elif kind not in (SYSEX, 0xF7):
        return at + 1 + _SYSTEM_DATA.get(kind, 0)
    length, at = _variable_length(body, at + 1)
    if at + length > len(body):
        raise ScoreError("the MIDI file is damaged: an event is longer than its track")
    chunk.metas[kind].append((time, body[at : at + length]))
    return at + length

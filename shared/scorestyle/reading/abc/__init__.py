"""ABC 2.1, and the older dialects in which tune books are written.

:mod:`.tunes` sorts a tune's lines by voice, :mod:`.tokens` finds their symbols, and :mod:`.voice`
turns those into notes.
"""

import re

from scorestyle.errors import LimitError
from scorestyle.reading.abc.fields import composer_among, voice_layout
from scorestyle.reading.abc.tunes import Tune, parse_tune
from scorestyle.reading.abc.voice import Voice
from scorestyle.reading.anthologies import split_tunes
from scorestyle.reading.assembly import assemble
from scorestyle.reading.clock import Clock
from scorestyle.reading.draft import Draft, check_note_count
from scorestyle.reading.text import decode_text
from scorestyle.reading.tracks import Track, join_tracks
from scorestyle.score.limits import MIB
from scorestyle.score.tables import Header, Score

#: A note can be a single letter, so a larger text would take minutes to reach the limit on notes.
MAX_ABC_CHARACTERS = 8 * MIB
#: Those that ``Z`` and ``X`` may stand for.
MAX_SILENT_BARS = 200_000
_SILENT_BARS = re.compile(r"[ZX]([0-9]{1,4})")


def read_abc(data: bytes, *, marks: bool = False) -> Score:
    """Read an ABC file. Several tunes in one file follow one another."""
    return assemble(_draft(decode_text(data), marks), marks=marks)


def _draft(text: str, marks: bool) -> Draft:
    _check_size(len(text))
    if sum(map(int, _SILENT_BARS.findall(text))) > MAX_SILENT_BARS:
        raise LimitError(f"multi-bar rests make more than the limit of {MAX_SILENT_BARS:,} bars")
    tunes = [parse_tune(tune) for _, tune in split_tunes(text)]
    # Every voice reads the header's fields again.
    _check_size(sum(len(tune.voices) * (100 + sum(map(len, tune.opening))) for tune in tunes))
    clock = Clock()
    movements: list[list[Track]] = []
    widest: list[list[list[Voice]]] = []
    note_count = 0
    for tune in tunes:
        parts = _read_tune(tune, clock, marks)
        movements.append([voice.track for part in parts for staff in part for voice in staff])
        note_count += sum(track.row_count for track in movements[-1])
        check_note_count(note_count)
        widest = max(widest, parts, key=lambda each: sum(map(len, each)))
    draft = join_tracks(movements, "abc", clock.scale)
    draft.staff_parts = [index for index, part in enumerate(widest) for _ in part]
    voices = [[voice for staff in part for voice in staff] for part in widest]
    names = [next((each.name for each in part if each.name), part[0].instrument) for part in voices]
    draft.header = _header(tunes[0].fields, names)
    if draft.marks:
        draft.marks.instruments = [part[0].instrument for part in voices]
    return draft


def _check_size(characters: int) -> None:
    if characters > MAX_ABC_CHARACTERS:
        raise LimitError(f"the tune is longer than the limit of {MAX_ABC_CHARACTERS // MIB} MiB")


def _read_tune(tune: Tune, clock: Clock, marks: bool) -> list[list[list[Voice]]]:
    """Return the voices that have music, by part and staff."""
    names = [name for name, lines in tune.voices.items() if any(line[0] == " " for line in lines)]
    parts: list[list[list[Voice]]] = []
    staff = 0
    for staves in voice_layout(tune.layout, names):
        parts.append([])
        for sharing in staves:
            parts[-1].append([Voice(staff, rank, clock, marks) for rank in range(len(sharing))])
            for name, voice in zip(sharing, parts[-1][-1], strict=True):
                voice.read("\n".join(["", *tune.opening, *tune.voices[name]]))
            staff += 1
    return parts


def _header(fields: dict[str, list[str]], instruments: list[str]) -> Header:
    return Header(
        title=fields.get("T", [""])[0],
        composer=composer_among(fields.get("C", [])),
        instruments=tuple(instruments),
        fields={tag: "\n".join(values) for tag, values in fields.items()},
    )

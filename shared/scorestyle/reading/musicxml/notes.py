"""What a MusicXML ``note`` says about itself.

XPath calls sum a note up as text, and each distinct summary is worked out only once. Every path
in a summary costs time at every note, so a plain note is known by a brief one.
"""

from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple
from zlib import crc32

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import NOTE_VALUES, QUARTER, Time, divide, dotted
from scorestyle.reading.draft import ORNAMENT, STEPS, TIE_START, TIE_STOP
from scorestyle.reading.musicxml.attributes import (
    Attributes,
    staff_index,
    ticks_of_divisions,
    whole_semitones,
)
from scorestyle.reading.strands import Strand
from scorestyle.reading.xml_document import (
    Node,
    any_of,
    integer,
    parse_fraction,
    query,
    split_summary,
)

#: Kinds of ``note``. Cues and drums are silent to us: they only take time.
PITCHED, SILENT, PRINTED_REST, HIDDEN_REST, PRINTED_BAR_REST, HIDDEN_BAR_REST = range(6)

#: All of a note but its pitch and marks: (duration, what that gains on the file's rounded one,
#: staff, voice, whether it joins a chord, kind, transposition). Staff and voice are None if the
#: note does not say. A plain tuple unpacks faster than a named one.
Rhythm = tuple[Time, Time, int | None, int | None, bool, int, tuple[int, int] | None]

_MAX_KNOWN = 1024
_KIND_MARKS = (
    *("chord", "grace", "cue", "unpitched", "rest"),
    *("rest/@measure[.='yes']", "@print-object[.='no']"),
)
_DOTS = ("dot", "dot/following-sibling::dot[1]", "dot/following-sibling::dot[2]")

summarise_pitch = query(
    "pitch/step",
    "pitch/alter",
    "pitch/octave",
    any_of("tie", "notations/tied", "notations/ornaments"),
)
summarise_flags = query(
    "tie/@type,tie[2]/@type,notations/tied/@type,notations/tied[2]/@type",
    any_of("notations/ornaments/*[not(self::accidental-mark or @type='stop' or @type='continue')]"),
)
#: Of a pitched note that :func:`read_rhythm` calls plain, this says all that matters.
summarise_briefly = query(
    "duration", "voice", "staff", any_of("chord", "grace", "cue", "time-modification")
)
summarise_rhythm = query(
    "duration",
    "voice",
    "staff",
    "type",
    "time-modification/actual-notes,':',time-modification/normal-notes",
    any_of(*_KIND_MARKS, *_DOTS),
)


@lru_cache(maxsize=4096)
def parse_pitch(summary: str) -> tuple[int, int, bool]:
    """Return the written MIDI pitch and spelling, and whether the note has marks to look at."""
    step, alter, octave, marks = split_summary(summary, 4)
    if not step:
        raise ScoreError("a note has no pitch, and is not a rest")
    if step.upper() not in STEPS:
        raise ScoreError(f"a note's step is {step[:30]!r}, not a letter from A to G")
    semitone, fifths = STEPS[step.upper()]
    sharps = whole_semitones(alter, "a note's alter")
    midi = 12 * (integer(octave, "a note's octave") + 1) + semitone + sharps
    return midi, fifths + 7 * sharps, bool(marks)


@lru_cache
def parse_flags(summary: str) -> int:
    """Return the flags for a note's ties and ornaments."""
    ties, ornament = split_summary(summary, 2)
    starts = ("start" in ties or "continue" in ties) and "let-ring" not in ties
    stops = "stop" in ties or "continue" in ties
    return TIE_START * starts | TIE_STOP * stops | ORNAMENT * bool(ornament)


class _Written(NamedTuple):
    """A rhythm's summary, before the part's attributes are applied."""

    divisions: tuple[int, int] | None
    printed_ticks: tuple[int, int] | None
    is_tuplet: bool
    value: str
    voice: int | None
    staff: int | None
    marks: str


@lru_cache(maxsize=4096)
def _parse_written(summary: str) -> _Written:
    duration, voice, staff, value, tuplet, marks = split_summary(summary, 6)
    printed = None
    if value in NOTE_VALUES:
        actual, _, normal = tuplet.partition(":")
        ticks, per = dotted(NOTE_VALUES[value], marks.count("dot"))
        printed = (
            ticks * max(1, integer(normal, "a tuplet's length", 1)),
            per * max(1, integer(actual, "a tuplet's count", 1)),
        )
    divisions = parse_fraction(duration, "a duration") if duration else None
    own_staff = staff_index(staff) if staff else None
    return _Written(divisions, printed, tuplet != ":", value, _voice(voice), own_staff, marks)


def _voice(name: str) -> int | None:
    """Voices are nearly always numbered, but any text may name one."""
    if not name:
        return None
    return int(name) if name.isdecimal() and len(name) < 9 else 2**32 + crc32(name.encode())


def known_rhythms(attributes: Attributes) -> dict[str, Rhythm]:
    """Return the rhythms, by summary, that any part has met under attributes like these."""
    shifts = tuple(map(attributes.transposition, range(attributes.declared_staves)))
    return _table_for(attributes.divisions, attributes.meter_length, shifts)


@lru_cache(maxsize=64)
def _table_for(*attributes: object) -> dict[str, Rhythm]:
    return {}


def read_rhythm(
    element: Node, key: str, known: dict[str, Rhythm], attributes: Attributes, strand: Strand
) -> Rhythm:
    """Work out a note whose brief or full summary, ``key``, is not yet known.

    It becomes known unless it changes the part's state. The brief summary will do for a plain
    note: one whose duration stands as the file states it, whatever its printed value.
    """
    summary = summarise_rhythm(element)
    if "time-modification" in key and (rhythm := known.get(summary)):
        return rhythm
    note, duration, rounding, kind = _timed(summary, attributes.divisions, attributes.meter_length)
    staff, in_chord = note.staff or 0, "chord" in note.marks
    shift = attributes.transposition(staff)
    rhythm = (duration, rounding, note.staff, note.voice, in_chord, kind, shift)
    is_fine = duration.denominator > 1 or rounding.denominator > 1
    if is_fine or staff >= attributes.declared_staves or "unpitched" in note.marks:
        strand.ticks(duration, 1)
        strand.ticks(rounding, 1)
        attributes.use_staff(staff)
        if kind == SILENT and "unpitched" in note.marks:
            attributes.has_unpitched.add(staff)
        return rhythm
    if len(known) > _MAX_KNOWN:
        known.clear()
    known[summary] = rhythm
    is_stated = note.divisions and duration and not (rounding or note.is_tuplet)
    if kind == PITCHED and (is_stated or "grace" in note.marks):
        known[key] = rhythm
    return rhythm


@lru_cache(maxsize=4096)
def _timed(
    summary: str, divisions: tuple[int, int], meter_length: Time
) -> tuple[_Written, Time, Time, int]:
    """Return a note, its duration, what that gains by undoing rounding, and its kind."""
    note = _parse_written(summary)
    duration, rounding = (
        (0, 0) if "grace" in note.marks else _duration(note, divisions, meter_length)
    )
    if "rest" in note.marks:
        kind = _rest_kind(note, duration, meter_length)
    else:
        kind = SILENT if "unpitched" in note.marks or "cue" in note.marks else PITCHED
    return note, duration, rounding, kind


def _rest_kind(rest: _Written, duration: Time, meter_length: Time) -> int:
    is_hidden = "print-object" in rest.marks or "cue" in rest.marks
    looks_whole = rest.value in ("", "whole") and duration >= meter_length > 0
    if looks_whole or "measure" in rest.marks:
        return HIDDEN_BAR_REST if is_hidden else PRINTED_BAR_REST
    return HIDDEN_REST if is_hidden else PRINTED_REST


def _duration(note: _Written, divisions: tuple[int, int], meter_length: Time) -> tuple[Time, Time]:
    """Trust ``duration``, unless it is absent or is the printed value rounded to divisions."""
    if note.divisions is None:
        if note.printed_ticks:
            return divide(*note.printed_ticks), 0
        if "rest" in note.marks:
            return meter_length, 0
        if "chord" in note.marks:
            return 0, 0
        raise ScoreError("a note has neither a duration nor a type")
    stated = ticks_of_divisions(*note.divisions, divisions)
    if stated < 0:
        raise ScoreError("a note or rest has a negative duration")
    if note.printed_ticks and stated * note.printed_ticks[1] != note.printed_ticks[0]:
        printed = Fraction(*note.printed_ticks)
        division = Fraction(QUARTER * divisions[1], divisions[0])
        # Without a tuplet's ratio, a miss of a tenth or more is an unmarked tuplet.
        slack = 2 * division if note.is_tuplet or not stated else min(division, printed / 10)
        if printed % division and abs(printed - stated) < slack:
            exact = divide(*note.printed_ticks)
            return exact, exact - stated
    return stated, 0

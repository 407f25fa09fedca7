"""What a MuseScore chord, rest or note says about itself.

One XPath call sums an element up as text, and each distinct summary is worked out only once.
"""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from scorestyle.errors import ScoreError
from scorestyle.reading.clock import NOTE_VALUES, WHOLE, dotted
from scorestyle.reading.draft import ORNAMENT, TIE_START, TIE_STOP
from scorestyle.reading.signatures import interval_in_fifths
from scorestyle.reading.xml_document import (
    Node,
    any_of,
    integer,
    parse_fraction,
    query,
    split_summary,
)

VOICES_IN_STAFF = 4

#: MuseScore's "tonal pitch class" of C.
_TPC_OF_C = 14
#: Ornaments' names begin with "ornament" since version 3.
_IS_ORNAMENT = " or ".join(
    f"contains(.,'{name}')" for name in ("ornament", "trill", "mordent", "prall", "turn", "schleif")
)

_GRACES = (
    *("acciaccatura", "appoggiatura", "grace4", "grace16", "grace32"),
    *("grace8after", "grace16after", "grace32after"),
)
#: By the name of the element that a summary's path ends in.
_NOTE_FLAGS = {
    "next": TIE_START,
    "prev": TIE_STOP,
    "Tie": TIE_START,
    "endSpanner": TIE_STOP,
    "name": ORNAMENT,
}

#: A chord or rest without its notes: (ticks, per, flags, is_visible, is_grace_after, voice,
#: tuplet's id). Outside any tuplet it lasts ``ticks / per``; ``per`` is 0 for a whole-bar rest.
#: Only version 2 gives the last two. A plain tuple unpacks faster than a named one.
Chord = tuple[int, int, int, bool, bool, int | None, str]


class Summaries(NamedTuple):
    """The queries for one version's chords and notes. Each path costs time at every note."""

    chord: Callable[[Node], str]
    note: Callable[[Node], str]


def _summaries(duration: str, ties: str, *ids: str) -> Summaries:
    marks = any_of(
        *_GRACES,
        f"Articulation/subtype[{_IS_ORNAMENT}]",
        *("Ornament", "Tremolo", "TremoloSingleChord", "TremoloTwoChord", "visible[.='0']"),
    )
    # A muted note is a cue if small, and no pitch at all if fixed to a line, as a slash is.
    note_marks = any_of(
        f"Symbol/name[{_IS_ORNAMENT}]",
        "play[.='0'][../small='1' or ../fixed='1' or ../../Note[1]/preceding-sibling::small='1']",
    )
    return Summaries(
        query("durationType", "dots", duration, marks, *ids),
        query("pitch", "tpc", f"name(),{ties},{note_marks}"),
    )


SUMMARIES = _summaries("duration", any_of("Spanner[@type='Tie']/next", "Spanner[@type='Tie']/prev"))
# Where an ``endSpanner`` ends a glissando instead of a tie, no tie is open to be joined.
VERSION2_SUMMARIES = _summaries(
    "duration,duration/@z,'/',duration/@n", any_of("Tie", "endSpanner"), "track", "Tuplet"
)


@lru_cache(maxsize=4096)
def parse_chord(summary: str) -> Chord:
    """Work out the summary of a ``Chord`` or ``Rest``."""
    value, dots, stated, marks, track, tuplet_id = split_summary(summary, 6)
    stated = stated.removesuffix("/")
    if any(grace in marks for grace in _GRACES):
        ticks, per = 0, 1
    elif value == "measure":
        ticks, per = 0, 0
    elif stated:
        # The halves of a two-note tremolo each show the whole value, and state their own.
        wholes, per = parse_fraction(stated, "a duration")
        ticks = wholes * WHOLE
        if ticks < 0:
            raise ScoreError("a note or rest has a negative duration")
    elif value in NOTE_VALUES:
        ticks, per = dotted(NOTE_VALUES[value], integer(dots, "the number of dots", 0))
    else:
        raise ScoreError(f"a note or rest has the unknown value {value[:30]!r}")
    if per and not ticks % per:
        ticks, per = ticks // per, 1
    voice = integer(track, "a track") % VOICES_IN_STAFF if track else None
    flags = ORNAMENT * any(mark in marks for mark in ("subtype", "Ornament", "Tremolo"))
    return ticks, per, flags, "visible" not in marks, "after" in marks, voice, tuplet_id


@lru_cache(maxsize=4096)
def parse_note(summary: str) -> tuple[int, int, int] | None:
    """Return a note's MIDI pitch, spelling and flags; None for a cue, or another element."""
    pitch, tpc, marks = split_summary(summary, 3)
    if not marks.startswith("Note") or "play" in marks:
        return None
    midi = integer(pitch, "a note's pitch")
    spelling = integer(tpc, "a note's spelling", -99) - _TPC_OF_C
    if abs(spelling) > 30 or (7 * spelling - midi) % 12:
        spelling = interval_in_fifths(midi, None)
    return midi, spelling, sum({flag for name, flag in _NOTE_FLAGS.items() if name in marks})

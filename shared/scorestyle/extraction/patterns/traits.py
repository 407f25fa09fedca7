"""Measures of a whole score that counts of short patterns cannot show. Each is from 0 to 1."""

import math
from functools import partial
from operator import attrgetter

import numpy as np

from scorestyle.extraction.patterns import chords
from scorestyle.extraction.patterns.stream import MIXER, Stream
from scorestyle.extraction.patterns.streams import Streams
from scorestyle.extraction.patterns.trait_definitions import (
    DEFINED,
    declare_measure,
    declare_share,
    share_marked,
)
from scorestyle.extraction.texture import Flags

_FEWEST_RUNS = 8
_ANGLES = np.outer(np.arange(7), np.arange(12)) * np.pi / 6
#: For each number of cycles in the octave: a cosine, a sine and a constant.
_WAVES = np.stack((np.cos(_ANGLES), np.sin(_ANGLES), np.ones_like(_ANGLES)), axis=1)


def _variety(events_of: attrgetter, length: int, window: int | None, streams: Streams) -> float:
    """Return the share of runs that are new: in each window of runs, or else in the score."""
    runs = events_of(streams)
    for doubling in range(length.bit_length() - 1):
        span = 1 << doubling
        runs = runs[:-span] * (MIXER + 2 * span) + runs[span:]
    if len(runs) < _FEWEST_RUNS:
        return math.nan
    if window and len(runs) > window:
        runs = runs[: len(runs) // window * window].reshape(-1, window)
    runs = np.sort(runs)
    return share_marked(runs[..., 1:] != runs[..., :-1])


for _name, _what, _events, _lengths, _window in (
    ("texture", "chord sizes", "sonorities.attacks", (4, 8), None),
    ("rhythm", "note values", "sonorities.value", (2, 4), None),
    ("bass_note", "bass notes", "bass.pitch", (4, 8), None),
    ("bass_move", "intervals in the bass", "bass.interval", (2, 4), 256),
    ("top_move", "intervals in the top line", "top.interval", (2, 4), 256),
):
    for _length in _lengths:
        _scope = f"within {_window} runs" if _window else "in the score"
        declare_measure(
            f"{_name}_variety_{_length}",
            f"variety in runs of {_length} {_what}",
            f"Share of the runs of {_length} {_what}, after the first, that are new {_scope}.",
        )(partial(_variety, attrgetter(_events), _length, _window))


def _recurrence(events_of: attrgetter, beats: int, streams: Streams) -> float:
    events = events_of(streams)
    return share_marked(events[beats:] == events[:-beats])


for _name, _what, _events, _beats in (
    ("contour", "the top line's rhythm and contour", "beats.contour", 1),
    ("contour", "the top line's rhythm and contour", "beats.contour", 4),
    ("bass", "the bass note", "beats.pitch", 4),
    ("bass", "the bass note", "beats.pitch", 8),
):
    _phrase = f"beats that repeat {_what} of {_beats} before"
    declare_measure(f"{_name}_return_{_beats}", _phrase, f"Share of {_phrase}.")(
        partial(_recurrence, attrgetter(_events), _beats)
    )


@declare_share("chromatic_runs", "chromatic runs", "notes reached by two semitones one way", 2)
def _chromatic_runs(streams: Streams) -> tuple[Stream, Flags]:
    lines = streams.lines
    return lines, lines.motion * lines.motion[lines.previous] == 1


@declare_share("arpeggios", "arpeggios", "notes reached by two leaps one way", 2)
def _arpeggios(streams: Streams) -> tuple[Stream, Flags]:
    lines = streams.lines
    leap = np.sign(lines.motion) * (abs(lines.motion) > 2)
    return lines, leap * leap[lines.previous] == 1


@declare_share(
    "wide_top_leaps",
    "leaps beyond an octave in the top line",
    "the top line's notes that lie over an octave from the one before",
    1,
)
def _wide_top_leaps(streams: Streams) -> tuple[Stream, Flags]:
    return streams.top, abs(streams.top.motion) > 12


@declare_share(
    "syncopations", "syncopated notes", "notes off the beat that are held across the next"
)
def _syncopations(streams: Streams) -> tuple[Stream, Flags]:
    metre, lines = streams.sonorities.metre, streams.lines
    in_beat = metre.in_beat[lines.sonority]
    return lines, (in_beat > 0) & (in_beat + lines.duration > metre.beat_ticks[lines.sonority])


@declare_share("downbeats", "attacks on the downbeat", "attacks on the downbeat")
def _downbeats(streams: Streams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.sonorities.metre.in_bar == 0


@declare_share("off_beats", "attacks between the beats", "attacks between the beats")
def _off_beats(streams: Streams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.sonorities.metre.in_beat > 0


@declare_share(
    "detached_notes", "detached notes", "notes followed by a short silence in their line"
)
def _detached_notes(streams: Streams) -> tuple[Stream, Flags]:
    return streams.lines, streams.lines.rest


@declare_share("homophony", "attacks with no note held over", "attacks with no note held over")
def _homophony(streams: Streams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.sonorities.struck_count == streams.sonorities.size


@declare_share("single_notes", "notes that sound alone", "attacks at which one pitch alone sounds")
def _single_notes(streams: Streams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.sonorities.size == 1


def _parallels(stream: str, narrow: int, wide: int, streams: Streams) -> tuple[Stream, Flags]:
    melody = getattr(streams, stream)
    return melody, (melody.parallel_gaps >= narrow) & (melody.parallel_gaps <= wide)


def _define_parallels(name: str, stream: str, narrow: int, wide: int) -> None:
    events = f"notes that move exactly as the next one above does, in {name}"
    declare_share(f"parallel_{name}", f"parallel {name}", events, 1, paired=True)(
        partial(_parallels, stream, narrow, wide)
    )


_define_parallels("fourths", "lines", 5, 5)
_define_parallels("sixths", "lines", 8, 9)
_define_parallels("octaves", "lines", 12, 12)


def _containing(semitones: int, streams: Streams) -> tuple[Stream, Flags]:
    struck = streams.texture.attacks.classes
    return streams.sonorities, struck & chords.SEEN_FROM[semitones, struck] > 0


for _name, _semitones, _what in (
    ("semitones", 1, "a semitone or major seventh"),
    ("whole_tones", 2, "a whole tone or minor seventh"),
    ("minor_thirds", 3, "a minor third or major sixth"),
    ("tritones", 6, "a tritone"),
):
    declare_share(f"struck_{_name}", f"chords that strike {_what}", f"attacks that strike {_what}")(
        partial(_containing, _semitones)
    )


def _time_in_key(semitones: int, streams: Streams) -> float:
    return share_marked(streams.sonorities.tonic == (streams.texture.key.tonic + semitones) % 12)


for _name, _semitones in {
    "supertonic": 2,
    "flat mediant": 3,
    "subdominant": 5,
    "tritone": 6,
    "dominant": 7,
    "submediant": 9,
}.items():
    declare_measure(
        f"key_of_{_name.replace(' ', '_')}",
        f"music in the key of the {_name}",
        f"Share of attacks whose local tonic is {_semitones} semitones above the score's.",
    )(partial(_time_in_key, _semitones))


@declare_measure("minor_keys", "music in minor keys", "Share of attacks whose local key is minor.")
def _minor_keys(streams: Streams) -> float:
    return share_marked(streams.sonorities.minor > 0)


def _colour(time_per_class: np.ndarray, cycles: int) -> np.ndarray:
    """Return how strongly the pitch classes gather at ``cycles`` even points of the octave."""
    cosine, sine, total = _WAVES[cycles] @ time_per_class.T
    return np.hypot(cosine, sine) / total


@declare_measure(
    "local_diatonicism",
    "diatonic focus from passage to passage",
    "Mean strength of the fifth Fourier coefficient of the pitch classes of eight attacks.",
)
def _local_diatonicism(streams: Streams) -> float:
    return float(_colour(streams.stretches.time, 5).mean())


@declare_measure(
    "overall_diatonicism",
    "diatonic focus of the whole piece",
    "Strength of the fifth Fourier coefficient of the time spent on each pitch class.",
)
def _overall_diatonicism(streams: Streams) -> float:
    return float(_colour(streams.sonorities.time_before[-1], 5))


@declare_measure(
    "pitch_class_clustering",
    "weight on neighbouring pitch classes",
    "Strength of the first Fourier coefficient of the time spent on each pitch class.",
)
def _pitch_class_clustering(streams: Streams) -> float:
    return float(_colour(streams.sonorities.time_before[-1], 1))


@declare_measure(
    "triadic_contrast",
    "contrast between triadic and other passages",
    "Spread of the third Fourier coefficient of the pitch classes of eight attacks.",
)
def _triadic_contrast(streams: Streams) -> float:
    return float(_colour(streams.stretches.time, 3).std())


@declare_measure(
    "octatonic_colour",
    "diminished or octatonic colour of the chords",
    "Mean strength of the fourth Fourier coefficient of what sounds at each attack.",
)
def _octatonic_colour(streams: Streams) -> float:
    return float(_colour(chords.MEMBERS[streams.sonorities.classes], 4).mean())


#: Those of the group ``patterns``.
FIRST_TRAITS = tuple(DEFINED)

_define_parallels("thirds", "parts", 3, 4)


@declare_share(
    "suspensions",
    "suspensions that resolve downwards",
    "notes that fall by step from one that was held into a second or a seventh",
    1,
)
def _suspensions(streams: Streams) -> tuple[Stream, Flags]:
    parts = streams.parts
    prepared = parts.suspended & (parts.clash < 2)
    return parts, prepared[parts.previous] & (parts.motion < 0) & (parts.motion >= -2)


@declare_share(
    "passing_notes",
    "dissonant passing notes",
    "notes that go on by step, the same way, from a second or a seventh reached by step",
    2,
)
def _passing_notes(streams: Streams) -> tuple[Stream, Flags]:
    parts = streams.parts
    step = np.sign(parts.motion) * (abs(parts.motion) <= 2)
    return parts, (step * step[parts.previous] == 1) & (parts.clash[parts.previous] > 1)


@declare_share(
    "contrary_motion",
    "outer parts in contrary motion",
    "attacks at which the lowest and the highest note are struck and move opposite ways",
    1,
)
def _contrary_motion(streams: Streams) -> tuple[Stream, Flags]:
    chord = streams.sonorities
    opposite = chord.motion * (chord.top - chord.top[chord.previous]) < 0
    return chord, opposite & (chord.outer_struck == 3)


@declare_measure("compass", "compass", "Semitones from the lowest note to the highest, out of 127.")
def _compass(streams: Streams) -> float:
    return float(np.ptp(streams.texture.midi)) / 127


@declare_measure(
    "unisons", "unison doublings", "Share of notes that double another struck at that pitch."
)
def _unisons(streams: Streams) -> float:
    return 1 - len(streams.sonorities.distinct_notes) / len(streams.texture)


#: Those of the group ``style``: none reads the bars.
STYLE_TRAITS = tuple(
    trait
    for trait in DEFINED
    if trait.name not in ("syncopations", "downbeats", "off_beats") and "_return_" not in trait.name
)

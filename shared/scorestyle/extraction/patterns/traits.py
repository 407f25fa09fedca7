"""Measures of a whole score that counts of short patterns cannot show. Each is from 0 to 1."""

import math
from functools import partial
from operator import attrgetter

import numpy as np

from scorestyle.extraction.arrays import Flags, Integers
from scorestyle.extraction.hashing import MULTIPLIER
from scorestyle.extraction.patterns.events import Stream
from scorestyle.extraction.patterns.streams import Streams
from scorestyle.extraction.patterns.trait_definitions import TraitList
from scorestyle.extraction.pitch_classes import MEMBERS, SEMITONES, SETS, seen_from
from scorestyle.extraction.tally import mean_of, share_of

TRAITS = TraitList()

#: By a move's signed semitones: its direction if it is a leap, or if it is a step; otherwise 0.
_LEAP, _STEP = np.sign(SEMITONES) * [abs(SEMITONES) > 2, abs(SEMITONES) <= 2]
_FEWEST_RUNS = 8
_ANGLES = np.outer(np.arange(7), np.arange(12)) * np.pi / 6
#: For each number of cycles in the octave: a cosine, a sine and a constant.
_WAVES = np.stack((np.cos(_ANGLES), np.sin(_ANGLES), np.ones_like(_ANGLES)), axis=1)


def _run_weights(length: int) -> Integers:
    """Return the weights of the sum that hashes a run, whose length is a power of two.

    Of four events or more, a few different runs hash alike. Stored values depend on that.
    """
    weights = np.ones(1, np.int64)
    while len(weights) < length:
        weights = np.append(weights * (MULTIPLIER - 2**64 + 2 * len(weights)), weights)
    return weights


def _variety(
    events_of: attrgetter, weights: Integers, window: int | None, streams: Streams
) -> float:
    """Return the share of runs that are new: in each window of runs, or else in the score."""
    events = events_of(streams)
    if len(events) - len(weights) + 1 < _FEWEST_RUNS:
        return math.nan
    runs: np.ndarray = np.correlate(events, weights)
    if window and len(runs) > window:
        runs = runs[: len(runs) // window * window].reshape(-1, window)
    runs.sort()
    return share_of(runs[..., 1:] != runs[..., :-1])


for _name, _what, _events, _lengths, _window in (
    ("texture", "chord sizes", "sonorities.struck_thickness", (4, 8), None),
    ("rhythm", "note values", "sonorities.value", (2, 4), None),
    ("bass_note", "bass notes", "bass.pitch", (4, 8), None),
    ("bass_move", "intervals in the bass", "bass.interval", (2, 4), 256),
    ("top_move", "intervals in the top line", "top.interval", (2, 4), 256),
):
    for _length in _lengths:
        _scope = f"within {_window} runs" if _window else "in the score"
        TRAITS.measure(
            f"{_name}_variety_{_length}",
            f"variety in runs of {_length} {_what}",
            f"Share of the runs of {_length} {_what}, after the first, that are new {_scope}.",
        )(partial(_variety, attrgetter(_events), _run_weights(_length), _window))


@TRAITS.share("chromatic_runs", "chromatic runs", "notes reached by two semitones one way", 2)
def _chromatic_runs(streams: Streams) -> tuple[Stream, Flags]:
    lines = streams.lines
    return lines, lines.motion * lines.motion[lines.previous] == 1


@TRAITS.share("arpeggios", "arpeggios", "notes reached by two leaps one way", 2)
def _arpeggios(streams: Streams) -> tuple[Stream, Flags]:
    lines = streams.lines
    leap = _LEAP[lines.motion]
    return lines, leap * leap[lines.previous] == 1


@TRAITS.share(
    "wide_top_leaps",
    "leaps beyond an octave in the top line",
    "the top line's notes that lie over an octave from the one before",
    1,
)
def _wide_top_leaps(streams: Streams) -> tuple[Stream, Flags]:
    return streams.top, abs(streams.top.motion) > 12


@TRAITS.share("detached_notes", "detached notes", "notes followed by a short silence in their line")
def _detached_notes(streams: Streams) -> tuple[Stream, Flags]:
    return streams.lines, streams.lines.rest


@TRAITS.share("homophony", "attacks with no note held over", "attacks with no note held over")
def _homophony(streams: Streams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.sonorities.all_struck


@TRAITS.share("single_notes", "notes that sound alone", "attacks at which one pitch alone sounds")
def _single_notes(streams: Streams) -> tuple[Stream, Flags]:
    return streams.sonorities, streams.sonorities.size == 1


def _parallels(stream: str, counts: Flags, streams: Streams) -> tuple[Stream, Flags]:
    melody = getattr(streams, stream)
    return melody, counts[melody.parallel_gaps]


def _define_parallels(name: str, stream: str, narrow: int, wide: int) -> None:
    events = f"notes that move exactly as the next one above does, in {name}"
    TRAITS.share(f"parallel_{name}", f"parallel {name}", events, 1, paired=True)(
        partial(_parallels, stream, (narrow <= SEMITONES) & (wide >= SEMITONES))
    )


_define_parallels("fourths", "lines", 5, 5)
_define_parallels("sixths", "lines", 8, 9)
_define_parallels("octaves", "lines", 12, 12)


def _containing(has_interval: Flags, streams: Streams) -> tuple[Stream, Flags]:
    return streams.sonorities, has_interval[streams.source.attacks.classes]


for _name, _semitones, _what in (
    ("semitones", 1, "a semitone or major seventh"),
    ("whole_tones", 2, "a whole tone or minor seventh"),
    ("minor_thirds", 3, "a minor third or major sixth"),
    ("tritones", 6, "a tritone"),
):
    TRAITS.share(f"struck_{_name}", f"chords that strike {_what}", f"attacks that strike {_what}")(
        partial(_containing, SETS & seen_from(SETS, _semitones) > 0)
    )


def _time_in_key(semitones: int, streams: Streams) -> float:
    return share_of(streams.sonorities.tonic == (streams.source.key.tonic + semitones) % 12)


for _name, _semitones in {
    "supertonic": 2,
    "flat mediant": 3,
    "subdominant": 5,
    "tritone": 6,
    "dominant": 7,
    "submediant": 9,
}.items():
    TRAITS.measure(
        f"key_of_{_name.replace(' ', '_')}",
        f"music in the key of the {_name}",
        f"Share of attacks whose local tonic is {_semitones} semitones above the score's.",
    )(partial(_time_in_key, _semitones))


@TRAITS.measure("minor_keys", "music in minor keys", "Share of attacks whose local key is minor.")
def _minor_keys(streams: Streams) -> float:
    return share_of(streams.sonorities.minor)


def _colour(time_per_class: np.ndarray, cycles: int) -> np.ndarray:
    """Return how strongly the pitch classes gather at ``cycles`` even points of the octave."""
    cosine, sine, total = _WAVES[cycles].dot(time_per_class.T)
    return np.hypot(cosine, sine) / total


#: Of each pitch-class set.
_OCTATONIC_COLOUR = np.append(0, _colour(MEMBERS[1:], 4))


@TRAITS.measure(
    "local_diatonicism",
    "diatonic focus from passage to passage",
    "Mean strength of the fifth Fourier coefficient of the pitch classes of eight attacks.",
)
def _local_diatonicism(streams: Streams) -> float:
    return mean_of(_colour(streams.stretches.time, 5))


@TRAITS.measure(
    "overall_diatonicism",
    "diatonic focus of the whole piece",
    "Strength of the fifth Fourier coefficient of the time spent on each pitch class.",
)
def _overall_diatonicism(streams: Streams) -> float:
    return float(_colour(streams.sonorities.time_before[-1], 5))


@TRAITS.measure(
    "pitch_class_clustering",
    "weight on neighbouring pitch classes",
    "Strength of the first Fourier coefficient of the time spent on each pitch class.",
)
def _pitch_class_clustering(streams: Streams) -> float:
    return float(_colour(streams.sonorities.time_before[-1], 1))


@TRAITS.measure(
    "triadic_contrast",
    "contrast between triadic and other passages",
    "Spread of the third Fourier coefficient of the pitch classes of eight attacks.",
)
def _triadic_contrast(streams: Streams) -> float:
    offsets = _colour(streams.stretches.time, 3)
    offsets -= mean_of(offsets)
    return math.sqrt(offsets.dot(offsets) / len(offsets))


@TRAITS.measure(
    "octatonic_colour",
    "diminished or octatonic colour of the chords",
    "Mean strength of the fourth Fourier coefficient of what sounds at each attack.",
)
def _octatonic_colour(streams: Streams) -> float:
    return mean_of(_OCTATONIC_COLOUR[streams.sonorities.classes])


_define_parallels("thirds", "parts", 3, 4)


@TRAITS.share(
    "suspensions",
    "suspensions that resolve downwards",
    "notes that fall by step from one that was held into a second or a seventh",
    1,
)
def _suspensions(streams: Streams) -> tuple[Stream, Flags]:
    parts, notes = streams.parts, streams.all_notes
    prepared = notes.suspended & (notes.clash < 2)
    return parts, prepared[parts.previous] & (_STEP[parts.motion] < 0)


@TRAITS.share(
    "passing_notes",
    "dissonant passing notes",
    "notes that go on by step, the same way, from a second or a seventh reached by step",
    2,
)
def _passing_notes(streams: Streams) -> tuple[Stream, Flags]:
    parts = streams.parts
    step = _STEP[parts.motion]
    return parts, (step * step[parts.previous] == 1) & (streams.all_notes.clash[parts.previous] > 1)


@TRAITS.share(
    "contrary_motion",
    "outer parts in contrary motion",
    "attacks at which the lowest and the highest note are struck and move opposite ways",
    1,
)
def _contrary_motion(streams: Streams) -> tuple[Stream, Flags]:
    chord = streams.sonorities
    opposite = chord.motion * chord.top_motion < 0
    return chord, opposite & chord.bass_struck & chord.top_struck


@TRAITS.measure("compass", "compass", "Semitones from the lowest note to the highest, out of 127.")
def _compass(streams: Streams) -> float:
    return int(streams.sonorities.top.max() - streams.sonorities.bass.min()) / 127


@TRAITS.measure(
    "unisons", "unison doublings", "Share of notes that double another struck at that pitch."
)
def _unisons(streams: Streams) -> float:
    return 1 - len(streams.sonorities.distinct_notes) / len(streams.source)

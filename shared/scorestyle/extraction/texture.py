"""A score seen along its voices and across them: the views that all features share.

Grace notes are left out. Times are in the score's ticks. Every array is empty for a score with
no notes, and each view is computed on first use.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.tonality import Key, estimate_key
from scorestyle.score.tables import Score

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
View = TypeVar("View")

PITCHES = 128
_CLASS_BITS = (1 << np.arange(12, dtype=np.uint16))[:, None]
# A set of pitches hashes to the sum of base ** pitch, so transposing it is one multiplication.
_HASH_BASE = 0x9E3779B97F4A7C15
_POWERS = np.array([pow(_HASH_BASE, pitch, 2**64) for pitch in range(PITCHES)], np.uint64)
_INVERSES = np.array([pow(_HASH_BASE, -pitch, 2**64) for pitch in range(PITCHES)], np.uint64)


@dataclass(frozen=True, eq=False)
class Lines:
    """The top note of each chord of each voice, voice after voice."""

    note: Integers  # position among the texture's notes
    midi: Integers
    onset: Integers
    duration: Integers
    #: One entry fewer: whether the next note follows in the same voice with no rest between.
    joined: Flags


@dataclass(frozen=True, eq=False)
class Slices:
    """What sounds between two moments at which any note starts or ends.

    A pitch counts once however many voices hold it. Silences are slices whose ``size``,
    ``classes``, ``bass``, ``top`` and ``voicing`` are all 0.
    """

    onset: Integers
    duration: Integers
    size: Integers  # number of pitches
    classes: Integers  # pitch-class set: bit 0 is C
    bass: Integers
    top: Integers
    #: A 64-bit hash of the distances above the bass, equal in any transposition.
    voicing: NDArray[np.uint64]
    #: A row per semitone upwards from a C, a column per slice, padded to a multiple of 64.
    roll: Flags


@dataclass(frozen=True, eq=False)
class Attacks:
    """The groups of notes that start together, in time order."""

    first: Integers  # position of the group's lowest note among the texture's notes
    onset: Integers
    size: Integers  # number of notes, unisons included
    classes: Integers  # pitch-class set: bit 0 is C
    bass: Integers
    top: Integers


def run_starts(values: np.ndarray) -> Flags:
    """Mark each value that differs from the one before it, and the first.

    >>> run_starts(np.array([5, 5, 7])).tolist()
    [True, False, True]
    """
    starts = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def runs(values: np.ndarray) -> tuple[Integers, Integers]:
    """Return where each run of equal values starts, and its length."""
    first = run_starts(values).nonzero()[0]
    return first, np.concatenate((first, [len(values)]))[1:] - first


def transpose_classes(classes: Integers, semitones: Integers | int) -> Integers:
    """Transpose pitch-class sets, given as 12 bits, upwards."""
    shifted = classes << (semitones % 12)
    return (shifted | shifted >> 12) & 0xFFF


def group_attacks(onset: Integers, midi: Integers) -> Attacks:
    """Group notes that are sorted by onset and then pitch."""
    first, size = runs(onset)
    classes = np.bitwise_or.reduceat(1 << midi % 12, first)
    return Attacks(first, onset[first], size, classes, midi[first], midi[first + size - 1])


class Texture:
    """The sounding notes as plain columns, sorted by onset and then pitch, and views of them."""

    def __init__(self, score: Score) -> None:
        self.score = score
        self._sounding = (~score.notes["grace"]).nonzero()[0]
        self.onset = self.column("onset_ticks")
        self.duration = self.column("duration_ticks")
        self.midi = self.column("midi")
        self.staff = self.column("staff")
        self.bar = self.column("bar")
        self._views: dict[Callable, Any] = {}

    def __len__(self) -> int:
        return len(self._sounding)

    def column(self, name: str) -> Integers:
        """Return a field of the note table for the sounding notes."""
        return self.score.notes[name][self._sounding].astype(np.int64, copy=False)

    def view(self, make: Callable[["Texture"], View]) -> View:
        """Return ``make(self)``, computed once however many families ask for it."""
        if make not in self._views:
            self._views[make] = make(self)
        return self._views[make]

    @property
    def quarters(self) -> float:
        """The length of the score."""
        return self.score.length_ticks / self.score.ticks_per_quarter

    @cached_property
    def pitch_class(self) -> Integers:
        """Each note's pitch class: 0 is C."""
        return self.midi % 12

    @cached_property
    def key(self) -> Key:
        """The key that best fits the whole score."""
        return estimate_key(np.bincount(self.midi % 12, self.duration, 12))

    @cached_property
    def moments(self) -> Integers:
        """Every time at which a note starts or ends; slices lie between them."""
        times = np.concatenate((self.onset, self.onset + self.duration))
        times.sort()
        return times[run_starts(times)]

    @cached_property
    def spans(self) -> tuple[Integers, Integers]:
        """For each note, its first slice and the one after its last."""
        find = self.moments.searchsorted
        return find(self.onset), find(self.onset + self.duration)

    @cached_property
    def voices(self) -> NDArray[np.int32]:
        """For each note, a number that stands for its staff and voice."""
        return (self.staff << 16 | self.column("voice")).astype(np.int32)

    @cached_property
    def lines(self) -> Lines:
        """The melodies of all voices. Any silence in a voice, printed or not, is a rest."""
        order = self.voices.argsort(kind="stable")
        # Lay the voices end to end, with a gap between them.
        shift = self.voices[order] * np.int64(len(self.moments) + 1)
        start, stop = (span[order] + shift for span in self.spans)
        first, size = runs(start)
        last = first + size - 1
        joined = start[first[1:]] <= np.maximum.accumulate(stop)[last[:-1]]
        note = order[last]
        return Lines(note, self.midi[note], self.onset[note], self.duration[note], joined)

    @cached_property
    def attacks(self) -> Attacks:
        """The notes that start together, whatever their voices."""
        return group_attacks(self.onset, self.midi)

    @cached_property
    def slices(self) -> Slices:
        """The score cut at every start and end of a note."""
        count = max(len(self.moments) - 1, 0)
        lowest = int(self.midi.min(initial=60)) // 12 * 12
        octaves = (int(self.midi.max(initial=60)) - lowest) // 12 + 1
        width = (count // 64 + 1) * 64
        pitch, start, stop = self._held_pitches(lowest, width)

        edges = np.zeros(2 * len(pitch) + 2, np.int64)
        edges[1:-1:2], edges[2:-1:2], edges[-1] = start, stop, octaves * 12 * width
        silent_then_sounding = np.zeros(len(edges) - 1, bool)
        silent_then_sounding[1::2] = True
        roll = silent_then_sounding.repeat(edges[1:] - edges[:-1]).reshape(-1, width)

        cells = roll.view(np.uint8)
        pitches = np.arange(lowest, lowest + octaves * 12, dtype=np.uint8)[:, None]
        size = cells.sum(0, dtype=np.uint8)[:count].astype(np.int64)
        top = (cells * pitches).max(0)[:count].astype(np.int64)
        bass = ~(cells * ~pitches).max(0)[:count] * (size > 0).astype(np.int64)
        folded = cells.reshape(octaves, 12, width).max(0)
        classes = (folded * _CLASS_BITS).sum(0, dtype=np.uint16)[:count].astype(np.int64)

        changes = np.zeros(width, np.uint64)
        np.add.at(changes, start % width, _POWERS[pitch])
        np.subtract.at(changes, stop % width, _POWERS[pitch])
        voicing = changes[:count].cumsum() * _INVERSES[bass]

        onset = self.moments[:-1]
        return Slices(onset, self.moments[1:] - onset, size, classes, bass, top, voicing, roll)

    def _held_pitches(self, lowest: int, width: int) -> tuple[Integers, Integers, Integers]:
        """Return each note's pitch and its range of the flat roll, less what a unison covers."""
        order = self.midi.astype(np.uint8).argsort(kind="stable")
        pitch = self.midi[order]
        row = (pitch - lowest) * width
        start, stop = (span[order] + row for span in self.spans)
        stop = np.maximum.accumulate(stop)
        np.maximum(start[1:], stop[:-1], out=start[1:])
        return pitch, start, stop

"""A score seen along its voices and across them: the views that all features share.

Grace notes are left out. Times are in the score's ticks. Every array is empty for a score with
no notes, and each view is computed on first use.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, TypeVar

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.slices import Slices, cut_slices
from scorestyle.extraction.tonality import Key, estimate_key
from scorestyle.score.excerpts import abridge
from scorestyle.score.tables import Score

Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]
View = TypeVar("View")

PITCHES = 128
#: More notes than any real score has. Of such a score, the costlier families and groups read
#: this many passages of this many notes.
HUGE_NOTES, _PASSAGES, _PASSAGE_NOTES = 300_000, 8, 10_000
_SLICES_AT_ONCE = 100_000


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
    starts = np.empty(len(values), bool)
    starts[:1] = True
    np.not_equal(values[1:], values[:-1], out=starts[1:])
    return starts


def runs(values: np.ndarray) -> tuple[Integers, Integers]:
    """Return where each run of equal values starts, and its length."""
    is_edge = np.empty(len(values) + 1, bool)
    is_edge[0] = is_edge[-1] = True
    np.not_equal(values[1:], values[:-1], out=is_edge[1:-1])
    edges = is_edge.nonzero()[0]
    return edges[:-1], edges[1:] - edges[:-1]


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

    def __init__(self, score: Score, *, whole: Score | None = None) -> None:
        self.score = score
        #: The score from which this one is abridged, or else itself.
        self.whole = whole or score
        self.is_huge = len(score.notes) > HUGE_NOTES
        grace = score.notes["grace"]
        self._sounding = (~grace).nonzero()[0] if np.count_nonzero(grace) else slice(None)
        self.onset = self.column("onset_ticks")
        self.duration = self.column("duration_ticks")
        self.midi = self.column("midi")
        self._views: dict[Callable, Any] = {}

    def __len__(self) -> int:
        return len(self.midi)

    def column(self, name: str) -> Integers:
        """Return a field of the note table for the sounding notes."""
        # Contiguous copies are quicker, but a huge score has no room for them.
        return self.score.notes[name][self._sounding].astype(np.int64, copy=not self.is_huge)

    @property
    def abridged(self) -> "Texture":
        """This texture; for a huge score, that of evenly spaced passages, to bound memory."""
        return self.view(_abridged) if self.is_huge else self

    def forget(self) -> None:
        """Free the views of the whole; they are computed again when wanted."""
        self._views.clear()
        for name, member in vars(Texture).items():
            if isinstance(member, cached_property):
                vars(self).pop(name, None)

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
    def staff(self) -> Integers:
        """Each note's staff."""
        return self.column("staff")

    @cached_property
    def bar(self) -> Integers:
        """Each note's row of ``Score.bars``."""
        return self.column("bar")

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
        return (
            self.score.notes["staff"][self._sounding].astype(np.int32) << 16
            | self.score.notes["voice"][self._sounding]
        )

    @cached_property
    def lines(self) -> Lines:
        """The melodies of all voices. Any silence in a voice, printed or not, is a rest."""
        note, joined = self._line_notes()
        return Lines(note, self.midi[note], self.onset[note], self.duration[note], joined)

    def _line_notes(self) -> tuple[Integers, Flags]:
        order = self.voices.argsort(kind="stable")
        # Lay the voices end to end, with a gap between them.
        shift = self.voices[order] * np.int64(len(self.moments) + 1)
        start, stop = self.spans[0][order], self.spans[1][order]
        start += shift
        stop += shift
        del shift
        np.maximum.accumulate(stop, out=stop)
        is_top = run_starts(start[::-1])[::-1]
        return order[is_top], (start[1:] <= stop[:-1])[is_top[:-1]]

    @cached_property
    def attacks(self) -> Attacks:
        """The notes that start together, whatever their voices."""
        return group_attacks(self.onset, self.midi)

    @cached_property
    def slices(self) -> Slices:
        """The score cut at every start and end of a note."""
        return cut_slices(self.midi, self.spans, self.moments)

    def slice_blocks(self) -> Iterator[Slices]:
        """Yield ``slices``; for a huge score, in consecutive blocks."""
        if not self.is_huge:
            yield self.slices
            return
        start, stop = self.spans
        for first in range(0, max(len(self.moments) - 1, 1), _SLICES_AT_ONCE):
            moments = self.moments[first : first + _SLICES_AT_ONCE + 1]
            last = first + len(moments) - 1
            heard = ((start < last) & (stop > first)).nonzero()[0]
            spans = start[heard].clip(first) - first, stop[heard].clip(0, last) - first
            yield cut_slices(self.midi[heard], spans, moments)


def _abridged(texture: Texture) -> Texture:
    return Texture(abridge(texture.score, _PASSAGES, _PASSAGE_NOTES), whole=texture.score)

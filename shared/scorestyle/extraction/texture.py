"""A score seen along its voices and across them: what every family and group is given.

The family ``texture`` is just one of its readers, which measures thickness and spacing. Grace notes
are left out. Times are in the score's ticks. Every array is empty for a score with no notes, and
each is computed on first use.
"""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple, TypeVar

import numpy as np

from scorestyle.extraction.arrays import (
    Flags,
    Integers,
    lazy,
    ranked,
    run_starts,
    sorted_with_order,
)
from scorestyle.extraction.notes import Notes
from scorestyle.extraction.slices import Slices, cut_slices
from scorestyle.extraction.tally import Tally
from scorestyle.score.excerpts import abridge
from scorestyle.score.tables import Score

View = TypeVar("View")

PITCHES = 128
#: More notes than any real score has. Of such a score, the costlier families and groups read
#: this many passages of this many notes.
HUGE_NOTES, _PASSAGES, _PASSAGE_NOTES = 300_000, 8, 10_000
_SLICES_AT_ONCE = 100_000


class Lines(NamedTuple):
    """The top note of each chord of each voice, voice after voice."""

    note: Integers  # position among the texture's notes
    midi: Integers
    duration: Integers
    #: One entry fewer: whether the next note follows in the same voice with no rest between.
    joined: Flags
    #: One entry fewer: semitones to the next note, joined or not.
    motion: Integers


class Spans(NamedTuple):
    """The moments at which any note starts or ends. Slice ``i`` begins at moment ``i``."""

    moments: Integers
    start: Integers  # each note's first slice
    stop: Integers  # and the one after its last


class Texture(Notes):
    """The sounding notes of a score, and the views of them that several families share."""

    def __init__(self, score: Score, *, whole: Score | None = None) -> None:
        self.score = score
        #: The score from which this one is abridged, or else itself.
        self.whole = whole or score
        self.is_huge = len(score.notes) > HUGE_NOTES
        grace = score.notes["grace"]
        self._sounding = (~grace).nonzero()[0] if np.count_nonzero(grace) else slice(None)
        self._views: dict[Callable, Any] = {}
        onset, duration = self.column("onset_ticks"), self.column("duration_ticks")
        super().__init__(onset, duration, self.column("midi"), score.ticks_per_quarter)

    def column(self, name: str) -> Integers:
        """Return a field of the note table for the sounding notes."""
        # Contiguous copies are quicker, but a huge score has no room for them.
        return self.score.notes[name][self._sounding].astype(np.int64, copy=not self.is_huge)

    @property
    def abridged(self) -> "Texture":
        """This texture; for a huge score, that of evenly spaced passages, to bound memory."""
        return self.view(_abridged) if self.is_huge else self

    def forget(self) -> None:
        """Free all that was computed on first use; it is computed again when wanted."""
        self._views.clear()
        for name in list(vars(self)):
            if isinstance(getattr(Texture, name, None), lazy):
                delattr(self, name)

    def view(self, make: Callable[["Texture"], View]) -> View:
        """Return ``make(self)``, computed once however many families ask for it."""
        if make not in self._views:
            self._views[make] = make(self)
        return self._views[make]

    @property
    def quarters(self) -> float:
        """The length of the score."""
        return self.score.length_ticks / self.quarter

    @lazy
    def rows(self) -> Integers:
        """Each note's row of ``Score.notes``."""
        return np.arange(len(self.score.notes))[self._sounding]

    @lazy
    def staff(self) -> Integers:
        """Each note's staff."""
        return self.column("staff")

    @lazy
    def part(self) -> Integers:
        """Each note's part."""
        return self.column("part")

    @lazy
    def bar(self) -> Integers:
        """Each note's row of ``Score.bars``."""
        return self.column("bar")

    @lazy
    def spelling(self) -> Integers:
        """Each note's place on the line of fifths."""
        return self.column("spelling")

    @lazy
    def voices(self) -> Integers:
        """For each note, a number that stands for its staff and voice."""
        return self.column("staff") << 16 | self.column("voice")

    @lazy
    def pitch_tally(self) -> Tally:
        """How many notes have each pitch."""
        return Tally.of_small(self.midi)

    @lazy
    def class_tally(self) -> Tally:
        """How many notes have each pitch class."""
        return Tally.of_small(self.pitch_class)

    @lazy
    def move_tally(self) -> Tally:
        """How many moves of the lines have each signed size in semitones."""
        return Tally.of_small(self.lines.motion[self.lines.joined] + PITCHES, -PITCHES)

    @lazy
    def spans(self) -> Spans:
        """When notes start and end, and the slices that each one sounds in."""
        times = np.concatenate((self.onset, self.onset + self.duration))
        moments, ranks = ranked(times, int(times.max(initial=0)))
        return Spans(moments, ranks[: len(self)], ranks[len(self) :])

    @lazy
    def lines(self) -> Lines:
        """The melodies of all voices. Any silence in a voice, printed or not, is a rest."""
        note, joined = self._line_notes()
        midi = self.midi[note]
        return Lines(note, midi, self.duration[note], joined, midi[1:] - midi[:-1])

    def _line_notes(self) -> tuple[Integers, Flags]:
        shift, order = sorted_with_order(self.voices)
        shift <<= 32  # lays the voices end to end, with a gap between them
        start, stop = self.spans.start[order], self.spans.stop[order]
        start += shift
        stop += shift
        del shift
        np.maximum.accumulate(stop, out=stop)
        is_top = run_starts(start[::-1])[::-1]
        return order[is_top], (start[1:] <= stop[:-1])[is_top[:-1]]

    @lazy
    def slices(self) -> Slices:
        """The score cut at every start and end of a note."""
        return cut_slices(self.midi, *self.spans)

    def slice_blocks(self) -> Iterator[Slices]:
        """Yield ``slices``; for a huge score, in consecutive blocks."""
        if not self.is_huge:
            yield self.slices
            return
        moments, start, stop = self.spans
        for first in range(0, max(len(moments) - 1, 1), _SLICES_AT_ONCE):
            block = moments[first : first + _SLICES_AT_ONCE + 1]
            last = first + len(block) - 1
            heard = ((start < last) & (stop > first)).nonzero()[0]
            begins, ends = start[heard].clip(first), stop[heard].clip(0, last)
            yield cut_slices(self.midi[heard], block, begins - first, ends - first)


def _abridged(texture: Texture) -> Texture:
    return Texture(abridge(texture.score, _PASSAGES, _PASSAGE_NOTES), whole=texture.score)

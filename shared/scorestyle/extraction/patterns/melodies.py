"""The music as melodies that are found from the pitches alone."""

import numpy as np

from scorestyle.extraction.arrays import Flags, Integers, lazy, sorted_with_order
from scorestyle.extraction.patterns import facets
from scorestyle.extraction.patterns.events import Stream
from scorestyle.extraction.patterns.note_facets import NoteFacets

#: A note further than this from every note that has just ended is an entry.
_WIDEST_LINK = 16
#: Keeps the pitches of other times out of reach, where time and pitch are one number.
_TIME_STEP = 256
_pace_of = facets.nearest_of(facets.PACES.values())
_NOTE_FACETS = frozenset(vars(NoteFacets))


class Melody(Stream):
    """Some of the notes, each with the one that it continues: by default, the one before it."""

    def __init__(
        self, all_notes: NoteFacets, chosen: Integers | slice, previous: Integers | None = None
    ) -> None:
        self._all_notes, self._chosen, self.sonorities = all_notes, chosen, all_notes.sonorities
        notes = self.sonorities.notes
        self.sonority, self.pitch = notes.attack[chosen], notes.midi[chosen]
        self.onset, self.duration = notes.onset[chosen], notes.duration[chosen]
        if previous is not None:
            self.previous = previous

    def notes_of(self, events: Integers) -> Integers:
        return (events if isinstance(self._chosen, slice) else self._chosen[events])[:, None]

    def facet(self, name: str) -> Integers:
        if name in _NOTE_FACETS:
            return getattr(self._all_notes, name)[self._chosen]
        return getattr(self, name)

    @lazy
    def _until_next(self) -> Integers:
        """Ticks until the line goes on; at its end, the note's length."""
        ticks = self.duration.copy()
        later = (~self.entry).nonzero()[0]
        earlier = self.previous[later]
        ticks[earlier] = self.onset[later] - self.onset[earlier]
        return ticks

    @lazy
    def pace(self) -> Integers:
        return _pace_of(self._until_next / self._until_next[self.previous])

    @lazy
    def rest(self) -> Flags:
        return self._until_next > self.duration

    @lazy
    def parallel_gaps(self) -> Integers:
        """Semitones to the next note, if it is struck with this one and moved alike; else 0."""
        motion, upper = self.motion[:-1], self.motion[1:]
        alike = (self.onset[1:] == self.onset[:-1]) & (upper == motion) & (upper != 0)
        gaps = np.zeros(len(self.pitch), np.int64)
        np.multiply(self.pitch[1:] - self.pitch[:-1], alike, gaps[:-1])
        return gaps

    @lazy
    def spacing(self) -> Integers:
        """Semitones above the previous note, if both are struck together."""
        return np.minimum(self.motion, facets.WIDEST) * (self.onset == self.onset[self.previous])


def top_line(all_notes: NoteFacets) -> Melody:
    """Return the notes that are the highest to sound when they are struck."""
    sonorities = all_notes.sonorities
    return Melody(all_notes, sonorities.notes.attacks.last[sonorities.top_struck])


def bass_line(all_notes: NoteFacets) -> Melody:
    """Return the notes that are the lowest to sound when they are struck."""
    sonorities = all_notes.sonorities
    return Melody(all_notes, sonorities.notes.attacks.first[sonorities.bass_struck])


class Endings:
    """Where some notes start and end, with the attack and the pitch as one number."""

    def __init__(self, all_notes: NoteFacets, chosen: Integers | slice) -> None:
        notes = all_notes.sonorities.notes
        self.all_notes, self.chosen = all_notes, chosen
        pitch = notes.midi[chosen]
        self.starts = notes.attack[chosen] * _TIME_STEP + pitch
        #: In rising order, and the note of each.
        self.ends, self.note = sorted_with_order(notes.attack_after[chosen] * _TIME_STEP + pitch)
        below, above = self.ends[:-1], self.ends[1:]
        #: For each start, the nearest of the ends; of two pitches equally near, the higher.
        self.nearest = (below + above - (below != above)).searchsorted(self.starts + self.starts)


def nearest_lines(endings: Endings) -> Melody:
    """Return the notes, each continuing the nearest in pitch of those that have just ended."""
    linked = abs(endings.ends[endings.nearest] - endings.starts) <= _WIDEST_LINK
    previous = np.where(linked, endings.note[endings.nearest], np.arange(len(linked)))
    return Melody(endings.all_notes, endings.chosen, previous)


def inferred_parts(endings: Endings) -> Melody:
    """Return all notes in parts that neither cross nor split, given the endings of them all.

    Where as many notes start as have just ended, they are joined from the bass up. Elsewhere a
    note continues the nearest that has just ended, unless another is nearer to it.
    """
    notes = endings.all_notes.sonorities.notes
    attacks, each = notes.attacks, np.arange(len(notes))
    ended = np.bincount(notes.attack_after)[:-1]
    by_rank = each + (ended.cumsum() - ended - attacks.first)[notes.attack]
    before = np.where((ended == attacks.size)[notes.attack], by_rank, endings.nearest)

    distance = abs(endings.ends[before] - endings.starts)
    claim, best_claim = distance * len(each) + each, np.full(len(each), 2**62)
    np.minimum.at(best_claim, before, claim)
    linked = (distance <= _WIDEST_LINK) & (best_claim[before] == claim)
    return Melody(endings.all_notes, endings.chosen, np.where(linked, endings.note[before], each))

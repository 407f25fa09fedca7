"""How the parts relate: each note against those that sound with it, and figures that recur."""

import numpy as np

from scorestyle.extraction.arrays import Integers, sorted_with_order
from scorestyle.extraction.patterns import facets
from scorestyle.extraction.patterns.events import HELD, INTERVAL_OF_MOVE, Stream
from scorestyle.extraction.patterns.melodies import Melody
from scorestyle.extraction.pitch_classes import SEMITONES

#: A note is set against at most this many of the lowest pitches.
_MOST_PARTNERS = 6
#: By the semitones from another pitch up to a note, the code of ``GAP``.
_GAP_OF = abs(SEMITONES) % 12 + 12 * (SEMITONES > 0)
_GESTURES = facets.STEP.size * facets.PACE.size


class Pairs(Stream):
    """An event for each note and each other pitch that sounds when it is struck.

    No event follows another.
    """

    def __init__(self, parts: Melody) -> None:
        chord = parts.sonorities
        sizes = np.minimum(chord.size, _MOST_PARTNERS)[parts.sonority]
        sizes -= chord.rank_of_note < _MOST_PARTNERS
        note = np.arange(len(parts)).repeat(sizes)
        self.previous = np.arange(len(note))
        member = (chord.first_member[parts.sonority] + sizes - sizes.cumsum())[note]
        member += self.previous
        member += member >= chord.member_of_note[note]  # passes over the note's own pitch
        self._parts, self._note, self._member = parts, note, member

        self.pitch = parts.pitch[note]
        self.gap = _GAP_OF[self.pitch - chord.member_pitch[member]]
        steps = np.full(len(chord.member_pitch), HELD)
        steps[chord.member_of_note] = parts.step
        self.other_step = steps[member]
        self.other_held = self.other_step == HELD
        self.earlier_step = parts.step[parts.previous][note]
        self.step, self.value = parts.step[note], parts.facet("value")[note]

    def notes_of(self, events: Integers) -> Integers:
        """Both notes, and those that they moved from."""
        before = self._parts.previous
        note = self._note[events]
        other = self._parts.sonorities.note_of_member[self._member[events]]
        other_before = np.where(self.other_held[events], other, before[other])
        return np.array((note, before[note], other, other_before)).T


class Echoes(Stream):
    """An event for each figure of four notes that has been heard before, in any part and key."""

    def __init__(self, parts: Melody) -> None:
        gesture = parts.step * facets.PACE.size + parts.pace
        two_back = parts.previous[parts.previous]
        two_notes = gesture[parts.previous] * _GESTURES + gesture
        notes = (~parts.entry[two_back]).nonzero()[0]
        figure, order = sorted_with_order((two_notes[two_back] * _GESTURES**2 + two_notes)[notes])
        notes, again = notes[order], (figure[1:] == figure[:-1]).nonzero()[0]
        earlier, later = notes[again], notes[1:][again]

        quarters = (parts.onset[later] - parts.onset[earlier]) / parts.sonorities.notes.quarter
        self.lag = np.minimum(np.rint(np.log2(4 * quarters + 1)), facets.LAG.size - 1).astype(int)
        self.pitch = parts.pitch[later]
        self.shift = INTERVAL_OF_MOVE[self.pitch - parts.pitch[earlier]]

"""How the parts relate: each note against those that sound with it, and figures that recur."""

import numpy as np

from scorestyle.extraction.patterns import facets
from scorestyle.extraction.patterns.melodies import Melody
from scorestyle.extraction.patterns.stream import HELD, Stream
from scorestyle.extraction.texture import Integers

#: A note is set against at most this many of the lowest pitches.
_MOST_PARTNERS = 6
_FIGURE_NOTES = 4


class Pairs(Stream):
    """An event for each note and each other pitch that sounds when it is struck."""

    def __init__(self, parts: Melody) -> None:
        chord = parts.sonorities
        sizes = np.minimum(chord.size[parts.sonority], _MOST_PARTNERS)
        note = np.arange(len(parts)).repeat(sizes)
        to_member = chord.first_member[parts.sonority] - (sizes.cumsum() - sizes)
        member = np.arange(len(note)) + to_member[note]
        above = parts.pitch[note] - chord.member_pitch[member]
        apart = above.nonzero()[0]
        note, member, above = note[apart], member[apart], above[apart]
        super().__init__(len(note), np.arange(len(note)))
        self._parts, self._note, self._member = parts, note, member

        self.gap = abs(above) % 12 + 12 * (above > 0)
        steps = np.full(len(chord.member_pitch), HELD)
        steps[chord.member_of_note] = parts.step
        self.other_step = steps[member]
        self.other_held = self.other_step == HELD
        self.earlier_step = parts.step[parts.previous][note]
        self.step, self.value = parts.step[note], parts.value[note]

    def notes_of(self, events: Integers) -> Integers:
        """Both notes, and those that they moved from."""
        before = self._parts.previous
        note = self._note[events]
        other = self._parts.sonorities.note_of_member[self._member[events]]
        other_before = np.where(self.other_held[events], other, before[other])
        return np.column_stack((note, before[note], other, other_before))


class Echoes(Stream):
    """An event for each figure that has been heard before, in any part and at any pitch."""

    def __init__(self, parts: Melody) -> None:
        figure = gesture = parts.step * facets.PACE.size + parts.pace
        for _ in range(_FIGURE_NOTES - 1):
            figure = figure[parts.previous] * (facets.STEP.size * facets.PACE.size) + gesture
        notes = np.flatnonzero(~parts.entry[parts.previous[parts.previous]])
        notes = notes[figure[notes].argsort(kind="stable")]
        again = figure[notes[1:]] == figure[notes[:-1]]
        earlier, later = notes[:-1][again], notes[1:][again]
        super().__init__(len(later), np.arange(len(later)))

        ticks = parts.onset[later] - parts.onset[earlier]
        quarters = ticks / parts.sonorities.texture.score.ticks_per_quarter
        self.lag = np.minimum(np.log2(4 * quarters + 1).round(), facets.LAG.size - 1).astype(int)
        shift = parts.pitch[later] - parts.pitch[earlier]
        self.shift = shift.clip(-facets.WIDEST, facets.WIDEST) + facets.WIDEST

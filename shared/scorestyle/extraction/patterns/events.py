"""Events in which each may follow another, so that runs of them can be counted."""

import numpy as np

from scorestyle.extraction.arrays import Flags, Integers, lazy
from scorestyle.extraction.patterns import facets
from scorestyle.extraction.pitch_classes import SEMITONES

#: Gives the code of ``VALUE`` for lengths in quarter notes.
note_value = facets.nearest_of(facets.NOTE_VALUES)

_DISTANCES = np.arange(-facets.WIDEST, facets.WIDEST + 1)
_STEPS_IN_OCTAVE = np.array([0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6, 6])
_WIDEST_STEP = facets.STEP.size // 2 - 1
_STEPS = _STEPS_IN_OCTAVE[abs(_DISTANCES) % 12] + 7 * (abs(_DISTANCES) // 12)
# Indexed by an interval's code. The last code is an entry.
_STEP_OF = np.append(
    np.sign(_DISTANCES) * np.minimum(_STEPS, _WIDEST_STEP) + _WIDEST_STEP, facets.STEP.size - 1
)
_DIRECTION_OF = np.append(np.sign(_DISTANCES) + 1, facets.DIRECTION.size - 1)

#: By a move's signed semitones, its code of ``INTERVAL`` and of ``STEP``.
INTERVAL_OF_MOVE = SEMITONES.clip(-facets.WIDEST, facets.WIDEST) + facets.WIDEST
STEP_OF_MOVE = _STEP_OF[INTERVAL_OF_MOVE]
#: Beside the codes of ``STEP``: the part strikes no note.
HELD = facets.STEP.size


class Stream:
    """Events with an attribute for each facet that they have, and a pitch that moves."""

    pitch: Integers

    def __len__(self) -> int:
        return len(self.pitch)

    def facet(self, name: str) -> Integers:
        """Return each event's value of a facet."""
        return getattr(self, name)

    def notes_of(self, events: Integers) -> Integers:
        """Return a row of notes for each event, starting with one that it strikes."""
        raise NotImplementedError

    @lazy
    def previous(self) -> Integers:
        """The event that each one follows, or else itself. By default, the one before it."""
        previous = np.arange(-1, len(self) - 1)
        previous[:1] = 0
        return previous

    @lazy
    def entry(self) -> Flags:
        """Whether each event follows none."""
        return self.previous == np.arange(len(self.previous))

    @lazy
    def motion(self) -> Integers:
        """Semitones from the previous event."""
        return self.pitch - self.pitch[self.previous]

    @lazy
    def interval(self) -> Integers:
        codes = INTERVAL_OF_MOVE[self.motion]
        codes[self.entry] = facets.INTERVAL.size - 1
        return codes

    @lazy
    def step(self) -> Integers:
        return _STEP_OF[self.interval]

    @lazy
    def direction(self) -> Integers:
        return _DIRECTION_OF[self.interval]

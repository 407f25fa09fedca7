"""Events in which each may follow another, so that runs of them can be counted."""

from functools import cached_property

import numpy as np

from scorestyle.extraction.patterns import facets
from scorestyle.extraction.texture import Flags, Integers

#: An odd number that scatters what it multiplies over 64 bits.
MIXER = 0x9E3779B97F4A7C15 - 2**64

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


#: Beside the codes of ``STEP``: the part strikes no note.
HELD = facets.STEP.size


def step_of(semitones: Integers) -> Integers:
    """Return the code of ``STEP`` for each move."""
    return _STEP_OF[np.minimum(np.maximum(semitones + facets.WIDEST, 0), 2 * facets.WIDEST)]


class Stream:
    """Events with an attribute for each facet that they have, and a pitch that moves."""

    pitch: Integers

    def __init__(self, count: int, previous: Integers | None = None) -> None:
        here = np.arange(count)
        #: The event that each one follows: the one before it unless given, or else itself.
        self.previous = np.maximum(here - 1, 0) if previous is None else previous
        self.entry: Flags = self.previous == here

    def __len__(self) -> int:
        return len(self.previous)

    def facet(self, name: str) -> Integers:
        """Return each event's value of a facet."""
        return getattr(self, name)

    def notes_of(self, events: Integers) -> Integers:
        """Return a row of the texture's notes for each event, starting with one that it strikes."""
        raise NotImplementedError

    @cached_property
    def motion(self) -> Integers:
        """Semitones from the previous event."""
        return self.pitch - self.pitch[self.previous]

    @cached_property
    def interval(self) -> Integers:
        codes = np.minimum(np.maximum(self.motion + facets.WIDEST, 0), 2 * facets.WIDEST)
        codes[self.entry] = facets.INTERVAL.size - 1
        return codes

    @cached_property
    def step(self) -> Integers:
        return _STEP_OF[self.interval]

    @cached_property
    def direction(self) -> Integers:
        return _DIRECTION_OF[self.interval]

"""Notes as plain columns, and the attacks that they form."""

from typing import NamedTuple

import numpy as np

from scorestyle.extraction.arrays import Integers, lazy, runs
from scorestyle.extraction.pitch_classes import CLASS_BIT, CLASS_OF
from scorestyle.extraction.tonality import Key, estimate_key


class Attacks(NamedTuple):
    """The groups of notes that start together, in time order."""

    first: Integers  # position of the group's lowest note among the notes
    last: Integers  # and of its highest
    onset: Integers
    size: Integers  # number of notes, unisons included
    classes: Integers  # pitch-class set
    bass: Integers
    top: Integers


def group_attacks(onset: Integers, midi: Integers) -> Attacks:
    """Group notes that are sorted by onset and then pitch."""
    first, size = runs(onset)
    last = first + size - 1
    classes = np.bitwise_or.reduceat(CLASS_BIT[midi], first)
    return Attacks(first, last, onset[first], size, classes, midi[first], midi[last])


class Notes:
    """Times in ticks, and pitches, sorted by onset and then pitch. Every note has a duration."""

    def __init__(self, onset: Integers, duration: Integers, midi: Integers, quarter: int) -> None:
        self.onset, self.duration, self.midi = onset, duration, midi
        #: The ticks of a quarter note.
        self.quarter = quarter

    def __len__(self) -> int:
        return len(self.midi)

    @lazy
    def pitch_class(self) -> Integers:
        """Each note's pitch class: 0 is C."""
        return CLASS_OF[self.midi]

    @lazy
    def key(self) -> Key:
        """The key whose probe-tone profile best fits all the notes."""
        return estimate_key(np.bincount(self.pitch_class, self.duration, 12))

    @lazy
    def attacks(self) -> Attacks:
        """The notes that start together, whatever their voices."""
        return group_attacks(self.onset, self.midi)

    @lazy
    def attack(self) -> Integers:
        """Each note's position among the attacks."""
        sizes = self.attacks.size
        return np.arange(len(sizes)).repeat(sizes)

    @lazy
    def attack_after(self) -> Integers:
        """For each note, the first attack at which it no longer sounds, or one past the last."""
        return self.attacks.onset.searchsorted(self.onset + self.duration)

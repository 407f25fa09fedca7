"""Each note against the sonority in which it is struck, whatever melody it belongs to."""

import numpy as np

from scorestyle.extraction.arrays import Flags, Integers, lazy
from scorestyle.extraction.patterns import facets
from scorestyle.extraction.patterns.chord_streams import SonorityStream
from scorestyle.extraction.patterns.events import note_value
from scorestyle.extraction.pitch_classes import CLASS_OF, SETS, class_set, seen_from

#: By the pitch classes seen from a note, its harshest interval: a code of ``CLASH``.
_CLASHES = np.select(
    [SETS & class_set(*semitones) > 0 for semitones in ((1, 11), (2, 10), (6,))], [3, 2, 1]
)


class NoteFacets:
    """An attribute for each such facet, with an entry for every note."""

    def __init__(self, sonorities: SonorityStream) -> None:
        self.sonorities, self._notes = sonorities, sonorities.notes
        self._pitch, self._struck_in = self._notes.midi, self._notes.attack

    @lazy
    def value(self) -> Integers:
        return note_value(self._notes.duration / self._notes.quarter)

    @lazy
    def degree(self) -> Integers:
        tonic, minor = self.sonorities.tonic, self.sonorities.minor
        return CLASS_OF[self._pitch - tonic[self._struck_in]] + (12 * minor)[self._struck_in]

    @lazy
    def home_degree(self) -> Integers:
        tonic, minor = self._notes.key
        return CLASS_OF[self._pitch - tonic] + 12 * minor

    @lazy
    def _to_bass(self) -> Integers:
        return self._pitch - self.sonorities.bass[self._struck_in]

    @lazy
    def _to_top(self) -> Integers:
        return self.sonorities.top[self._struck_in] - self._pitch

    @lazy
    def above_bass(self) -> Integers:
        return CLASS_OF[self._to_bass]

    @lazy
    def below_top(self) -> Integers:
        return CLASS_OF[self._to_top]

    @lazy
    def role(self) -> Integers:
        return (self._to_bass == 0) * 2 + (self._to_top == 0)

    @lazy
    def over_bass(self) -> Integers:
        return np.where(self._to_bass, self.above_bass, 12)

    @lazy
    def notes_below(self) -> Integers:
        return np.minimum(self.sonorities.rank_of_note, facets.NOTES_BELOW.size - 1)

    @lazy
    def notes_above(self) -> Integers:
        above = (self.sonorities.size - 1)[self._struck_in] - self.sonorities.rank_of_note
        return np.minimum(above, facets.NOTES_ABOVE.size - 1)

    @lazy
    def doubled(self) -> Flags:
        chord = self.sonorities
        cell = chord.member_of * 12 + CLASS_OF[chord.member_pitch]
        return np.bincount(cell)[cell[chord.member_of_note]] > 1

    @lazy
    def _last_sonority(self) -> Integers:
        return self._notes.attack_after - 1

    @lazy
    def held(self) -> Integers:
        return np.minimum(self._last_sonority - self._struck_in, facets.HELD.size - 1)

    def _classes_at(self, sonority: Integers) -> Integers:
        return seen_from(self.sonorities.classes[sonority], self._notes.pitch_class)

    @lazy
    def _classes(self) -> Integers:
        return self._classes_at(self._struck_in)

    @lazy
    def around(self) -> Integers:
        return self._classes >> 1

    @lazy
    def clash(self) -> Integers:
        return _CLASHES[self._classes]

    @lazy
    def suspended(self) -> Flags:
        return (_CLASHES[self._classes_at(self._last_sonority)] > 1) & (self.held > 0)

    @lazy
    def accent(self) -> Integers:
        return self.sonorities.accent[self._struck_in]

    @lazy
    def company(self) -> Integers:
        return self.sonorities.company[self._struck_in]

    @lazy
    def bass_step(self) -> Integers:
        return self.sonorities.bass_step[self._struck_in]

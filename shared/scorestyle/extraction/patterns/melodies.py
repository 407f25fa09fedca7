"""The music as melodies: its written voices, and lines that are found from the pitches alone."""

from functools import cached_property

import numpy as np

from scorestyle.extraction.patterns import chords, facets
from scorestyle.extraction.patterns.sonorities import SonorityStream
from scorestyle.extraction.patterns.stream import Stream, note_value
from scorestyle.extraction.texture import Flags, Integers, run_starts

#: A note further than this from every note that has just ended is an entry.
_WIDEST_LINK = 16
#: Keeps the pitches of other times out of reach, where time and pitch are one number.
_TIME_STEP = 256
_pace_of = facets.nearest_of(facets.PACES.values())
#: By the pitch classes around a note, its harshest interval: a code of ``CLASH``.
_CLASHES = np.select([chords.SETS & bits > 0 for bits in (0x802, 0x404, 0x40)], [3, 2, 1])


class Melody(Stream):
    """Some of the texture's notes, each with the one that it continues."""

    def __init__(
        self, sonorities: SonorityStream, notes: Integers, previous: Integers | None = None
    ) -> None:
        super().__init__(len(notes), previous)
        texture = sonorities.texture
        self.sonorities, self.notes = sonorities, notes
        self.sonority = sonorities.of_note[notes]
        self.pitch = texture.midi[notes]
        self.onset, self.duration = texture.onset[notes], texture.duration[notes]

    def notes_of(self, events: Integers) -> Integers:
        return self.notes[events, None]

    @cached_property
    def value(self) -> Integers:
        return note_value(self.duration / self.sonorities.texture.score.ticks_per_quarter)

    @cached_property
    def _until_next(self) -> Integers:
        """Ticks until the line goes on; at its end, the note's length."""
        ticks = self.duration.copy()
        follows = ~self.entry
        ticks[self.previous[follows]] = (self.onset - self.onset[self.previous])[follows]
        return ticks

    @cached_property
    def pace(self) -> Integers:
        return _pace_of(self._until_next / self._until_next[self.previous])

    @cached_property
    def rest(self) -> Flags:
        return self._until_next > self.duration

    @cached_property
    def degree(self) -> Integers:
        key = self.sonorities.key[self.sonority]
        return (self.pitch - key) % 12 + 12 * (key >= 12)

    @cached_property
    def above_bass(self) -> Integers:
        return (self.pitch - self.sonorities.bass[self.sonority]) % 12

    @cached_property
    def below_top(self) -> Integers:
        return (self.sonorities.top[self.sonority] - self.pitch) % 12

    @cached_property
    def role(self) -> Integers:
        on_top = self.pitch == self.sonorities.top[self.sonority]
        return on_top + 2 * (self.pitch == self.sonorities.bass[self.sonority])

    @cached_property
    def over_bass(self) -> Integers:
        return np.where(self.role & 2, 12, self.above_bass)

    @cached_property
    def _rank(self) -> Integers:
        return self.sonorities.member_rank[self.sonorities.member_of_note[self.notes]]

    @cached_property
    def notes_below(self) -> Integers:
        return np.minimum(self._rank, facets.NOTES_BELOW.size - 1)

    @cached_property
    def notes_above(self) -> Integers:
        above = self.sonorities.size[self.sonority] - 1 - self._rank
        return np.minimum(above, facets.NOTES_ABOVE.size - 1)

    @cached_property
    def doubled(self) -> Flags:
        chord = self.sonorities
        sounding = np.bincount(chord.member_of * 12 + chord.member_pitch % 12)
        return sounding[self.sonority * 12 + self.pitch % 12] > 1

    @cached_property
    def home_degree(self) -> Integers:
        tonic, minor = self.sonorities.texture.key
        return (self.pitch - tonic) % 12 + 12 * minor

    @cached_property
    def _last_sonority(self) -> Integers:
        return self.sonorities.onset.searchsorted(self.onset + self.duration) - 1

    @cached_property
    def held(self) -> Integers:
        return np.minimum(self._last_sonority - self.sonority, facets.HELD.size - 1)

    def _classes_at(self, sonority: Integers) -> np.ndarray:
        return chords.SEEN_FROM[self.pitch % 12, self.sonorities.classes[sonority]]

    @cached_property
    def around(self) -> Integers:
        return self._classes_at(self.sonority) >> 1

    @cached_property
    def clash(self) -> Integers:
        return _CLASHES[self.around << 1]

    @cached_property
    def suspended(self) -> Flags:
        return (_CLASHES[self._classes_at(self._last_sonority)] > 1) & (self.held > 0)

    def facet(self, name: str) -> Integers:
        """A note also has the facets of the sonority in which it is struck."""
        if name in ("accent", "company", "bass_step"):
            return self.sonorities.facet(name)[self.sonority]
        return super().facet(name)

    @cached_property
    def parallel_gaps(self) -> Integers:
        """Semitones to the next note, if it is struck with this one and moved alike; else 0."""
        alike = (self.onset[1:] == self.onset[:-1]) & (self.motion[1:] == self.motion[:-1])
        return np.append(np.diff(self.pitch) * (alike & (self.motion[1:] != 0)), 0)

    @cached_property
    def spacing(self) -> Integers:
        """Semitones above the previous note, if both are struck together."""
        return np.minimum(self.motion, facets.WIDEST) * (self.onset == self.onset[self.previous])


def written_voices(sonorities: SonorityStream) -> Melody:
    """Return the top note of each chord in each voice of each staff."""
    texture = sonorities.texture
    notes = texture.lines.note
    opens = run_starts(texture.staff[notes]) | run_starts(texture.column("voice")[notes])
    return Melody(sonorities, notes, np.arange(len(notes)) - ~opens)


def top_line(sonorities: SonorityStream) -> Melody:
    """Return the notes that are the highest to sound when they are struck."""
    attacks = sonorities.texture.attacks
    return Melody(sonorities, (attacks.first + attacks.size - 1)[attacks.top == sonorities.top])


def bass_line(sonorities: SonorityStream) -> Melody:
    """Return the notes that are the lowest to sound when they are struck."""
    attacks = sonorities.texture.attacks
    return Melody(sonorities, attacks.first[attacks.bass == sonorities.bass])


def nearest_lines(sonorities: SonorityStream) -> Melody:
    """Return all notes, each continuing the nearest in pitch of those that have just ended."""
    notes = sonorities.distinct_notes
    starts, ends, order = _starts_and_ends(sonorities, notes)
    nearest = _nearest(ends, starts)
    linked = abs(ends[nearest] - starts) <= _WIDEST_LINK
    return Melody(sonorities, notes, np.where(linked, order[nearest], np.arange(len(notes))))


def inferred_parts(sonorities: SonorityStream) -> Melody:
    """Return all notes in parts that neither cross nor split, found from the pitches alone.

    Where as many notes start as have just ended, they are joined from the bass up. Elsewhere a
    note continues the nearest that has just ended, unless another is nearer to it.
    """
    attacks, struck_in = sonorities.texture.attacks, sonorities.of_note
    notes = np.arange(len(struck_in))
    starts, ends, order = _starts_and_ends(sonorities, notes)
    ended = np.bincount(ends // _TIME_STEP, minlength=len(sonorities) + 1)[:-1]
    by_rank = notes + (ended.cumsum() - ended - attacks.first)[struck_in]
    before = np.where((ended == attacks.size)[struck_in], by_rank, _nearest(ends, starts))

    distance = abs(ends[before] - starts)
    claim, best_claim = distance * len(notes) + notes, np.full(len(notes), 2**62)
    np.minimum.at(best_claim, before, claim)
    linked = (distance <= _WIDEST_LINK) & (best_claim[before] == claim)
    return Melody(sonorities, notes, np.where(linked, order[before], notes))


def _starts_and_ends(sonorities: SonorityStream, notes: Integers) -> tuple[Integers, ...]:
    """Return time and pitch as one number: the notes' starts, their sorted ends, and that order."""
    texture = sonorities.texture
    pitch = texture.midi[notes]
    ended = sonorities.onset.searchsorted(texture.onset[notes] + texture.duration[notes])
    ends = ended * _TIME_STEP + pitch
    order = ends.argsort(kind="stable")
    return sonorities.of_note[notes] * _TIME_STEP + pitch, ends[order], order


def _nearest(ends: Integers, starts: Integers) -> Integers:
    above = np.minimum(ends.searchsorted(starts), len(ends) - 1)
    below = np.maximum(above - 1, 0)
    return np.where(abs(ends[below] - starts) < abs(ends[above] - starts), below, above)

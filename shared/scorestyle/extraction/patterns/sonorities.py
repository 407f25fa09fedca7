"""The music as one stream of sonorities: what sounds whenever a note is struck.

Nothing here reads voices, staves, spelling or key signatures, in which editions differ.
"""

from functools import cached_property
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.patterns import chords, facets
from scorestyle.extraction.patterns.stream import HELD, MIXER, Stream, note_value, step_of
from scorestyle.extraction.texture import PITCHES, Integers, Texture, run_starts, runs
from scorestyle.extraction.tonality import KEY_PROFILES

#: The local key is the one that fits this many sonorities on either side.
_KEY_REACH = 16
#: A longer sonority weighs no more in the harmony than this many quarter notes.
_LONGEST_WEIGHT = 4


class Metre(NamedTuple):
    """Positions and lengths are in ticks."""

    bar: Integers
    in_bar: Integers
    beat: Integers
    in_beat: Integers
    beat_ticks: Integers


class SonorityStream(Stream):
    """An event for each time at which notes start. The texture must have notes."""

    def __init__(self, texture: Texture) -> None:
        attacks, slices = texture.attacks, texture.slices
        super().__init__(len(attacks.onset))
        self.texture = texture
        self.onset = attacks.onset
        #: For each note of the texture, the sonority that it starts in.
        self.of_note = np.repeat(np.arange(len(self)), attacks.size)
        self.slice = texture.spans[0][attacks.first]
        self.classes = slices.classes[self.slice]
        self.bass, self.top = slices.bass[self.slice], slices.top[self.slice]
        self.size = slices.size[self.slice]
        self.pitch = self.bass

        ends = np.append(self.onset[1:], texture.moments[-1])
        #: Until the next sonority.
        self.quarters = (ends - self.onset) / texture.score.ticks_per_quarter
        self.rest = np.append(slices.size[self.slice[1:] - 1] == 0, True)
        weight = np.minimum(self.quarters, _LONGEST_WEIGHT)
        #: Row i is the time spent on each pitch class before sonority i.
        self.time_before = np.zeros((len(self) + 1, 12))
        np.cumsum(chords.MEMBERS[self.classes] * weight[:, None], axis=0, out=self.time_before[1:])

        #: The local key: tonic, plus 12 in minor. Rounding breaks ties alike on every machine.
        self.key = (self._time_around() @ KEY_PROFILES.T).round(6).argmax(axis=1)
        self.tonic, self.minor = self.key % 12, self.key // 12
        self._list_pitches()

    def _time_around(self) -> np.ndarray:
        """Return the time spent on each pitch class near each sonority."""
        here = np.arange(len(self))
        later, earlier = np.minimum(here + _KEY_REACH, len(self)), np.maximum(here - _KEY_REACH, 0)
        return self.time_before[later] - self.time_before[earlier]

    @cached_property
    def metre(self) -> Metre:
        """Where each sonority stands in the written bars."""
        score = self.texture.score
        whole = 4 * score.ticks_per_quarter
        numerator, denominator = np.full((2, len(self)), 4)
        if len(score.meters):
            meter = np.maximum(score.meters["onset_ticks"].searchsorted(self.onset, "right") - 1, 0)
            numerator = score.meters["numerator"].astype(np.int64)[meter]
            denominator = score.meters["denominator"].astype(np.int64)[meter]
        compound = (numerator % 3 == 0) & (numerator > 3)
        beat_ticks = np.maximum(whole * (1 + 2 * compound) // denominator, 1)

        starts = score.bars["onset_ticks"].copy()
        if len(starts) > 1:  # A pickup is the end of a bar.
            starts[0] = min(starts[1] - whole * numerator[0] // denominator[0], 0)
        bar = self.texture.bar[self.texture.attacks.first]
        in_bar = self.onset - starts[bar]
        return Metre(bar, in_bar, in_bar // beat_ticks, in_bar % beat_ticks, beat_ticks)

    def _list_pitches(self) -> None:
        """List what sounds, sonority after sonority from the bass up, and mark what is struck."""
        texture = self.texture
        cells = texture.slices.roll.T[self.slice]
        self.member_of, row = np.divmod(np.flatnonzero(cells), cells.shape[1])
        self.member_pitch = row + (self.bass[0] - row[0])
        self.first_member = np.cumsum(self.size) - self.size
        self.member_rank = np.arange(len(row)) - self.first_member[self.member_of]
        self.member_of_note = member_of_note = (
            self.member_of * PITCHES + self.member_pitch
        ).searchsorted(self.of_note * PITCHES + texture.midi)
        self.member_struck = np.zeros(len(row), np.int64)
        self.member_struck[member_of_note] = 1
        #: The texture's notes with each unison once.
        self.distinct_notes = np.flatnonzero(run_starts(member_of_note))
        self.struck_count = np.add.reduceat(self.member_struck, self.first_member)

    @cached_property
    def note_of_member(self) -> Integers:
        """For each sounding pitch, the last note to have struck it."""
        struck = self.texture.midi * len(self) + self.of_note
        order = struck.argsort(kind="stable")
        sounding = self.member_pitch * len(self) + self.member_of
        return order[struck[order].searchsorted(sounding, "right") - 1]

    def notes_of(self, events: Integers) -> Integers:
        ranks = np.minimum(np.arange(facets.THICKEST), self.size[events, None] - 1)
        sounding = self.note_of_member[self.first_member[events, None] + ranks]
        return np.column_stack((self.texture.attacks.first[events], sounding))

    @cached_property
    def outer_struck(self) -> Integers:
        """1 if the bass is struck, plus 2 if the top note is."""
        lowest = self.first_member
        return self.member_struck[lowest] + 2 * self.member_struck[lowest + self.size - 1]

    @cached_property
    def bass_step(self) -> Integers:
        return self._outer_step(self.bass, 1)

    @cached_property
    def top_step(self) -> Integers:
        return self._outer_step(self.top, 2)

    def _outer_step(self, pitch: Integers, bit: int) -> Integers:
        """A held note that becomes the outer one, as another part rests, counts as an entry."""
        motion = pitch - pitch[self.previous]
        entry = facets.STEP.size - 1
        steps = np.where(self.outer_struck & bit, step_of(motion), np.where(motion, entry, HELD))
        steps[0] = entry
        return steps

    @cached_property
    def company(self) -> Integers:
        return np.where(self.struck_count == self.size, self.size > 1, 2 + (self.struck_count > 1))

    @cached_property
    def accent(self) -> Integers:
        """From 0 to 4: how the length of all that is struck compares with that on either side."""
        texture = self.texture
        longest = _LONGEST_WEIGHT * texture.score.ticks_per_quarter
        weight = np.add.reduceat(np.minimum(texture.duration, longest), texture.attacks.first)
        before, after = weight[self.previous], np.append(weight[1:], weight[-1])
        return np.sign(weight - before) + np.sign(weight - after) + 2

    @cached_property
    def in_home_key(self) -> Integers:
        tonic, minor = self.texture.key
        return chords.SEEN_FROM[tonic, self.classes] + (minor << 12)

    @cached_property
    def value(self) -> Integers:
        return note_value(self.quarters)

    @cached_property
    def chord(self) -> Integers:
        return chords.TYPE_OF[self.classes]

    @cached_property
    def in_key(self) -> Integers:
        return chords.SEEN_FROM[self.tonic, self.classes] + (self.minor << 12)

    @cached_property
    def bass_degree(self) -> Integers:
        return (self.bass - self.tonic) % 12

    @cached_property
    def outer_interval(self) -> Integers:
        return (self.top - self.bass) % 12

    @cached_property
    def thickness(self) -> Integers:
        return np.minimum(self.size, facets.THICKEST)

    @cached_property
    def attacks(self) -> Integers:
        return np.minimum(self.struck_count, facets.THICKEST)

    @cached_property
    def weave(self) -> Integers:
        """A bit for each sounding note from the bass up, set if it is struck, then a stop bit."""
        rank = np.minimum(self.member_rank, facets.THICKEST - 1)
        bits = np.bitwise_or.reduceat(self.member_struck << rank, self.first_member)
        return bits + (1 << self.thickness)

    @cached_property
    def voicing(self) -> Integers:
        """The lowest gaps between neighbouring pitches, packed from the low bits."""
        gaps = np.minimum(np.diff(self.member_pitch, prepend=0), facets.WIDEST)
        counted = (self.member_rank > 0) & (self.member_rank <= facets.VOICING_GAPS)
        places = facets.GAP_BITS * (self.member_rank - 1) * counted
        return np.add.reduceat(gaps * counted << places, self.first_member)


class HarmonyStream(Stream):
    """Runs of sonorities taken together, so that a broken chord is one harmony."""

    def __init__(self, sonorities: SonorityStream, span_of: Integers) -> None:
        self.first, count = runs(span_of)
        super().__init__(len(self.first))
        self.sonorities = sonorities
        self.classes = np.bitwise_or.reduceat(sonorities.classes, self.first)
        self.pitch = np.minimum.reduceat(sonorities.bass, self.first)
        self.time = sonorities.time_before[self.first + count] - sonorities.time_before[self.first]
        self.tonic, self.minor = sonorities.tonic[self.first], sonorities.minor[self.first]
        self.quality, self.root = np.divmod(
            (self.time @ chords.CHORD_TEMPLATES.T).round(4).argmax(axis=1), 12
        )

    @cached_property
    def chord(self) -> Integers:
        return chords.TYPE_OF[self.classes]

    @cached_property
    def figure(self) -> Integers:
        return chords.SEEN_FROM[self.pitch % 12, self.classes] >> 1

    @cached_property
    def in_key(self) -> Integers:
        return chords.SEEN_FROM[self.tonic, self.classes] + (self.minor << 12)

    @cached_property
    def root_degree(self) -> Integers:
        return (self.root - self.tonic) % 12 + 12 * self.minor

    @cached_property
    def root_motion(self) -> Integers:
        return (self.root - self.root[self.previous]) % 12

    @cached_property
    def inversion(self) -> Integers:
        return (self.pitch - self.root) % 12

    @cached_property
    def contour(self) -> Integers:
        """A hash of when, within the beat, the top note rises, falls or stays."""
        sonorities = self.sonorities
        moves = np.sign(np.diff(sonorities.top, prepend=0)) + 3 * sonorities.metre.in_beat + 2
        mixed = moves * MIXER
        return np.add.reduceat(mixed ^ mixed >> 29, self.first)

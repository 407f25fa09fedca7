"""The music as chords: what sounds whenever a note is struck, and over several attacks.

Nothing here reads bars, voices, staves, spelling or key signatures, in which editions differ.
"""

import numpy as np

from scorestyle.extraction.arrays import Flags, Integers, differences, lazy, run_starts
from scorestyle.extraction.notes import Notes
from scorestyle.extraction.patterns import facets
from scorestyle.extraction.patterns.chord_names import CHORD_TEMPLATES, TYPE_OF
from scorestyle.extraction.patterns.events import HELD, STEP_OF_MOVE, Stream, note_value
from scorestyle.extraction.pitch_classes import CLASS_BIT, CLASS_OF, MEMBERS, SEMITONES, seen_from
from scorestyle.extraction.tonality import KEY_PROFILES

#: The local key is the one that fits this many sonorities on either side.
_KEY_REACH = 16
#: A longer sonority weighs no more in the harmony than this many quarter notes.
_LONGEST_WEIGHT = 4
_KEY_COLUMNS = KEY_PROFILES.T.copy()

_PITCH_BITS = 7
_ENTRY_STEP = facets.STEP.size - 1
#: By the move of an outer part that strikes nothing. A held note that becomes the outer one, as
#: another part rests, counts as an entry.
_UNSTRUCK_STEP = np.where(SEMITONES, _ENTRY_STEP, HELD)
_RANKS = np.arange(1 << _PITCH_BITS)
#: By a pitch's rank from the bass: its bit in ``WEAVE``, and the place in ``VOICING`` of the gap
#: below it.
_WEAVE_BIT = 1 << np.minimum(_RANKS, facets.THICKEST - 1)
_GAP_PLACE = np.zeros_like(_RANKS)
_GAP_PLACE[1 : facets.VOICING_GAPS + 1] = 1 << facets.GAP_BITS * _RANKS[: facets.VOICING_GAPS]


def _sounding_pitches(notes: Notes) -> Integers:
    """Return, in order, an attack's position times 128 plus each pitch that sounds at it."""
    order = notes.midi.astype(np.uint8).argsort(kind="stable")
    pitch = notes.midi[order]
    # Lay the pitches end to end, and take from each note the attacks that a unison covers.
    lane = pitch << 32
    start, stop = lane + notes.attack[order], lane + notes.attack_after[order]
    np.maximum.accumulate(stop, out=stop)
    np.maximum(start[1:], stop[:-1], out=start[1:])
    length = stop - start
    # Each note then gives its pitch at successive attacks.
    members = ((stop - lane - length.cumsum() << _PITCH_BITS) + pitch).repeat(length)
    members += np.arange(0, len(members) << _PITCH_BITS, 1 << _PITCH_BITS)
    members.sort()
    return members


def _best_fit(time: np.ndarray, profiles: np.ndarray, decimals: int) -> Integers:
    """Return the column that best fits each row. Rounding breaks ties alike on every machine."""
    fits = time.dot(profiles)
    fits *= 10.0**decimals
    return np.rint(fits, fits).argmax(1)


class _ChordStream(Stream):
    """Events that each have a set of pitch classes, and a local key."""

    classes: Integers
    tonic: Integers
    minor: Integers

    @lazy
    def chord(self) -> Integers:
        return TYPE_OF[self.classes]

    @lazy
    def in_key(self) -> Integers:
        return seen_from(self.classes, self.tonic) + (self.minor << 12)


class SonorityStream(_ChordStream):
    """An event for each attack. There must be notes.

    The pitches that sound in it, struck or held, are a sonority's members. They are listed
    sonority after sonority, each from the bass up.
    """

    def __init__(self, notes: Notes) -> None:
        self.notes, self.onset = notes, notes.attacks.onset
        members = _sounding_pitches(notes)
        self.member_of, self.member_pitch = members >> _PITCH_BITS, members & _RANKS[-1]
        self.member_of_note = members.searchsorted((notes.attack << _PITCH_BITS) + notes.midi)
        #: The notes, with each unison once.
        self.distinct_notes = run_starts(self.member_of_note).nonzero()[0]
        self.struck_count = np.bincount(notes.attack[self.distinct_notes])
        self.size = np.bincount(self.member_of)
        stop = self.size.cumsum()
        self.first_member = stop - self.size
        #: How many members lie below each note.
        self.rank_of_note = self.member_of_note - self.first_member[notes.attack]

        self.pitch = self.bass = self.member_pitch[self.first_member]
        self.top = self.member_pitch[stop - 1]
        self.classes = np.bitwise_or.reduceat(CLASS_BIT[self.member_pitch], self.first_member)
        self.bass_struck: Flags = notes.attacks.bass == self.bass
        self.top_struck: Flags = notes.attacks.top == self.top
        self._find_keys()

    def _find_keys(self) -> None:
        notes, count = self.notes, len(self)
        ends = np.empty(count, np.int64)
        ends[:-1], ends[-1] = self.onset[1:], (notes.onset + notes.duration).max()
        #: Until the next sonority.
        self.quarters = (ends - self.onset) / notes.quarter

        time = np.zeros((count + 2 * _KEY_REACH, 12))
        sounding = time[_KEY_REACH + 1 : _KEY_REACH + 1 + count]
        sounding[:] = MEMBERS.take(self.classes, 0)
        sounding *= np.minimum(self.quarters, _LONGEST_WEIGHT)[:, None]
        # Complex numbers add two columns at once.
        before = time.view(complex).cumsum(0).view(float)
        #: Row i is the time spent on each pitch class before sonority i.
        self.time_before = before[_KEY_REACH : _KEY_REACH + 1 + count]
        key = _best_fit(before[2 * _KEY_REACH :] - before[:count], _KEY_COLUMNS, 6)
        self.tonic, self.minor = CLASS_OF[key], key // 12

    @lazy
    def note_of_member(self) -> Integers:
        """For each sounding pitch, the last note to have struck it."""
        order = self.notes.midi.astype(np.uint8).argsort(kind="stable")
        struck = (self.notes.midi << 32 | self.notes.attack)[order]
        return order[struck.searchsorted(self.member_pitch << 32 | self.member_of, "right") - 1]

    def notes_of(self, events: Integers) -> Integers:
        ranks = np.minimum(_RANKS[: facets.THICKEST], self.size[events, None] - 1)
        sounding = self.note_of_member[self.first_member[events, None] + ranks]
        return np.concatenate((self.notes.attacks.first[events, None], sounding), 1)

    @lazy
    def outer_struck(self) -> Integers:
        return self.top_struck * 2 + self.bass_struck

    @lazy
    def top_motion(self) -> Integers:
        """Semitones from the previous sonority's highest pitch."""
        return self.top - self.top[self.previous]

    @lazy
    def bass_step(self) -> Integers:
        return _outer_step(self.motion, self.bass_struck)

    @lazy
    def top_step(self) -> Integers:
        return _outer_step(self.top_motion, self.top_struck)

    @lazy
    def all_struck(self) -> Flags:
        """Whether no note is held over."""
        return self.struck_count == self.size

    @lazy
    def company(self) -> Integers:
        return np.where(self.all_struck, 0, 2) + (self.struck_count > 1)

    @lazy
    def accent(self) -> Integers:
        """From 0 to 4: how the length of all that is struck compares with that on either side."""
        notes = self.notes
        lengths = np.minimum(notes.duration, _LONGEST_WEIGHT * notes.quarter)
        weight = np.add.reduceat(lengths, notes.attacks.first)
        rise = np.zeros(len(weight) + 1, np.int64)
        np.sign(weight[1:] - weight[:-1], rise[1:-1])
        return rise[:-1] - rise[1:] + 2

    @lazy
    def in_home_key(self) -> Integers:
        tonic, minor = self.notes.key
        return seen_from(self.classes, tonic) + (minor << 12)

    @lazy
    def value(self) -> Integers:
        return note_value(self.quarters)

    @lazy
    def rest(self) -> Flags:
        notes = self.notes
        silent_from = np.maximum.accumulate(notes.onset + notes.duration)[notes.attacks.last]
        return np.append(silent_from[:-1] < self.onset[1:], True)

    @lazy
    def bass_degree(self) -> Integers:
        return CLASS_OF[self.bass - self.tonic]

    @lazy
    def outer_interval(self) -> Integers:
        return CLASS_OF[self.top - self.bass]

    @lazy
    def thickness(self) -> Integers:
        return np.minimum(self.size, facets.THICKEST)

    @lazy
    def struck_thickness(self) -> Integers:
        return np.minimum(self.struck_count, facets.THICKEST)

    @lazy
    def weave(self) -> Integers:
        """A bit for each sounding note from the bass up, set if it is struck, then a stop bit."""
        bits = np.bitwise_or.reduceat(_WEAVE_BIT[self.rank_of_note], self.notes.attacks.first)
        return bits + (1 << self.thickness)

    @lazy
    def voicing(self) -> Integers:
        """The lowest gaps between neighbouring pitches, packed from the low bits."""
        gaps = np.minimum(differences(self.member_pitch), facets.WIDEST)
        gaps *= _GAP_PLACE[np.arange(len(gaps)) - self.first_member[self.member_of]]
        return np.add.reduceat(gaps, self.first_member)


def _outer_step(motion: Integers, struck: Flags) -> Integers:
    steps = np.where(struck, STEP_OF_MOVE[motion], _UNSTRUCK_STEP[motion])
    steps[0] = _ENTRY_STEP
    return steps


class HarmonyStream(_ChordStream):
    """Runs of sonorities taken together, so that a broken chord is one harmony.

    A run starts at the first sonority, and at each other one that ``opens`` marks.
    """

    def __init__(self, sonorities: SonorityStream, opens: Flags) -> None:
        is_edge = np.empty(len(opens) + 1, bool)
        is_edge[:-1] = opens
        is_edge[0] = is_edge[-1] = True
        self._edges = is_edge.nonzero()[0]
        self.sonorities, self.first = sonorities, self._edges[:-1]
        self.classes = np.bitwise_or.reduceat(sonorities.classes, self.first)
        self.pitch = np.minimum.reduceat(sonorities.bass, self.first)
        self.tonic, self.minor = sonorities.tonic[self.first], sonorities.minor[self.first]

    @lazy
    def time(self) -> np.ndarray:
        """A row per harmony: the time spent on each pitch class."""
        before = self.sonorities.time_before.take(self._edges, 0)
        return before[1:] - before[:-1]

    @lazy
    def _template(self) -> Integers:
        return _best_fit(self.time, CHORD_TEMPLATES, 4)

    @lazy
    def quality(self) -> Integers:
        return self._template // 12

    @lazy
    def root(self) -> Integers:
        return CLASS_OF[self._template]

    @lazy
    def figure(self) -> Integers:
        return seen_from(self.classes, CLASS_OF[self.pitch]) >> 1

    @lazy
    def root_degree(self) -> Integers:
        return CLASS_OF[self.root - self.tonic] + 12 * self.minor

    @lazy
    def root_motion(self) -> Integers:
        return CLASS_OF[self.root - self.root[self.previous]]

    @lazy
    def inversion(self) -> Integers:
        return CLASS_OF[self.pitch - self.root]

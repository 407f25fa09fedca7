"""The harmony of each beat: the chord that fits best what sounds in it.

Broken chords and passing notes are thus heard as one harmony. The fit is the cosine between a
chord and the time per pitch class, with a bonus for a root in the bass and for the local key's
own chords. A beat of one pitch class takes the major or minor triad that this favours.
"""

import numpy as np

from scorestyle.extraction.arrays import run_starts
from scorestyle.extraction.pitch_classes import CLASS_OF, MEMBERS, class_set, seen_from
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.beats import Beats
from scorestyle.extraction.views.keys import KEYS, Keys
from scorestyle.extraction.views.sonorities import Sonorities

#: A chord is 12 times its quality plus its root.
MAJOR, MINOR, DIMINISHED, DOMINANT_SEVENTH = range(4)
_SHAPES = np.array(
    [class_set(0, 4, 7), class_set(0, 3, 7), class_set(0, 3, 6), class_set(0, 4, 7, 10)]
)
CHORDS = 12 * len(_SHAPES)
_QUALITY, _ROOT = np.divmod(np.arange(CHORDS), 12)
_SETS = seen_from(_SHAPES[_QUALITY], -_ROOT % 12)
_TEMPLATES = (MEMBERS[_SETS] / np.sqrt(MEMBERS[_SETS].sum(1, keepdims=True))).T

_TONAL_SCALES = np.array([class_set(0, 2, 4, 5, 7, 9, 11), class_set(0, 2, 3, 5, 7, 8, 11)])
_IN_KEY = seen_from(_SETS, KEYS[:, None] % 12) & ~_TONAL_SCALES[KEYS[:, None] // 12] == 0
_IS_PRIMARY = np.isin((_ROOT - KEYS[:, None]) % 12, (0, 7))
#: By 12 times the local key plus the bass's pitch class.
_BONUS = (
    ((0.03 * _IN_KEY + 0.03 * (_IN_KEY & _IS_PRIMARY))[:, None] + 0.05 * (KEYS[:12, None] == _ROOT))
    .reshape(-1, CHORDS)
    .astype(np.float32)
)
_BEATS_AT_ONCE = 20_000


class Harmonies:
    """Arrays with an entry per beat that has an attack; ``changes`` lists where chords start."""

    def __init__(self, texture: Texture) -> None:
        sonorities, first = texture.view(Sonorities), texture.view(Beats).first
        self.key = texture.view(Keys).of_attack[first]
        #: The pitch class of the lowest note.
        self.bass = CLASS_OF[np.minimum.reduceat(sonorities.bass, first)]
        bonus = self.key * 12 + self.bass
        self.chord = np.zeros(len(first), np.int64)
        edges = np.concatenate((first, [sonorities.count]))
        for start in range(0, len(first), _BEATS_AT_ONCE):
            beats = slice(start, start + _BEATS_AT_ONCE)
            block = edges[start : start + _BEATS_AT_ONCE + 1]
            time = MEMBERS.take(sonorities.classes[block[0] : block[-1]], 0)
            time *= sonorities.length[block[0] : block[-1], None].astype(np.float32)
            time = np.add.reduceat(time, block[:-1] - block[0])
            time /= np.sqrt(np.einsum("ij,ij->i", time, time))[:, None]
            self.chord[beats] = (time @ _TEMPLATES + _BONUS.take(bonus[beats], 0)).argmax(1)
        self.root = CLASS_OF[self.chord]
        # A dominant seventh continues the major triad on its root.
        self.triad = self.chord % (12 * DOMINANT_SEVENTH)
        self.changes = run_starts(self.triad).nonzero()[0]

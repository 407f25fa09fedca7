"""What sounds at each attack, held notes included."""

import numpy as np

from scorestyle.extraction.texture import Texture, transpose_classes

SETS = np.arange(4096)
#: A row per pitch-class set, with a 1 for each class in it.
MEMBERS = (SETS[:, None] >> np.arange(12) & 1).astype(np.float32)
#: ``SEEN_FROM[pitch_class, set]`` is the set transposed so that this class is bit 0.
SEEN_FROM = transpose_classes(SETS, -np.arange(12)[:, None]).astype(np.int16)


def class_set(*semitones: int) -> int:
    """Return the 12 bits of a pitch-class set.

    >>> class_set(0, 4, 7)
    145
    """
    return sum(1 << semitone for semitone in semitones)


class Sonorities:
    """Arrays with an entry per attack, but for ``of_note``."""

    def __init__(self, texture: Texture) -> None:
        attacks, slices = texture.attacks, texture.slices
        at = texture.spans[0][attacks.first]
        self.count = len(at)
        #: Each note's attack.
        self.of_note = np.arange(self.count).repeat(attacks.size)
        self.classes = slices.classes[at]
        self.bass = slices.bass[at]
        self.top = slices.top[at]
        self.size = slices.size[at]
        self.bass_class = self.bass % 12
        self.top_class = self.top % 12
        #: Ticks until the next attack, or until the last note ends.
        self.length = np.concatenate((attacks.onset[1:], texture.moments[-1:])) - attacks.onset

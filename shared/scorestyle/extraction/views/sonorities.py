"""What sounds at each attack, held notes included."""

import numpy as np

from scorestyle.extraction.pitch_classes import CLASS_OF
from scorestyle.extraction.texture import Texture


class Sonorities:
    """Arrays with an entry per attack: those of the slice that begins there."""

    def __init__(self, texture: Texture) -> None:
        attacks, slices, spans = texture.attacks, texture.slices, texture.spans
        at = spans.start[attacks.first]
        self.count = len(at)
        self.classes = slices.classes[at]
        self.bass = slices.bass[at]
        self.top = slices.top[at]
        self.size = slices.size[at]
        self.bass_class = CLASS_OF[self.bass]
        self.top_class = CLASS_OF[self.top]
        #: Ticks until the next attack, or until the last note ends.
        self.length = np.concatenate((attacks.onset[1:], spans.moments[-1:])) - attacks.onset

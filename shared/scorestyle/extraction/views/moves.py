"""How each note of a line is reached and left."""

import numpy as np

from scorestyle.extraction.texture import Texture, run_starts
from scorestyle.extraction.views.sonorities import Sonorities

#: Moves wider than an octave count as this many semitones in codes.
WIDE = 13
#: The code of a move is its semitones plus ``WIDE``; this one stands for a rest or an end.
NO_MOVE = 2 * WIDE + 1
MOVE_CODES = NO_MOVE + 1
#: Kinds of move. A step is 1 or 2 semitones, and a leap is more.
LEAP_DOWN, STEP_DOWN, REPEAT, STEP_UP, LEAP_UP, REST = range(6)
_KIND_OF_CODE = np.searchsorted([-2, 0, 1, 3, WIDE + 1], np.arange(MOVE_CODES) - WIDE, "right")


class Moves:
    """``code`` and ``kind`` hold the move into note ``i`` at ``i``, and out of it at ``i + 1``."""

    def __init__(self, texture: Texture) -> None:
        lines = texture.lines
        #: Semitones between all neighbouring notes, joined or not.
        self.motion = lines.midi[1:] - lines.midi[:-1]
        self.code = np.full(len(lines.midi) + 1, NO_MOVE)
        clipped = np.minimum(np.maximum(self.motion, -WIDE), WIDE)
        np.add(clipped, WIDE, out=self.code[1:-1], where=lines.joined)
        self.kind = _KIND_OF_CODE[self.code]
        #: For each note, the code of the move into it and of the move out, as two digits.
        self.pair = self.code[:-1] * MOVE_CODES + self.code[1:]
        #: Each note's attack.
        self.attack = texture.view(Sonorities).of_note[lines.note]
        is_first = run_starts(texture.voices[lines.note])
        #: The first note of each voice, and each note's voice.
        self.voice_first = is_first.nonzero()[0]
        self.voice = is_first.cumsum() - 1

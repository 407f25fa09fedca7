"""How each note of a line is reached and left."""

import numpy as np

from scorestyle.extraction.arrays import runs
from scorestyle.extraction.pitch_classes import SEMITONES
from scorestyle.extraction.texture import Texture

#: Moves wider than an octave count as this many semitones in codes.
WIDE = 13
#: The code of a move is its semitones plus ``WIDE``; this one stands for a rest or an end.
NO_MOVE = 2 * WIDE + 1
MOVE_CODES = NO_MOVE + 1
#: Kinds of move. A step is 1 or 2 semitones, and a leap is more.
LEAP_DOWN, STEP_DOWN, REPEAT, STEP_UP, LEAP_UP, REST = range(6)
_CODE_OF_MOVE = SEMITONES.clip(-WIDE, WIDE) + WIDE
_KIND_OF_CODE = np.searchsorted([-2, 0, 1, 3, WIDE + 1], np.arange(MOVE_CODES) - WIDE, "right")


class Moves:
    """``code`` and ``kind`` hold the move into note ``i`` at ``i``, and out of it at ``i + 1``."""

    def __init__(self, texture: Texture) -> None:
        lines = texture.lines
        self.code = np.empty(len(lines.midi) + 1, np.int64)
        self.code[0] = self.code[-1] = NO_MOVE
        self.code[1:-1] = np.where(lines.joined, _CODE_OF_MOVE[lines.motion], NO_MOVE)
        self.kind = _KIND_OF_CODE[self.code]
        #: For each note, the code of the move into it and of the move out, as two digits.
        self.pair = self.code[:-1] * MOVE_CODES + self.code[1:]
        #: Each note's attack.
        self.attack = texture.attack[lines.note]
        #: The first note of each voice, and its number of notes.
        self.voice_first, self.voice_size = runs(texture.voices[lines.note])
        #: Each note's voice.
        self.voice = np.arange(len(self.voice_size)).repeat(self.voice_size)

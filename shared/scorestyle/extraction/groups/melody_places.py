"""Where each note of ``melody_codes`` stands in the score."""

import numpy as np

from scorestyle.extraction.arrays import differences
from scorestyle.extraction.feature import Arrays, Group
from scorestyle.extraction.texture import Texture


def _locate(texture: Texture) -> Arrays:
    """Return the printed bar number, the staff from 1 and the row of the note table.

    Each is the difference from the note before, which compresses far better.
    """
    score, note = texture.score, texture.lines.note
    places = np.empty((3, len(note)), np.int32)
    places[0] = differences(score.bars["number"][texture.bar[note]])
    places[1] = differences(texture.staff[note] + 1)
    places[2] = differences(texture.rows[note])
    return {"changes": places}


GROUP = Group("melody_places", _locate)

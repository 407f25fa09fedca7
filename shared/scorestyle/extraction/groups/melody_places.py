"""Where each note of ``melody_codes`` stands in the score."""

import numpy as np

from scorestyle.extraction.feature import Arrays, Group
from scorestyle.extraction.texture import Texture


def _locate(texture: Texture) -> Arrays:
    """Return the printed bar number, the staff from 1 and the row of the note table.

    Each is the difference from the note before, which compresses far better.
    """
    score, note = texture.score, texture.lines.note
    rows = (~score.notes["grace"]).nonzero()[0][note]
    places = np.array([score.bars["number"][texture.bar[note]], texture.staff[note] + 1, rows])
    places[:, 1:] = places[:, 1:] - places[:, :-1]
    return {"changes": places.astype(np.int32)}


GROUP = Group("melody_places", _locate)

"""The sketch by which duplicates are found. Ornaments that are played out are no part of it."""

import numpy as np

from scorestyle.extraction.arrays import Integers
from scorestyle.extraction.feature import Arrays, Group
from scorestyle.extraction.notes import group_attacks
from scorestyle.extraction.sketches import sketch_of, sketch_of_attacks
from scorestyle.extraction.texture import Texture

#: An ornament's notes follow each other within a 32nd note and a whole tone.
_ORNAMENT_QUARTERS = 1 / 8
_ORNAMENT_SEMITONES = 2


def extract_fingerprint(texture: Texture) -> Arrays:
    """Return ``sketch``, as ``sketches`` describes it."""
    ornamental = _ornament_notes(texture)
    if not len(ornamental):
        return {"sketch": texture.view(sketch_of)}
    plain = np.ones(len(texture), bool)
    plain[ornamental] = False
    return {"sketch": sketch_of_attacks(group_attacks(texture.onset[plain], texture.midi[plain]))}


def _ornament_notes(texture: Texture) -> Integers:
    """Return all but the first note of each trill or turn that is played out, as in MIDI."""
    onset = texture.attacks.onset
    is_quick = np.zeros(len(onset), bool)
    is_quick[1:] = onset[1:] - onset[:-1] <= _ORNAMENT_QUARTERS * texture.quarter
    quick = is_quick[texture.attack].nonzero()[0]
    if not len(quick):
        return quick
    # Number the notes so that the same pitch in the attack before is 256 lower.
    place = texture.attack * 256 + texture.midi
    before = place[quick] - 256
    lowest_near = place[place.searchsorted(before - _ORNAMENT_SEMITONES)]
    return quick[lowest_near <= before + _ORNAMENT_SEMITONES]


GROUP = Group("fingerprint", extract_fingerprint, version=1, abridged=True)

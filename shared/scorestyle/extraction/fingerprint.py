"""A sketch of a piece that survives another format, edition or transposition.

Each group of notes that start together is described by its shape, the move of its bass, and
whether the rhythm quickens or slows. That leaves out key, note values, voices, staves and bars,
in which editions differ. Every run of such groups is hashed, and the smallest hashes are kept:
a sample that two scores draw alike (a bottom-k MinHash).
"""

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.hashing import hash_runs
from scorestyle.extraction.profile import Arrays
from scorestyle.extraction.texture import (
    Attacks,
    Flags,
    Texture,
    group_attacks,
    run_starts,
    transpose_classes,
)

SKETCH_SIZE = 256
_RUN_LENGTH = 6
#: An ornament's notes follow each other within a 32nd note and a whole tone.
_ORNAMENT_QUARTERS = 1 / 8
_ORNAMENT_SEMITONES = 2


def extract_fingerprint(texture: Texture) -> Arrays:
    """Return ``sketch``: up to ``SKETCH_SIZE`` sorted hashes; none for fewer than three onsets."""
    attacks = texture.attacks
    if (ornamental := _continues_an_ornament(texture)).any():
        attacks = group_attacks(texture.onset[~ornamental], texture.midi[~ornamental])
    return {"sketch": sketch_of(attacks, SKETCH_SIZE)}


def sketch_of(attacks: Attacks, size: int) -> NDArray[np.uint32]:
    """Return the ``size`` smallest hashes of the runs of attacks, sorted."""
    events = _describe(attacks)
    hashes = hash_runs(events, min(_RUN_LENGTH, max(len(events), 1))) >> np.uint64(32)
    hashes = np.sort(hashes.astype(np.uint32))
    return hashes[run_starts(hashes)][:size].copy()


def _describe(attacks: Attacks) -> np.ndarray:
    """Return a number for each attack from the third on."""
    bass = attacks.bass
    shape = (attacks.top - bass) << 12 | transpose_classes(attacks.classes, -bass)
    gaps = attacks.onset[1:] - attacks.onset[:-1]
    return (shape[2:] * 256 + bass[2:] - bass[1:-1]) * 3 + np.sign(gaps[1:] - gaps[:-1])


def _continues_an_ornament(texture: Texture) -> Flags:
    """Mark all but the first note of a trill or turn that is played out, as in MIDI."""
    attacks = texture.attacks
    soonest = _ORNAMENT_QUARTERS * texture.score.ticks_per_quarter
    is_quick = np.zeros(len(attacks.onset), bool)
    is_quick[1:] = attacks.onset[1:] - attacks.onset[:-1] <= soonest
    # Number the notes so that the same pitch in the attack before is 256 lower.
    place = np.arange(0, 256 * len(is_quick), 256).repeat(attacks.size) + texture.midi
    lowest_near = place[place.searchsorted(place - (256 + _ORNAMENT_SEMITONES))]
    return is_quick.repeat(attacks.size) & (lowest_near <= place - (256 - _ORNAMENT_SEMITONES))

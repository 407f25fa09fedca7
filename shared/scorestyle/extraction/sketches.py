"""A sketch of a piece that survives another format, edition or transposition.

Each group of notes that start together is described by its shape, the move of its bass, and
whether the rhythm quickens or slows. That leaves out key, note values, voices, staves and bars,
in which editions differ. Every run of such groups is hashed, and the smallest hashes are kept:
a sample that two scores draw alike (a bottom-k MinHash).
"""

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.arrays import distinct, run_starts
from scorestyle.extraction.hashing import hash_runs
from scorestyle.extraction.notes import Attacks, Notes, group_attacks
from scorestyle.extraction.pitch_classes import CLASS_OF, seen_from

SKETCH_SIZE = 256
_RUN_LENGTH = 6
#: Bounds the memory for a huge score. A run that starts in a block needs this many attacks more.
_ATTACKS_AT_ONCE, _OVERLAP = 100_000, _RUN_LENGTH + 1


def sketch_of_attacks(attacks: Attacks) -> NDArray[np.uint32]:
    """Return up to ``SKETCH_SIZE`` hashes, the smallest first; none for under three attacks."""
    events = _describe(attacks)
    hashes = hash_runs(events, min(_RUN_LENGTH, max(len(events), 1))) >> 32
    return distinct(hashes.astype(np.uint32))[:SKETCH_SIZE].copy()


def sketch_of(notes: Notes) -> NDArray[np.uint32]:
    """Return the sketch of all the notes, ornaments included."""
    if len(notes) <= _ATTACKS_AT_ONCE:
        return sketch_of_attacks(notes.attacks)
    first = np.append(run_starts(notes.onset).nonzero()[0], len(notes))
    sketches = []
    for start in range(0, max(len(first) - 1 - _OVERLAP, 1), _ATTACKS_AT_ONCE):
        block = slice(*first.take([start, start + _ATTACKS_AT_ONCE + _OVERLAP], mode="clip"))
        sketches.append(sketch_of_attacks(group_attacks(notes.onset[block], notes.midi[block])))
    return distinct(np.concatenate(sketches))[:SKETCH_SIZE].copy()


def _describe(attacks: Attacks) -> np.ndarray:
    """Return a number for each attack from the third on."""
    bass = attacks.bass
    shape = (attacks.top - bass) << 12 | seen_from(attacks.classes, CLASS_OF[bass])
    gaps = attacks.onset[1:] - attacks.onset[:-1]
    return (shape[2:] * 256 + bass[2:] - bass[1:-1]) * 3 + np.sign(gaps[1:] - gaps[:-1])

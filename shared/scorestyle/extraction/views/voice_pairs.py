"""How every two voices move against each other, from one attack to the next."""

from itertools import combinations

import numpy as np

from scorestyle.extraction.histogram import digits
from scorestyle.extraction.texture import PITCHES, Texture
from scorestyle.extraction.views.moves import Moves

#: Only the voices with most notes are paired, since pairs grow with the square of their number.
MAX_VOICES = 6
#: A pair's state is its distance modulo the octave, plus 12 if it is crossed; or else this.
NOT_BOTH = 24
STATES = NOT_BOTH + 1
STILL, OBLIQUE, SIMILAR, CONTRARY = range(4)
BEFORE, AFTER, MOTION = digits(STATES, STATES, 4)
PAIR_CODES = np.arange(len(MOTION))
#: Both voices sound before and after, and at least one changes its pitch.
IS_MOTION = (BEFORE != NOT_BOTH) & (AFTER != NOT_BOTH) & (MOTION != STILL)

_PAIRS = [
    np.array([*combinations(range(n), 2)], int).reshape(-1, 2).T for n in range(MAX_VOICES + 1)
]
_UPPER, _LOWER = np.indices((PITCHES + 1, PITCHES + 1))
#: By the two pitches plus 1, or 0 for a rest.
_STATE = np.where(_UPPER * _LOWER, abs(_UPPER - _LOWER) % 12 + 12 * (_UPPER < _LOWER), NOT_BOTH)
_STATE = _STATE.astype(np.int16).ravel()
#: By 3 times one voice's direction plus the other's; negative indices count from the end.
_MOTION_OF_DIRECTIONS = np.array(
    [STILL, OBLIQUE, CONTRARY, OBLIQUE, SIMILAR, SIMILAR, OBLIQUE, CONTRARY, OBLIQUE], np.int16
)
_ATTACKS_AT_ONCE = 50_000


def pair_motions(texture: Texture) -> np.ndarray:
    """Count each pair's steps in time, coded by its state before and after, and its motion."""
    pitches = _pitch_grid(texture)
    upper, lower = _PAIRS[len(pitches)]
    counts = np.zeros(len(PAIR_CODES), np.int64)
    for start in range(0, pitches.shape[1], _ATTACKS_AT_ONCE):
        block = pitches[:, start : start + _ATTACKS_AT_ONCE + 1]
        state = _STATE.take((block * (PITCHES + 1))[upper] + block[lower])
        direction = np.sign(block[:, 1:] - block[:, :-1])
        motion = _MOTION_OF_DIRECTIONS.take((direction * 3)[upper] + direction[lower])
        codes = (state[:, :-1] * STATES + state[:, 1:]) * 4 + motion
        counts += np.bincount(codes.ravel(), minlength=len(counts))
    return counts


def _pitch_grid(texture: Texture) -> np.ndarray:
    """Return a row per voice, highest first, with its pitch plus 1 at each attack; 0 in rests."""
    lines, moves, onset = texture.lines, texture.view(Moves), texture.attacks.onset
    notes = np.bincount(moves.voice)
    kept = (-notes).argsort(kind="stable")[:MAX_VOICES]
    kept = kept[(-np.bincount(moves.voice, lines.midi) / notes)[kept].argsort(kind="stable")]
    width = len(onset) + 1
    # The other voices land in a last row, which is dropped.
    rows = np.full(len(notes), len(kept) * width)
    rows[kept] = np.arange(0, len(kept) * width, width)
    row = rows[moves.voice]
    start, stop = row + moves.attack, row + onset.searchsorted(lines.onset + lines.duration)
    np.minimum(stop[:-1], start[1:], out=stop[:-1], where=row[1:] == row[:-1])
    changes = np.zeros((len(kept) + 1) * width, np.int16)
    changes[start] = lines.midi + 1
    changes[stop] -= lines.midi + 1
    return changes.reshape(-1, width)[:-1, :-1].cumsum(1, dtype=np.int16)

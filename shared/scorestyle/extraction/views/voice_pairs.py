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
#: Both voices sound before and after, and at least one changes its pitch.
IS_MOTION = (BEFORE != NOT_BOTH) & (AFTER != NOT_BOTH) & (MOTION != STILL)

_PAIRS = [
    np.array([*combinations(range(n), 2)], int).reshape(-1, 2).T for n in range(MAX_VOICES + 1)
]
_UPPER, _LOWER = np.indices((PITCHES + 1, PITCHES + 1))
#: By the two pitches plus 1, or 0 for a rest.
_STATE = np.where(_UPPER * _LOWER, abs(_UPPER - _LOWER) % 12 + 12 * (_UPPER < _LOWER), NOT_BOTH)
_STATE = _STATE.astype(np.int16).ravel()
#: By 3 times one voice's direction plus the other's, plus 4.
_MOTION_OF_DIRECTIONS = np.array(
    [SIMILAR, OBLIQUE, CONTRARY, OBLIQUE, STILL, OBLIQUE, CONTRARY, OBLIQUE, SIMILAR], np.int16
)
_ATTACKS_AT_ONCE = 50_000


def pair_motions(texture: Texture) -> np.ndarray:
    """Count each pair's steps in time, coded by its state before and after, and its motion."""
    pitches = _pitch_grid(texture)
    upper, lower = _PAIRS[len(pitches)]
    counts = np.zeros(len(MOTION), np.int64)
    for start in range(0, pitches.shape[1], _ATTACKS_AT_ONCE):
        block = pitches[:, start : start + _ATTACKS_AT_ONCE + 1]
        state = _STATE.take((block * (PITCHES + 1)).take(upper, 0) + block.take(lower, 0))
        direction = np.sign(block[:, 1:] - block[:, :-1])
        motion = _MOTION_OF_DIRECTIONS.take(
            (direction * 3 + 4).take(upper, 0) + direction.take(lower, 0)
        )
        codes = (state[:, :-1] * STATES + state[:, 1:]) * 4 + motion
        counts += np.bincount(codes.ravel(), minlength=len(counts))
    return counts


def _pitch_grid(texture: Texture) -> np.ndarray:
    """Return a row per voice, highest first, with its pitch plus 1 at each attack; 0 in rests."""
    lines, moves, width = texture.lines, texture.view(Moves), len(texture.attacks.onset) + 1
    notes, sums = moves.voice_size.tolist(), np.add.reduceat(lines.midi, moves.voice_first).tolist()
    kept = sorted(range(len(notes)), key=lambda voice: -notes[voice])[:MAX_VOICES]
    kept.sort(key=lambda voice: -sums[voice] / notes[voice])
    # The other voices land in a last row, which is dropped.
    rows = [len(kept) * width] * len(notes)
    for at, voice in enumerate(kept):
        rows[voice] = at * width
    row = np.array(rows, np.int64)[moves.voice]
    start, stop = row + moves.attack, row + texture.attack_after[lines.note]
    stop[:-1] = np.where(row[1:] == row[:-1], np.minimum(stop[:-1], start[1:]), stop[:-1])
    changes, pitch = np.zeros((len(kept) + 1) * width, np.int64), lines.midi + 1
    changes[start] = pitch
    changes[stop] -= pitch
    return changes.reshape(-1, width)[:-1, :-1].cumsum(1).astype(np.int16)

"""The key of a score and of each passage, from its notes alone.

Both are linear models that score the 24 keys alike in every transposition. Their weights, in
``key_weights.json``, come from ``python -m benchmarks.key_weights``. Key signatures, spelling,
bars and absolute note values play no part.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from scorestyle.extraction.texture import Texture, transpose_classes
from scorestyle.extraction.views.sonorities import SETS, Sonorities, class_set

WEIGHTS_FILE = Path(__file__).with_name("key_weights.json")
#: A key is its tonic's pitch class, plus 12 if it is minor.
KEYS = np.arange(24)
#: By mode. The minor scale has both forms of its sixth and seventh degrees.
SCALES = np.array([class_set(0, 2, 4, 5, 7, 9, 11), class_set(0, 2, 3, 5, 7, 8, 9, 10, 11)])
#: A degree is the semitones above the tonic, plus 12 in minor: ``DEGREE[key, pitch_class]``.
DEGREE = (KEYS[:12] - KEYS[:, None]) % 12 + KEYS[:, None] // 12 * 12
#: By degree: whether it is outside the scale.
IS_CHROMATIC = SCALES[KEYS // 12] >> KEYS % 12 & 1 == 0

#: A stretch, which has one local key, is this many attacks, or more in a very long score.
_STRETCH_ATTACKS = 4
_MAX_STRETCHES = 20_000
#: Spans around a stretch, in stretches, whose pitch classes bear on its key.
_SPANS = np.array([[-1, -4, 0, -10], [2, 1, 5, 11]])[:, None, :]
#: How many stretches count as the opening, and as the close.
_OPENINGS, _CLOSES = (1, 3, 8, 24), (2, 8)


def _triad_of_each_set() -> np.ndarray:
    """Return the key of each major or minor triad and dominant seventh (24 and up); else 36."""
    triads = np.full(len(SETS), 36)
    for kind, shape in enumerate([(0, 4, 7), (0, 3, 7), (0, 4, 7, 10)]):
        triads[transpose_classes(np.array(class_set(*shape)), KEYS[:12])] = 12 * kind + KEYS[:12]
    return triads


_TRIAD_OF_SET = _triad_of_each_set()


class Evidence:
    """What the two models read, as rows of twelve pitch classes."""

    def __init__(self, texture: Texture) -> None:
        sonorities = texture.view(Sonorities)
        self.stretch_attacks = max(_STRETCH_ATTACKS, -(-sonorities.count // _MAX_STRETCHES))
        self.stretches = -(-sonorities.count // self.stretch_attacks)
        cell = (sonorities.of_note // self.stretch_attacks + 1) * 12 + texture.pitch_class
        time = np.bincount(cell, texture.duration, 12 * (self.stretches + 1))
        self._time_before = time.reshape(-1, 12).cumsum(0)
        self._sonorities = sonorities

    def of_score(self) -> np.ndarray:
        """Return time per class in the whole, the opening and the close; then bass, top, triads."""
        sonorities, before, last = self._sonorities, self._time_before, self.stretches
        bass, top, length = sonorities.bass_class, sonorities.top_class, sonorities.length
        rows = np.zeros((18, 12))
        rows[:7] = before[[min(n, last) for n in (last, *_OPENINGS, last, last)]]
        rows[5:7] -= before[[max(last - n, 0) for n in _CLOSES]]
        rows[7] = np.bincount(bass, length, 12)
        rows[8] = np.bincount(bass[:16], length[:16], 12)
        rows[9] = np.bincount(bass[1:], (bass[1:] - bass[:-1]) % 12 == 5, 12)
        rows[10] = np.bincount(top[1:], sonorities.top[1:] - sonorities.top[:-1] == 1, 12)
        rows[11, bass[0]] = rows[12, bass[-1]] = rows[13, top[0]] = rows[14, top[-1]] = 1
        rows[:15] /= np.maximum(rows[:15].sum(1, keepdims=True), 1)
        triads = np.bincount(_TRIAD_OF_SET[sonorities.classes], length, 37)
        rows[15:] = (triads[:36] / triads.sum()).reshape(3, 12)
        return np.sqrt(rows).ravel()

    def of_stretches(self) -> np.ndarray:
        """Return a row per stretch: the roots of the shares of time per class in each span."""
        ends = self._time_before.take(np.arange(self.stretches)[:, None] + _SPANS, 0, mode="clip")
        time = ends[1] - ends[0]
        time /= (time @ np.ones(12))[:, :, None]
        return np.sqrt(time).reshape(self.stretches, -1)


def in_every_key(weights: np.ndarray) -> np.ndarray:
    """Turn weights by mode, row and semitones above the tonic into a column per key."""
    above_tonic = (KEYS[:12, None] - KEYS[:12]) % 12
    return weights[:, :, above_tonic].transpose(1, 2, 0, 3).reshape(-1, 24)


@cache
def _weights() -> tuple[np.ndarray, ...]:
    stored = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
    return tuple(in_every_key(np.array(stored[name])) for name in ("score", "stretch", "home"))


class Keys:
    """The key of the whole, and the local keys. A score without notes has ``home`` None."""

    def __init__(self, texture: Texture) -> None:
        self.home: int | None = None
        self.probability = np.nan
        self.of_stretch = self.of_attack = np.zeros(0, np.int64)
        if not len(texture):
            return
        evidence = Evidence(texture)
        of_score, of_stretch, of_home = _weights()
        scores = evidence.of_score() @ of_score
        self.home = int(scores.argmax())
        self.probability = 1 / np.exp(scores - scores[self.home]).sum()
        self.of_stretch = (evidence.of_stretches() @ of_stretch + of_home[self.home]).argmax(1)
        count = texture.view(Sonorities).count
        self.of_attack = self.of_stretch.repeat(evidence.stretch_attacks)[:count]


def note_degrees(texture: Texture) -> np.ndarray:
    """Return each note's degree in its local key."""
    return DEGREE[
        texture.view(Keys).of_attack[texture.view(Sonorities).of_note], texture.pitch_class
    ]

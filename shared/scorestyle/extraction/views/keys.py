"""The key of a score and of each passage, from its notes alone.

Linear models score the 24 keys, alike in every transposition: one for the whole, and one for each
stretch, through which the likeliest path with few modulations is then found. Their weights, in
``key_weights.json``, come from ``python -m benchmarks.key_weights``. Key signatures, spelling,
bars and absolute note values play no part.
"""

import json
from functools import cache
from pathlib import Path

import numpy as np

from scorestyle.extraction.pitch_classes import CLASS_OF, MEMBERS, SETS, class_set, transpositions
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.sonorities import Sonorities

Weights = list[np.ndarray]
WEIGHTS_FILE = Path(__file__).with_name("key_weights.json")
#: A key is its tonic's pitch class, plus 12 if it is minor.
KEYS = np.arange(24)
#: By mode. The minor scale has both forms of its sixth and seventh degrees.
SCALES = np.array([class_set(0, 2, 4, 5, 7, 9, 11), class_set(0, 2, 3, 5, 7, 8, 9, 10, 11)])
_DEGREES = ((KEYS[:12] - KEYS[:, None]) % 12 + KEYS[:, None] // 12 * 12).ravel()
#: By degree: whether it is outside the scale.
IS_CHROMATIC = SCALES[KEYS // 12] >> KEYS % 12 & 1 == 0

#: A stretch, which has one local key, is this many attacks.
STRETCH_ATTACKS = 4
#: What a modulation costs, in the units of the stretches' log-probabilities.
_MODULATION_COST = 5
_STRETCHES_AT_ONCE = 512
#: The likeliest paths are settled for this many stretches, and then for the next.
_WINDOW = 96
#: How many stretches count as the opening, and as the close.
_OPENINGS, _CLOSES = (1, 3, 8, 24), (2, 8)


def degree_of(pitch_class: np.ndarray, key: np.ndarray | int) -> np.ndarray:
    """Return the degrees of pitch classes: the semitones above the tonic, plus 12 in minor.

    >>> degree_of(np.array([9, 0]), key=12 + 9).tolist()
    [12, 15]
    """
    return _DEGREES[key * 12 + pitch_class]


def _triad_of_each_set() -> np.ndarray:
    """Return the key of each major or minor triad and dominant seventh (24 and up); else 36."""
    triads = np.full(len(SETS), 36)
    for kind, shape in enumerate([(0, 4, 7), (0, 3, 7), (0, 4, 7, 10)]):
        triads[transpositions(class_set(*shape))] = 12 * kind + KEYS[:12]
    return triads


_TRIAD_OF_SET = _triad_of_each_set()


class Evidence:
    """What the two models read, as rows of twelve pitch classes."""

    def __init__(self, texture: Texture) -> None:
        sonorities = texture.view(Sonorities)
        self.stretches = -(-sonorities.count // STRETCH_ATTACKS)
        cell = (texture.attack // STRETCH_ATTACKS + 1) * 12 + texture.pitch_class
        time = np.bincount(cell, texture.duration, 12 * (self.stretches + 1)).reshape(-1, 12)
        self._time, self._time_before = time[1:], time.cumsum(0)
        self._sonorities = sonorities

    def of_score(self) -> np.ndarray:
        """Return time per class in the whole, the opening and the close; bass, top and chords."""
        sonorities, before, last = self._sonorities, self._time_before, self.stretches
        bass, top, length = sonorities.bass_class, sonorities.top_class, sonorities.length
        rows = np.zeros((20, 12))
        rows[:7] = before.take([last, *[min(n, last) for n in _OPENINGS], last, last], 0)
        rows[5:7] -= before.take([max(last - n, 0) for n in _CLOSES], 0)
        rows[7] = np.bincount(bass, length, 12)
        rows[8] = np.bincount(bass[:16], length[:16], 12)
        rows[9] = np.bincount(bass[1:], CLASS_OF[bass[1:] - bass[:-1]] == 5, 12)
        rows[10] = np.bincount(top[1:], sonorities.top[1:] - sonorities.top[:-1] == 1, 12)
        rows[11, bass[0]] = rows[12, bass[-1]] = rows[13, top[0]] = rows[14, top[-1]] = 1
        rows[:15] /= np.maximum(rows[:15].sum(1), 1)[:, None]
        triads = np.bincount(_TRIAD_OF_SET[sonorities.classes], length, 37)
        rows[15:18] = (triads[:36] / triads.sum()).reshape(3, 12)
        rows[18], rows[19] = (MEMBERS[sonorities.classes[end]] / 4 for end in (0, -1))
        return np.sqrt(rows).ravel()

    def of_stretches(self) -> np.ndarray:
        """Return a row per stretch: the root of each pitch class's share of the time."""
        return np.sqrt(self._time / self._time.sum(1, keepdims=True))


def best_path(scores: np.ndarray, cost: float) -> np.ndarray:
    """Return a column for each row, for the highest total less a cost for each change.

    This is Viterbi's path. Each pass over a window allows one more change, so the passes are few.

    >>> best_path(np.array([[3, 0], [0, 1], [3, 0], [0, 3], [0, 3]]), cost=2).tolist()
    [0, 0, 0, 1, 1]
    """
    # A path that enters a column at row s and stays until row t totals entering[s] + before[t].
    before = np.zeros((scores.shape[1], len(scores) + 1))
    scores.T.cumsum(1, out=before[:, 1:])
    totals, entering = np.empty_like(before), np.empty_like(before)
    entered = np.zeros(len(before))  # each column's best entry before the window
    for start in range(0, before.shape[1], _WINDOW):
        window = slice(start, start + _WINDOW)
        sums = before[:, window].copy()
        best = np.maximum.reduce(sums + entered[:, None])
        while True:
            entries = (best - cost) - sums
            np.maximum(entries[:, 0], entered, out=entries[:, 0])
            best_entries = np.maximum.accumulate(entries, 1)
            earlier, best = best, np.maximum.reduce(reached := sums + best_entries)
            if not np.count_nonzero(best - earlier >= 1e-6):
                break
        totals[:, window], entering[:, window], entered = reached, entries, best_entries[:, -1]
    path, stop = np.empty(len(scores), np.int64), len(scores)
    while stop:
        column = totals[:, stop].argmax()
        start = int(entering[column, :stop].argmax())
        path[start:stop], stop = column, start
    return path


def in_every_key(weights: np.ndarray) -> np.ndarray:
    """Turn weights by mode, row and semitones above the tonic into a column per key."""
    above_tonic = (KEYS[:12, None] - KEYS[:12]) % 12
    return weights[:, :, above_tonic].transpose(1, 2, 0, 3).reshape(-1, 24)


@cache
def _stored_weights() -> Weights:
    return expand(json.loads(WEIGHTS_FILE.read_text(encoding="utf-8")))


def expand(stored: dict[str, list]) -> Weights:
    """Turn the weights file's contents into matrices for the score, a stretch and the home key."""
    return [in_every_key(np.array(stored[name])) for name in ("score", "stretch", "home")]


class Keys:
    """The key of the whole, and the local keys. A score without notes has ``home`` None."""

    def __init__(self, texture: Texture, weights: Weights | None = None) -> None:
        self.home: int | None = None
        self.probability = np.nan
        self.of_stretch = self.of_attack = np.zeros(0, np.int64)
        if not len(texture):
            return
        evidence = Evidence(texture)
        of_score, of_stretch, of_home = weights or _stored_weights()
        scores = evidence.of_score() @ of_score
        self.home = int(scores.argmax())
        self.probability = 1 / np.exp(scores - scores[self.home]).sum()

        scores = evidence.of_stretches() @ of_stretch + of_home[self.home]
        paths: list[np.ndarray] = []
        for start in range(0, len(scores), _STRETCHES_AT_ONCE):
            if paths:  # to stay in the key costs nothing
                scores[start, paths[-1][-1]] += _MODULATION_COST
            paths.append(best_path(scores[start : start + _STRETCHES_AT_ONCE], _MODULATION_COST))
        self.of_stretch = np.concatenate(paths)
        self.of_attack = self.of_stretch.repeat(STRETCH_ATTACKS)[: texture.view(Sonorities).count]


def note_degrees(texture: Texture) -> np.ndarray:
    """Return each note's degree in its local key."""
    return degree_of(texture.pitch_class, texture.view(Keys).of_attack[texture.attack])

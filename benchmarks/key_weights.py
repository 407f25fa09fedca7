"""Fit the weights of the key finder: ``python -m benchmarks.key_weights``.

Whole keys are learned from kern files that state one and from the DCML analyses, with single
parts and short passages so that these are served too. Local keys are learned from the analyses.
"""

import json
import zlib
from collections.abc import Iterator, Sequence

import numpy as np
from scipy.optimize import minimize
from scipy.special import softmax

from benchmarks.analyses import SIGNATURE_ONLY, Keyed, analysed_scores, stated_keys
from scorestyle.extraction.texture import Texture
from scorestyle.extraction.views.keys import STRETCH_ATTACKS, WEIGHTS_FILE, Evidence, in_every_key
from scorestyle.reading import read_score
from scorestyle.score.excerpts import bar_edges, excerpt, part_of

FOLDS = 3
_PASSAGE_BARS = (2, 8)
_EXCERPT_WEIGHT = 0.1
#: The home key's pull counts at every stretch, so each takes only this part of it.
_HOME_WEIGHT = 0.18
#: Scores are far fewer than stretches, so their weights are held back more.
_SCORE_PENALTY, _STRETCH_PENALTY = 2e-4, 3e-5
#: Added to the true key's probability, so that a wrongly stated key pulls little.
_LABEL_NOISE = 0.01


def fold_of(piece: Keyed) -> int:
    """Deal composers into folds."""
    return zlib.crc32(piece.row["composer"].encode()) % FOLDS


def true_local_keys(piece: Keyed, onsets: np.ndarray) -> np.ndarray:
    """Return the analysts' key at each onset."""
    starts, keys = np.array(piece.local_keys).T
    return keys[starts.searchsorted(onsets, "right") - 1]


def fit_weights(pieces: Sequence[Keyed]) -> dict[str, list]:
    """Return the contents of the weights file."""
    pieces = [p for p in pieces if p.row["collection"] not in SIGNATURE_ONLY and not p.is_modal]
    # No real score is one note, which a part or a window may be: it is its own major tonic.
    lone = Evidence(Texture(read_score(b"**kern\n1c\n*-\n", "c.krn"))).of_score(), 0, 20.0
    wholes = [lone, *(one for piece in pieces for one in _wholes(piece))]
    rows, keys, weights = map(np.array, zip(*wholes, strict=True))
    score = _fit(rows, keys, weights, _SCORE_PENALTY, _LABEL_NOISE)
    stretches = zip(*(_stretches(piece) for piece in pieces if piece.local_keys), strict=True)
    time, home, keys, weights = map(np.concatenate, stretches)
    fitted = {
        "score": score,
        "stretch": _fit(time, keys, weights, _STRETCH_PENALTY),
        "home": _fit(home, keys, weights, _STRETCH_PENALTY) * _HOME_WEIGHT,
    }
    return {name: np.round(array, 2).tolist() for name, array in fitted.items()}


def _wholes(piece: Keyed) -> Iterator[tuple[np.ndarray, int, float]]:
    yield Evidence(Texture(piece.score)).of_score(), piece.key, 1.0
    parts = np.unique(piece.score.notes["part"])
    if len(parts) > 1:
        texture = Texture(part_of(piece.score, parts[len(piece.score.notes) % 2 * -1]))
        if len(texture):
            yield Evidence(texture).of_score(), piece.key, _EXCERPT_WEIGHT
    if not piece.local_keys:
        return
    edges = bar_edges(piece.score)
    keys = true_local_keys(piece, edges)
    for bars in _PASSAGE_BARS:
        for first in range(0, len(edges) - bars, max(bars, len(edges) // 8)):
            texture = Texture(excerpt(piece.score, first, first + bars))
            if len(texture) > 4 and len(set(keys[first : first + bars + 1])) == 1:
                yield Evidence(texture).of_score(), keys[first], _EXCERPT_WEIGHT


def _stretches(piece: Keyed) -> tuple[np.ndarray, ...]:
    """Return every third stretch; a long piece weighs little more than a short one."""
    texture = Texture(piece.score)
    rows = Evidence(texture).of_stretches()[::3]
    keys = true_local_keys(piece, texture.attacks.onset[:: 3 * STRETCH_ATTACKS])
    home = np.tile(np.eye(24)[piece.key], (len(rows), 1))
    return rows, home, keys, np.full(len(rows), len(rows) ** -0.5)


def _fit(
    rows: np.ndarray, keys: np.ndarray, weights: np.ndarray, penalty: float, noise: float = 0
) -> np.ndarray:
    """Fit a multinomial logit whose weights are shared between transpositions."""
    shape = (2, rows.shape[1] // 12, 12)
    source = in_every_key(np.arange(np.prod(shape)).reshape(shape))
    truth, weights = np.eye(24)[keys], (weights / weights.sum())[:, None]

    def loss(flat: np.ndarray) -> tuple[float, np.ndarray]:
        probabilities = softmax(rows @ flat[source], axis=1)
        right = (probabilities * truth).sum(1, keepdims=True)
        gradient = rows.T @ ((probabilities - truth) * (weights * right / (right + noise)))
        return (
            penalty * flat @ flat - (np.log(right + noise) * weights).sum(),
            2 * penalty * flat + np.bincount(source.ravel(), gradient.ravel()),
        )

    start = np.zeros(np.prod(shape))
    return minimize(loss, start, jac=True, method="L-BFGS-B", tol=1e-6).x.reshape(shape)


if __name__ == "__main__":
    fitted = fit_weights([*stated_keys(), *analysed_scores()])
    WEIGHTS_FILE.write_text(json.dumps(fitted).replace("], ", "],\n") + "\n", encoding="utf-8")

"""Scores as points in the space of their named features: neighbours, and a map."""

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction import FEATURES

#: A category's number is a name, not an amount.
_AMOUNTS = np.array([feature.kind != "category" for feature in FEATURES])
#: In standard deviations, so that no one freak value makes a score far from all others.
_MAX_DEVIATION = 3.0


class StyleSpace:
    """Square-rooted features, standardised over a corpus. An undefined value counts as usual."""

    def __init__(self, named: NDArray[np.float64]) -> None:
        roots = _roots(named)  # changed in place from here on, since a library's is large
        is_known = ~np.isnan(roots)
        known = np.maximum(is_known.sum(axis=0), 1)
        self._centre = roots.sum(axis=0, where=is_known) / known
        offsets = self._offsets(roots)
        spread = np.sqrt(np.einsum("ij,ij->j", offsets, offsets) / known)
        self._spread = np.where(spread > 1e-9, spread, 1.0)
        #: A row per score.
        self.points = self._points(offsets)

    def distances(self, named_row: np.ndarray) -> NDArray[np.float32]:
        """Return a score's distance from each of the corpus.

        A distance is the root mean square difference in standard deviations: 0 for the same
        notes, and about 1.3 between two scores drawn at random.
        """
        offsets = self.points - self._points(self._offsets(_roots(named_row)))
        return np.sqrt(np.einsum("ij,ij->i", offsets, offsets) / offsets.shape[1])

    def nearest(self, named_row: NDArray[np.float64], count: int) -> list[tuple[int, float]]:
        """Return the positions and distances of the nearest scores, nearest first."""
        distances = self.distances(named_row)
        order = distances.argsort(kind="stable")[:count]
        return list(zip(order.tolist(), distances[order].tolist(), strict=True))

    def map(self) -> NDArray[np.float64]:
        """Return each score's place on the first two principal components."""
        from sklearn.decomposition import PCA

        if len(self.points) < 2 or not np.ptp(self.points, axis=0).any():
            return np.zeros((len(self.points), 2))
        return PCA(2, svd_solver="covariance_eigh").fit_transform(self.points.astype(np.float64))

    def _offsets(self, roots: NDArray[np.float64]) -> NDArray[np.float64]:
        roots -= self._centre
        roots[np.isnan(roots)] = 0
        return roots

    def _points(self, offsets: NDArray[np.float64]) -> NDArray[np.float32]:
        offsets /= self._spread
        return offsets.clip(-_MAX_DEVIATION, _MAX_DEVIATION, out=offsets).astype(np.float32, "F")


def _roots(named: NDArray[np.float64]) -> NDArray[np.float64]:
    amounts = np.reshape(named, (-1, len(FEATURES))).compress(_AMOUNTS, axis=1)
    amounts = amounts.astype(np.float64, copy=False)
    return np.sqrt(amounts, out=amounts)

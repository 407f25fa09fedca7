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
        roots = _roots(named)
        known = np.maximum((~np.isnan(roots)).sum(axis=0), 1)
        self._centre = np.nansum(roots, axis=0) / known
        spread = np.sqrt(np.nansum((roots - self._centre) ** 2, axis=0) / known)
        self._spread = np.where(spread > 1e-9, spread, 1.0)
        #: A row per score.
        self.points = self.place(named)

    def place(self, named: NDArray[np.float64]) -> NDArray[np.float32]:
        """Return the points of any scores, a row for each."""
        deviations = np.nan_to_num((_roots(named) - self._centre) / self._spread)
        return deviations.clip(-_MAX_DEVIATION, _MAX_DEVIATION).astype(np.float32)

    def distances(self, named_row: np.ndarray) -> NDArray[np.float32]:
        """Return a score's distance from each of the corpus.

        A distance is the root mean square difference in standard deviations: 0 for the same
        notes, and about 1.3 between two scores drawn at random.
        """
        offsets = self.points - self.place(named_row)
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


def _roots(named: NDArray[np.float64]) -> NDArray[np.float64]:
    return np.sqrt(np.reshape(named, (-1, len(FEATURES)))[:, _AMOUNTS])

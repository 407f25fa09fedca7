"""Key signatures and note names for MIDI numbers."""

import numpy as np

from scorestyle.reading.draft import Matrix

#: How well each semitone above the tonic fits a key (Krumhansl and Kessler, 1982).
_MAJOR = np.array([6.35, 2.23, 3.48, 2.33, 4.38, 4.09, 2.52, 5.19, 2.39, 3.66, 2.29, 2.88])
_MINOR = np.array([6.33, 2.68, 3.52, 5.38, 2.60, 3.53, 2.54, 4.75, 3.98, 2.69, 3.34, 3.17])
_SIGNATURES = range(-6, 6)
#: Notes on either side that make up the local key.
_CONTEXT = 16


def find_keys(
    given: list[tuple[int, int]], pitches: Matrix, durations: Matrix
) -> list[tuple[int, int]]:
    """Return (onset, fifths) from onset 0: the file's signatures, or an estimate.

    Sequencers write C major when told nothing, so that alone holds only if the notes agree.
    """
    keys = sorted({onset: fifths for onset, fifths in given if abs(fifths) <= 7}.items())
    if any(fifths for _, fifths in keys):
        return sorted(({0: keys[0][1]} | dict(keys)).items())
    weights = np.bincount(pitches % 12, np.sqrt(durations), 12) / np.sqrt(durations).sum()
    estimate = max(_SIGNATURES, key=lambda fifths: _fit(weights, fifths))
    if keys and _share_in_scale(weights, estimate) < _share_in_scale(weights, 0) + 0.05:
        return [(0, 0)]
    return [(0, estimate)]


def spell(onsets: Matrix, pitches: Matrix, keys: list[tuple[int, int]]) -> Matrix:
    """Return the name of each note, in onset order, that is nearest to its neighbours' names."""
    changes, signatures = np.array(keys).T
    # A scale's centre lies two fifths above its signature, and leading notes pull it higher.
    home = signatures[np.searchsorted(changes, onsets, "right") - 1] + 2.5
    names = _nearest(pitches, home)
    positions = np.arange(len(pitches))
    first, last = (positions - _CONTEXT).clip(min=0), (positions + _CONTEXT).clip(max=len(pitches))
    for _ in range(3):
        totals = np.append(0, np.cumsum(names))
        local = (totals[last] - totals[first]) / (last - first)
        names = _nearest(pitches, 0.8 * (local + 0.5) + 0.2 * home)
    return names


def _nearest(pitches: Matrix, centres: np.ndarray) -> Matrix:
    fifths = pitches * 7 % 12
    return fifths + 12 * np.rint((centres - fifths) / 12).astype(np.int64)


def _share_in_scale(weights: np.ndarray, fifths: int) -> float:
    return float(weights[np.arange(fifths - 1, fifths + 6) * 7 % 12].sum())


def _fit(weights: np.ndarray, fifths: int) -> float:
    """Rate a signature by its major or its minor key, and by how few accidentals it needs."""
    profiles = np.roll(_MAJOR, 7 * fifths), np.roll(_MINOR, 7 * fifths + 9)
    likeness = max(float(weights @ (each - each.mean()) / each.std()) for each in profiles)
    return likeness + _share_in_scale(weights, fifths)

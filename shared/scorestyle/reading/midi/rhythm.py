"""Written onsets and values from the times at which keys went down and came up.

Each choice weighs the distance to a grid against how fine the grid is. The weight follows the
track's own looseness, so a sequenced file keeps its quintuplets and a played one gets none.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from scorestyle.reading.draft import Matrix

Quarters = NDArray[np.float64]

TICKS_PER_QUARTER = 1680
#: The ways to divide a quarter, and how unusual each is.
_DIVISIONS = np.array([1, 2, 4, 3, 8, 6, 16, 12, 5, 7, 10, 24])
_RARITY = np.array([1, 2, 4, 4.5, 8, 8.5, 16, 16.5, 14, 18, 22, 30])
#: Quarters of error that a step of rarity is worth in a track that is exactly on the grid.
_LEAST_WEIGHT = 0.0004
#: Many programs end each note a tick early.
_EXACT = 0.003


def to_ticks(quarters: float) -> int:
    """Return the time of a signature or a text, on the nearest sixty-fourth note."""
    return round(min(quarters, 2**40) * 16) * (TICKS_PER_QUARTER // 16)


def quantise(starts: Quarters, lengths: Quarters) -> tuple[Matrix, Matrix]:
    """Return the onsets and durations of a track's notes, in ticks."""
    weight = _LEAST_WEIGHT + _looseness(starts, (24, 16, 5))
    onsets = _quantise_onsets(starts, weight)
    attacks = np.unique(onsets)
    # A note held for 80% looks like a quintuplet, so those count only where onsets show them.
    has_quintuplets = np.mean(~np.isclose(onsets, _snap(onsets, 48))) > 0.1
    if _looseness(starts + lengths, (24, 16, 5) if has_quintuplets else (24, 16)) < _EXACT:
        gate, slack = 1.0, 0.0
    else:
        gate, unevenness = _articulation(onsets, lengths, attacks)
        slack = 0.04 + 0.25 * unevenness
    values = lengths / gate
    # Releases are looser than attacks, the more so the longer the note.
    weights = weight + slack * values.clip(max=1)
    ends = _quantise_ends(onsets, values, attacks, weights)
    onset_ticks, end_ticks = (
        np.rint(at * TICKS_PER_QUARTER).astype(np.int64) for at in (onsets, ends)
    )
    return onset_ticks, end_ticks - onset_ticks


def _snap(times: Quarters, division: int | Matrix) -> Quarters:
    return np.rint(times * division) / division


def _quantise_onsets(starts: Quarters, weight: float) -> Quarters:
    """Give each quarter of the track the division that suits its onsets best."""
    beats = np.unique(np.floor(starts + 1 / 32), return_inverse=True)[1]
    counts = np.bincount(beats)
    best, least = np.ones_like(counts), np.full(len(counts), np.inf)
    for division, rarity in zip(_DIVISIONS, _RARITY, strict=True):
        errors = np.bincount(beats, (starts - _snap(starts, division)) ** 2)
        cost = np.sqrt(errors / counts) + weight * rarity
        best, least = np.where(cost < least, division, best), np.minimum(cost, least)
    return _snap(starts, best[beats])


def _looseness(times: Quarters, divisions: tuple[int, ...]) -> float:
    """Return how far the typical time lies from the nearest of these grids."""
    distances = [np.abs(times - _snap(times, division)) for division in divisions]
    return float(np.median(np.min(distances, axis=0)))


def _articulation(onsets: Quarters, lengths: Quarters, attacks: Quarters) -> tuple[float, float]:
    """Return the share of its value for which the typical note is held, and how that varies."""
    following = np.searchsorted(attacks, onsets + 0.9 * lengths + 1e-6)
    known = following < len(attacks)
    shares = lengths[known] / (attacks[following[known]] - onsets[known])
    legato = shares[shares > 0.7]  # anything shorter may as well be followed by a rest
    if not len(legato):
        return 1.0, 0.0
    gate = float(np.median(legato))
    return gate, float(np.median(np.abs(legato - gate)))


def _quantise_ends(
    onsets: Quarters, values: Quarters, attacks: Quarters, weights: Quarters
) -> Quarters:
    """End each note where another starts, after a plain value or on a plain beat."""
    ends = onsets + values
    after = np.searchsorted(attacks, ends).clip(max=len(attacks) - 1)

    def options() -> Iterator[tuple[Quarters, float]]:
        yield attacks[after], 0.0
        yield attacks[(after - 1).clip(min=0)], 0.0
        for division, rarity in zip(_DIVISIONS, _RARITY, strict=True):
            yield onsets + _snap(values, division).clip(min=1 / division), rarity
            yield _snap(ends, division), rarity

    best, least = ends, np.full(len(ends), np.inf)
    for option, rarity in options():
        cost = np.where(option > onsets, np.abs(option - ends) + weights * rarity, np.inf)
        best, least = np.where(cost < least, option, best), np.minimum(cost, least)
    return best

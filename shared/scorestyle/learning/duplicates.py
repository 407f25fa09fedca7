"""Finding one piece in two scores, from their fingerprints."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Arrays
from scorestyle.extraction.sketches import SKETCH_SIZE

Sketch = NDArray[np.uint32]

#: Duplicates share this much, and at least this many runs: short tunes share formulas by chance.
_MIN_RESEMBLANCE = 0.3
_MIN_SHARED_RUNS = 20
#: This much is enough however short they are.
_SURE_RESEMBLANCE = 0.8
#: Scores are indexed under this many of their hashes, and compared if they share one in 16.
_INDEXED_HASHES = 64
_HASHES_PER_MATCH = 16
#: Under one hash, a score meets only this many others. A stock figure that thousands of pieces
#: share then costs linear time, and a much-copied piece is still joined by a chain of pairs.
_NEIGHBOURS = 16
_SIEVE_SIZE = 2**20


def resemblance(first: Sketch, second: Sketch) -> float:
    """Estimate the share of runs of notes that two scores have in common, from 0 to 1."""
    # A full sketch says nothing of hashes above its last.
    if limits := [sketch[-1] for sketch in (first, second) if len(sketch) == SKETCH_SIZE]:
        first, second = first[first <= min(limits)], second[second <= min(limits)]
    shared = len(np.intersect1d(first, second, assume_unique=True))
    return shared / max(len(first), len(second), 1)


def duplicates_of(fingerprint: Arrays, others: Sequence[Arrays]) -> list[int]:
    """Return the positions of the others that are the same piece."""
    sketch, sketches = fingerprint["sketch"], [other["sketch"] for other in others]
    hashes = np.concatenate([sketch[:0], *sketches])
    owner = np.arange(len(sketches)).repeat(np.fromiter(map(len, sketches), np.intp))
    sharing = np.bincount(owner[_may_be_among(hashes, sketch)]).nonzero()[0]
    return [at for at in sharing.tolist() if _same_piece(sketch, sketches[at])]


def find_duplicates(
    fingerprints: Sequence[Arrays], involving: Sequence[int] | None = None
) -> list[tuple[int, int]]:
    """Return sorted pairs of positions, the smaller first, of scores that are the same piece.

    Only scores that share hashes are compared. Beyond 17 copies of a piece, the pairs connect
    all of them without listing every pair. With ``involving``, only the pairs that hold one of
    these positions are sought.
    """
    sketches = [fingerprint["sketch"] for fingerprint in fingerprints]
    return [
        (first, second)
        for first, second in _candidates(sketches, involving)
        if _same_piece(sketches[first], sketches[second])
    ]


def join_works(works: Sequence[str], pairs: Iterable[tuple[int, int]]) -> NDArray[np.int64]:
    """Give scores one id if they have the same work name, or are duplicates, at any remove."""
    first_of_work: dict[str, int] = {}
    parent = [first_of_work.setdefault(work, at) if work else at for at, work in enumerate(works)]

    def root(at: int) -> int:
        while parent[at] != at:
            parent[at] = at = parent[parent[at]]
        return at

    for pair in pairs:
        earlier, later = sorted(map(root, pair))
        parent[later] = earlier
    return np.array([root(at) for at in range(len(works))], np.int64)


def least_resemblance(size: int | np.ndarray) -> np.ndarray:
    """Return the resemblance that makes two scores one piece, by the size of the larger sketch."""
    return np.clip(_MIN_SHARED_RUNS / size, _MIN_RESEMBLANCE, _SURE_RESEMBLANCE)


def _same_piece(first: Sketch, second: Sketch) -> bool:
    return bool(resemblance(first, second) >= least_resemblance(max(len(first), len(second), 1)))


def _may_be_among(hashes: Sketch, sought: Sketch) -> NDArray[np.bool_]:
    """Mark the hashes that are sought, and a few others: only the low bits are compared."""
    sieve = np.zeros(_SIEVE_SIZE, bool)
    sieve[sought % _SIEVE_SIZE] = True
    return sieve[hashes % _SIEVE_SIZE]


def _candidates(
    sketches: Sequence[Sketch], involving: Sequence[int] | None
) -> Iterable[tuple[int, int]]:
    if not sketches:
        return []
    is_sought = np.zeros(len(sketches), bool)
    is_sought[slice(None) if involving is None else list(involving)] = True
    indexed = [sketch[:_INDEXED_HASHES] for sketch in sketches]
    sizes = np.array([len(sketch) for sketch in indexed])
    hashes, owner = np.concatenate(indexed), np.arange(len(sketches)).repeat(sizes)
    kept = _may_be_among(hashes, hashes[is_sought[owner]]).nonzero()[0]
    order = kept[hashes[kept].argsort(kind="stable")]
    hashes, owner = hashes[order], owner[order]

    meetings = []
    at = np.arange(len(hashes))
    for distance in range(1, _NEIGHBOURS + 1):
        at = at[at + distance < len(hashes)]
        at = at[hashes[at] == hashes[at + distance]]
        meetings.append(owner[at] * len(sketches) + owner[at + distance])
    pairs, shared = np.unique(np.concatenate(meetings), return_counts=True)
    first, second = np.divmod(pairs, len(sketches))
    likely = shared * _HASHES_PER_MATCH >= np.maximum(sizes[first], sizes[second])
    likely &= is_sought[first] | is_sought[second]
    return zip(first[likely].tolist(), second[likely].tolist(), strict=True)

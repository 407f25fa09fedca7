"""Choosing and scaling the SVM's columns, and laying scores out as a design matrix."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from scorestyle.errors import LearningError
from scorestyle.extraction.patterns.catalogue import Keys, block_of, keys_of
from scorestyle.extraction.patterns.style import STYLE
from scorestyle.extraction.profile import Profile
from scorestyle.learning.dataset import Rows
from scorestyle.learning.linear.columns import Columns, Singles
from scorestyle.learning.linear.svm import LARGEST_BYTE

#: The patterns that most training scores have; rarer ones add size and no accuracy.
MAX_PATTERNS = 40_000
#: The weights of the traits as a block; ``Block.weights`` has those of the patterns.
_TRAITS_WEIGHTS = (11, 11)
#: A column is divided by this power of its variance, which lets rarer patterns count for more.
_WHITENING = 0.25
_LEAST_VARIANCE = 1e-12


def learn_columns(profiles: Sequence[Profile], *, for_periods: bool = False) -> Columns:
    """Return the vocabulary and the scales that suit some scores. No label is used.

    Parameters
    ----------
    profiles
        Each has the group ``style``.
    for_periods
        Weigh the blocks for what many composers share, not for what tells them apart.
    """
    keys = _commonest_patterns(profiles)
    traits = [profile.arrays[STYLE.group]["traits"] for profile in profiles]
    roots = np.ma.masked_invalid(np.sqrt(traits, dtype=float))
    spread = roots.std(axis=0).filled(0)
    # A measure that never varied says nothing.
    spread[spread**2 <= _LEAST_VARIANCE] = np.inf
    ones = np.ones(len(spread) + len(keys), np.float32)
    unscaled = Columns(roots.mean(axis=0).filled(0), spread, keys, ones, 0 * ones)
    return _scaled(unscaled, profiles, for_periods=for_periods)


def design_matrix(columns: Columns, profiles: Sequence[Profile]) -> Singles:
    """Return a centred row of unit length for each score, so that products are cosines."""
    design = np.empty((len(profiles), len(columns)), np.float32)
    for line, row in zip(design, map(columns.row, profiles), strict=True):
        np.multiply(columns.centre, -1 / row.length, out=line)
        line[row.columns] += row.values / row.length
    return design


class PackedDesign:
    """A design matrix in a thirteenth of the memory, from which rows are unpacked quickly.

    A score takes a bit for each column, and a byte for each column that it has. The rounding
    moves a row by about 3% of its length, in no particular direction.
    """

    def __init__(self, columns: Columns, profiles: Sequence[Profile]) -> None:
        self._centre = columns.centre
        self._rows = []
        for row in map(columns.row, profiles):
            present = np.zeros(len(columns), bool)
            present[row.columns] = True
            step = float(abs(row.values).max()) / LARGEST_BYTE or 1
            multiples = np.rint(row.values / step).astype(np.int8)
            self._rows.append((np.packbits(present), multiples, np.float32(step), row.length))

    @property
    def width(self) -> int:
        """The number of columns."""
        return len(self._centre)

    def take(self, rows: Rows) -> Singles:
        """Return these rows of :func:`design_matrix`."""
        design = np.zeros((len(rows), self.width), np.float32)
        for line, at in zip(design, rows.tolist(), strict=True):
            present, multiples, step, length = self._rows[at]
            line[np.unpackbits(present).view(bool).nonzero()] = multiples * step
            line -= self._centre
            line *= 1 / length
        return design


def _commonest_patterns(profiles: Sequence[Profile]) -> Keys:
    found = np.concatenate([keys_of(profile.arrays[STYLE.group]) for profile in profiles])
    keys, scores = np.unique(found, return_counts=True)
    if not len(keys):
        raise LearningError("the labelled scores have no pitched notes to learn from")
    return np.sort(keys[np.argsort(-scores, kind="stable")[:MAX_PATTERNS]])


def _scaled(columns: Columns, profiles: Sequence[Profile], *, for_periods: bool) -> Columns:
    """Whiten the columns in part, and give each block its weight's share of the variance."""
    centre, squares = np.zeros((2, len(columns)))
    for row in map(columns.row, profiles):
        np.add.at(centre, row.columns, row.values / len(profiles))
        np.add.at(squares, row.columns, row.values**2 / len(profiles))
    variances = squares - centre**2
    factors = np.where(variances > _LEAST_VARIANCE, variances, np.inf) ** -_WHITENING
    block = np.concatenate((np.zeros(len(columns.mean), int), 1 + block_of(columns.keys)))
    both = np.array([_TRAITS_WEIGHTS, *(each.weights for each in STYLE.blocks)])
    weights = both[:, int(for_periods)]
    totals = np.bincount(block, variances * factors, len(weights)).clip(_LEAST_VARIANCE)
    scales = np.sqrt(factors * (weights / weights.sum() / totals)[block])
    centre *= scales
    return replace(columns, scales=scales.astype(np.float32), centre=centre.astype(np.float32))

"""The quick array functions and tallies, against the general ones that they stand in for."""

import numpy as np
import pytest
from scipy import stats

from scorestyle.extraction.arrays import ranked, sorted_with_order
from scorestyle.extraction.tally import Tally

each_size = pytest.mark.parametrize("size", [0, 1, 2, 255, 256, 257])


@each_size
@pytest.mark.parametrize("limit", [20, 2**61])
def test_ranks_are_those_of_unique(size, limit):
    values = np.random.default_rng(0).integers(0, limit + 1, size)
    expected = np.unique(values, return_inverse=True)
    np.testing.assert_equal(ranked(values, limit), expected)


@each_size
def test_the_order_is_that_of_a_stable_sort(size):
    keys = np.random.default_rng(0).integers(0, 9, size) << 40
    np.testing.assert_equal(sorted_with_order(keys), (np.sort(keys), keys.argsort(kind="stable")))


@pytest.mark.parametrize("scale", [1, 2**55])
def test_a_tally_has_the_moments_of_its_values(scale):
    values = np.random.default_rng(0).integers(-3, 9, 50) ** 2
    tally = Tally.of(values * scale)
    assert tally.std == pytest.approx(values.std(ddof=1) * scale)
    assert tally.shape() == pytest.approx((stats.skew(values), stats.kurtosis(values)))

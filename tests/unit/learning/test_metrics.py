import numpy as np
import pytest
from scipy.stats import binomtest

from scorestyle.learning.evaluation.metrics import accuracy_interval


@pytest.mark.parametrize("right", [0, 13, 20])
def test_the_interval_is_wilsons_with_copies_counted_once(right):
    correct, groups = np.arange(20) < right, np.arange(20)
    wilson = pytest.approx(tuple(binomtest(right, 20).proportion_ci(method="wilson")), abs=1e-6)
    assert accuracy_interval(correct, groups) == wilson
    assert accuracy_interval(correct.repeat(4), groups.repeat(4)) == wilson

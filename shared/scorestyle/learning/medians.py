"""The usual value of a feature in a class."""

import numpy as np
from numpy.typing import NDArray


def lower_medians(values: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return each column's median as a value that occurs in it; NaN if it has only NaN.

    >>> lower_medians(np.array([[4, np.nan], [1, np.nan], [np.nan, np.nan]])).tolist()
    [1.0, nan]
    """
    defined = np.count_nonzero(~np.isnan(values), axis=0)
    return np.sort(values, axis=0)[(defined - 1) // 2, np.arange(values.shape[1])]

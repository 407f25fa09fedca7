"""Statistics for SQLite, under the names and with the results that they have on Postgres."""

import sqlite3
import statistics
from collections.abc import Callable
from functools import partial
from typing import Any

#: Each function, and how many arguments it takes.
_STATISTICS: dict[str, tuple[Callable[..., float], int]] = {
    "median": (statistics.median, 1),
    "stddev": (statistics.stdev, 1),
    "stddev_samp": (statistics.stdev, 1),
    "stddev_pop": (statistics.pstdev, 1),
    "variance": (statistics.variance, 1),
    "var_samp": (statistics.variance, 1),
    "var_pop": (statistics.pvariance, 1),
    "corr": (statistics.correlation, 2),
}


class _Aggregate:
    """Passes over rows with a NULL, and gives NULL where the statistic is undefined."""

    def __init__(self, statistic: Callable[..., float]) -> None:
        self._statistic = statistic
        self._rows: list[tuple[float, ...]] = []

    def step(self, *row: Any) -> None:
        if None not in row:
            self._rows.append(tuple(map(float, row)))

    def finalize(self) -> float | None:
        columns = list(zip(*self._rows, strict=True))
        # Rounding would otherwise give a constant column some correlation.
        if not columns or (len(columns) > 1 and any(min(c) == max(c) for c in columns)):
            return None
        try:
            return self._statistic(*columns)
        except statistics.StatisticsError:
            return None


def add_aggregates(connection: sqlite3.Connection) -> None:
    """Define ``median``, ``stddev``, ``corr`` and their kin on a connection.

    Examples
    --------
    >>> connection = sqlite3.connect(":memory:")
    >>> add_aggregates(connection)
    >>> query = "SELECT median(column1), stddev(column1) FROM (VALUES (1), (3), (5), (NULL))"
    >>> connection.execute(query).fetchone()
    (3.0, 2.0)
    >>> connection.close()
    """
    for name, (statistic, arguments) in _STATISTICS.items():
        aggregate: Any = partial(_Aggregate, statistic)
        connection.create_aggregate(name, arguments, aggregate)

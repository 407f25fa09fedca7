"""The tables of bars, time signatures and key signatures, from a draft's columns."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from scorestyle.score.tables import BAR_DTYPE, KEY_DTYPE, METER_DTYPE, Table

Columns = list[NDArray[Any]]


def table_of(columns: Columns, dtype: np.dtype[np.void]) -> Table:
    """Return a table with these columns as its fields."""
    table = np.zeros(len(columns[0]), dtype)
    for column, name in zip(columns, dtype.names or (), strict=True):
        table[name] = column
    return table


def bar_table_of(onsets: NDArray[np.int64], numbers: NDArray[np.int64], *, length: int) -> Table:
    """Drop empty bars; music before the first bar is a pickup."""
    rows = ((onsets >= 0) & (onsets < length)).nonzero()[0]
    rows = rows[onsets[rows].argsort(kind="stable")]
    onsets = np.concatenate([[0], onsets[rows], [-1]])
    numbers = np.concatenate([[0 if len(rows) else 1], numbers[rows]])
    is_last = onsets[1:] != onsets[:-1]
    return table_of([onsets[:-1][is_last], numbers[is_last]], BAR_DTYPE)


def _changes(values: dict[int, Any]) -> list[tuple[int, Any]]:
    """Return (onset, value) in order, without restatements."""
    changes: list[tuple[int, Any]] = []
    for onset, value in sorted(values.items()):
        if not changes or changes[-1][1] != value:
            changes.append((onset, value))
    return changes


def meter_table_of(meters: Columns) -> Table:
    """Drop restatements, and signatures that mean nothing."""
    by_onset = {
        onset: (beats, unit)
        for onset, beats, unit in zip(*(column.tolist() for column in meters), strict=True)
        if 0 < beats < 2**31 and 0 < unit < 2**31
    }
    return np.array([(onset, *meter) for onset, meter in _changes(by_onset)], METER_DTYPE)


def key_table_of(keys: Columns, staves: list[int]) -> Table:
    """Drop restatements, and start each of these staves with a key."""
    by_staff = {staff: {0: 0} for staff in staves}
    for onset, staff, fifths in zip(*(column.tolist() for column in keys), strict=True):
        if staff in by_staff and abs(fifths) <= 127:
            by_staff[staff][onset] = fifths
    rows = [
        (onset, staff, fifths)
        for staff, by_onset in by_staff.items()
        for onset, fifths in _changes(by_onset)
    ]
    return np.array(sorted(rows), KEY_DTYPE)

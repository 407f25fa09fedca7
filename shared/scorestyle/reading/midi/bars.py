"""Barlines and rests, which MIDI leaves out."""

import numpy as np

from scorestyle.errors import LimitError
from scorestyle.reading.draft import DURATION, ONSET, STAFF, VOICE, Matrix
from scorestyle.reading.midi.rhythm import TICKS_PER_QUARTER
from scorestyle.score.limits import MAX_NOTES

Meter = tuple[int, int, int]  # onset, numerator, denominator


def find_bars(signatures: list[Meter], length: int) -> tuple[Matrix, list[Meter]]:
    """Return the bars as (onset, number), and the metres. Bars are in 4/4 until told otherwise."""
    by_onset = {meter[0]: meter for meter in signatures if meter[0] < length and _bar_length(meter)}
    meters = sorted(by_onset.values())
    spans = meters if 0 in by_onset else [(0, 4, 4), *meters]
    stops = [meter[0] for meter in spans[1:]] + [length]
    runs = [
        range(each[0], stop, _bar_length(each)) for each, stop in zip(spans, stops, strict=True)
    ]
    _check_count(sum(map(len, runs)), "bars")
    onsets = np.concatenate([np.arange(run.start, run.stop, run.step) for run in runs])
    # Notation programs write an upbeat as one bar of a shorter metre.
    upbeat = len(spans) > 1 and spans[1][0] < _bar_length(spans[1])
    if upbeat:
        meters = [(0, *spans[1][1:]), *spans[2:]]
    return np.column_stack([onsets, np.arange(len(onsets)) + (not upbeat)]), meters


def find_rests(notes: Matrix, barlines: Matrix) -> Matrix:
    """Return a rest for each silence of a staff, divided at barlines. Notes come by onset."""
    notes = notes[np.argsort(notes[:, STAFF], kind="stable")]
    blocks, count = [], 0
    for rows in np.split(notes, np.flatnonzero(np.diff(notes[:, STAFF])) + 1):
        sounding_until = np.maximum.accumulate(np.append(0, rows[:, ONSET] + rows[:, DURATION]))
        edges = np.union1d(sounding_until, barlines[barlines < sounding_until[-1]])
        edges = np.union1d(edges, rows[:, ONSET])
        _check_count(count := count + len(edges) - 2 * len(rows), "rests")
        silent = edges[:-1] >= sounding_until[np.searchsorted(rows[:, ONSET], edges[:-1], "right")]
        onsets, durations = edges[:-1][silent], np.diff(edges)[silent]
        staff = np.full_like(onsets, rows[0, STAFF])
        voice = np.full_like(onsets, rows[:, VOICE].min())
        blocks.append(np.column_stack([onsets, durations, staff, voice]))
    return np.concatenate(blocks)


def _bar_length(meter: Meter) -> int:
    return 4 * TICKS_PER_QUARTER * meter[1] // meter[2] if meter[2] else 0


def _check_count(count: int, things: str) -> None:
    if count > MAX_NOTES:
        raise LimitError(f"the score has more than the limit of {MAX_NOTES:,} {things}")

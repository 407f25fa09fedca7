"""Timing for a bar whose spines do not add up to the same length.

A musician who meets such a bar trusts the layout: what stands in one line sounds together, and
the next bar starts for everyone at once. The written values only say how far apart lines are.
"""

from collections import Counter
from collections.abc import Callable, Mapping
from typing import NamedTuple

#: A line of data: the voice and the ticks of each token.
Line = list[tuple[int, int]]


class UnevenBar(NamedTuple):
    """A bar and what is known around it."""

    lines: list[Line]
    start: int
    length: int  # by the metre; 0 without one
    held: Mapping[int, int]  # the end of each voice's note that sounds into the bar
    next_to_play: set[int]  # the voices that start the next bar


class Alignment(NamedTuple):
    """Each token's onset, when each voice falls silent, and the time of the next barline."""

    onsets: list[int]
    ends: dict[int, int]
    bar_end: int


def align_bar(bar: UnevenBar) -> Alignment:
    """Time a bar by its lines.

    Where voices disagree, the reading that fills the metre wins, and failing that the majority's.
    """
    by_majority = _align(bar, _commonest)
    if bar.length and by_majority.bar_end != bar.start + bar.length:
        for choose in (min, max):
            alignment = _align(bar, choose)
            if alignment.bar_end == bar.start + bar.length:
                return alignment
    return by_majority


def _commonest(times: list[int]) -> int:
    if times.count(times[0]) == len(times):
        return times[0]
    return max((count, time) for time, count in Counter(times).items())[1]


def _align(bar: UnevenBar, choose: Callable[[list[int]], int]) -> Alignment:
    start, ends = bar.start, dict(bar.held)
    onsets: list[int] = []
    latest = start - 1  # the last line that took time
    waiting = 0  # tokens without an onset yet: grace notes share that of the next line
    for line in bar.lines:
        waiting += len(line)
        due, is_timed = [], False
        for voice, ticks in line:
            if ticks:
                is_timed = True
                if (end := ends.get(voice, start)) > latest:
                    due.append(end)
        if not is_timed:
            continue
        if latest < start:
            latest = start
        else:
            latest = choose(due) if due else min(end for end in ends.values() if end > latest)
        onsets += [latest] * waiting
        waiting = 0
        for voice, ticks in line:
            if ticks:
                ends[voice] = latest + ticks
    sounding = {voice: end for voice, end in ends.items() if end > latest}
    due = [end for voice, end in sounding.items() if voice in bar.next_to_play]
    bar_end = choose(due or list(sounding.values())) if latest >= start else start
    return Alignment(onsets + [bar_end] * waiting, ends, bar_end)

"""Which written notes are tied to which. A tie with only one end joins nothing."""

from collections.abc import Callable
from itertools import chain, count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

PITCHES_IN_PART = 128
#: Unisons that are tied at once; older ties that nothing closed are forgotten.
_MAX_OPEN_TIES = 16
_BLOCK = 2**14

_Tie = tuple[int, int, int, int]  # its end, its line, its first note and that note's onset


class Heads(NamedTuple):
    """A column for each trait of the written notes that start or stop a tie, by onset."""

    onsets: NDArray[np.int64]
    ends: NDArray[np.int64]
    pitches: NDArray[np.int64]  # part * PITCHES_IN_PART + MIDI number
    lines: NDArray[np.int64]  # equal within a voice, and near for neighbouring ones
    starts_tie: NDArray[np.int64]  # 0 if not
    stops_tie: NDArray[np.int64]


def find_ties(
    heads: Heads, max_gap: int, attacks: Callable[[], tuple[NDArray[np.int64], NDArray[np.int64]]]
) -> tuple[NDArray[np.int64], NDArray[np.int64]]:
    """Return the first note of a tie, and beside it the later note, for every later note.

    A tie comes from the same part if it can, from a note that ends just then if it can, and then
    from the nearest voice. It crosses a gap only if its pitch is not struck again meanwhile:
    ``attacks`` gives the pitches and onsets of all notes, tied or not.
    """
    struck: list[NDArray[np.int64]] = []

    def bridges(pitch: int, end: int, onset: int) -> bool:
        if onset > end + max_gap:
            return False
        if not struck:
            pitches, onsets = attacks()
            order = np.lexsort((onsets, pitches))
            struck.extend((pitches[order], onsets[order]))
        first, stop = struck[0].searchsorted((pitch, pitch + 1))
        onsets = struck[1][first:stop]
        return bool(onsets[onsets.searchsorted(end)] == onset)

    rows = chain.from_iterable(  # listed a block at a time, to save memory
        zip(count(start), *(column[start : start + _BLOCK].tolist() for column in heads))
        for start in range(0, len(heads.onsets), _BLOCK)
    )
    open_ties: dict[int, list[_Tie]] = {}  # by pitch
    in_any_part: dict[tuple[int, int], list[_Tie]] = {}  # the same lists, by end and MIDI number
    firsts, laters = [], []
    for note, onset, end, pitch, line, starts, stops in rows:
        if note % _BLOCK == _BLOCK - 1:  # forget the ties that have ended
            in_any_part = {key: ties for key, ties in in_any_part.items() if key[0] >= onset}
        waiting, midi = open_ties.setdefault(pitch, []), pitch % PITCHES_IN_PART
        if stops and (candidates := waiting or in_any_part.get((onset, midi))):
            tie = candidates[-1]
            if tie[0] != onset or tie[1] != line:
                tie = _nearest(candidates, onset, line)
            if tie[3] < onset and (onset <= tie[0] or bridges(pitch, tie[0], onset)):
                candidates.remove(tie)
                laters.append(note)
                _, _, note, onset = tie
                firsts.append(note)
        if starts:
            waiting.append((end, line, note, onset))
            del waiting[:-_MAX_OPEN_TIES]
            in_any_part[end, midi] = waiting
    return np.array(firsts, np.int64), np.array(laters, np.int64)


def _nearest(ties: list[_Tie], onset: int, line: int) -> _Tie:
    return min(ties, key=lambda tie: (tie[3] >= onset, abs(tie[0] - onset), abs(tie[1] - line)))

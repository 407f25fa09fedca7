"""Cutting notes into slices, by way of a piano roll."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.arrays import Integers
from scorestyle.extraction.hashing import MULTIPLIER

_CLASS_BITS = (1 << np.arange(12, dtype=np.uint16))[:, None]
#: A scattered number for each pitch.
_POWERS = np.array([pow(MULTIPLIER, pitch, 2**64) for pitch in range(128)], np.uint64)
_PITCHES = np.arange(132, dtype=np.uint8)[:, None]


class Slices(NamedTuple):
    """What sounds between two moments at which any note starts or ends.

    A pitch counts once however many voices hold it. Silences are slices whose ``size``,
    ``classes``, ``bass``, ``top`` and ``pitch_hash`` are all 0.
    """

    onset: Integers
    duration: Integers
    size: Integers  # number of pitches
    classes: Integers  # pitch-class set: bit 0 is C
    bass: Integers
    top: Integers
    #: Stands for the set of pitches: the sum, in 64 bits, of a scattered number for each.
    pitch_hash: NDArray[np.uint64]
    #: A row per semitone upwards from a C, a column per slice, padded to a multiple of 64.
    roll: NDArray[np.bool_]


def cut_slices(midi: Integers, moments: Integers, first: Integers, after: Integers) -> Slices:
    """Return the slices between the moments, given each note's first slice and the one after."""
    count = max(len(moments) - 1, 0)
    order = midi.astype(np.uint8).argsort(kind="stable")
    pitch = midi[order]
    lowest, highest = (int(pitch[0]), int(pitch[-1])) if len(pitch) else (60, 60)
    lowest = min(lowest, 60) // 12 * 12
    octaves = (max(highest, 60) - lowest) // 12 + 1
    width = (count // 64 + 1) * 64

    # Each note's range of the flat roll, less what a unison covers.
    row = (pitch - lowest) * width
    edges = np.zeros(2 * len(pitch) + 2, np.int64)
    start, stop, edges[-1] = edges[1:-1:2], edges[2:-1:2], octaves * 12 * width
    np.maximum.accumulate(after[order] + row, out=stop)
    np.maximum(first[order] + row, edges[:-2:2], out=start)
    silent_then_sounding = np.zeros(len(edges) - 1, bool)
    silent_then_sounding[1::2] = True
    roll = silent_then_sounding.repeat(edges[1:] - edges[:-1]).reshape(-1, width)

    cells = roll.view(np.uint8)
    pitches = _PITCHES[lowest : lowest + octaves * 12]
    size = np.add.reduce(cells, 0, np.uint8)[:count].astype(np.int64)
    top = np.maximum.reduce(cells * pitches)[:count].astype(np.int64)
    # With their bits inverted, the lowest pitch is the greatest.
    bass = ~np.maximum.reduce(cells * ~pitches)[:count] * np.sign(size)
    folded = np.maximum.reduce(cells.reshape(octaves, 12, width))
    classes = np.add.reduce(folded * _CLASS_BITS, 0, np.uint16)[:count].astype(np.int64)

    changes, powers = np.zeros(width, np.uint64), _POWERS[pitch]
    np.add.at(changes, start - row, powers)
    np.subtract.at(changes, stop - row, powers)
    pitch_hash = changes[:count].cumsum()

    onset = moments[:-1]
    return Slices(onset, moments[1:] - onset, size, classes, bass, top, pitch_hash, roll)

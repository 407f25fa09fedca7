"""Chord tokens and bar vectors, after Lebar, Chang and Yu (2008), with the tonic moved to C.

A token is the notes that start together. It is stored as the count of each pitch class, five
bits apiece with C lowest; the study's other two tokens follow from it.
"""

import numpy as np

from scorestyle.extraction.arrays import Integers, distinct, runs, sorted_with_order
from scorestyle.extraction.feature import Arrays, Group
from scorestyle.extraction.pitch_classes import CLASS_OF
from scorestyle.extraction.texture import PITCHES, Texture

_COUNT_BITS = 5
_MAX_COUNT = 2**_COUNT_BITS - 1
_SHIFTS = np.arange(12) * _COUNT_BITS
#: The token of each pitch class alone.
_LONE_NOTES = 1 << _SHIFTS


def extract_tokens(texture: Texture) -> Arrays:
    """Return a score's tokens and bars.

    ``vocabulary[sequence]`` are the tokens in order. Each bar in which a note starts has a
    ``bar_number`` and ``bar_size`` entries of ``bar_pitch`` and ``bar_weight``: its duration per
    pitch, scaled to unit length. A note counts wholly in the bar where it starts.
    """
    tonic = texture.key.tonic
    # The nearer C, so that registers stay comparable.
    pitch = texture.midi + ((5 - tonic) % 12 - 5)
    return _chord_tokens(texture, CLASS_OF[texture.midi - tonic]) | _bar_vectors(texture, pitch)


def class_counts(tokens: Integers) -> Integers:
    """Return a row per token with its number of notes in each pitch class."""
    return tokens[:, None] >> _SHIFTS & _MAX_COUNT


def pack_counts(counts: np.ndarray) -> Integers:
    """Return the token of each row of counts: the inverse of :func:`class_counts`."""
    return np.minimum(counts, _MAX_COUNT) @ _LONE_NOTES


def _chord_tokens(texture: Texture, pitch_class: Integers) -> dict[str, np.ndarray]:
    cells = 12 * len(texture.attacks.size)
    counts = np.bincount(texture.attack * 12 + pitch_class, None, cells)
    tokens = pack_counts(counts.reshape(-1, 12))
    vocabulary = distinct(tokens.copy())
    sequence = vocabulary.searchsorted(tokens).astype(np.min_scalar_type(len(vocabulary)))
    return {"vocabulary": vocabulary, "sequence": sequence}


def _bar_vectors(texture: Texture, pitch: Integers) -> dict[str, np.ndarray]:
    pitch = np.minimum(np.maximum(pitch, 0), PITCHES - 1)
    cell, order = sorted_with_order(texture.bar * PITCHES + pitch)
    first = runs(cell)[0]
    time = np.add.reduceat(texture.duration[order].astype(float), first)
    note = order[first]
    bar = texture.bar[note]
    bar_first, bar_size = runs(bar)
    length = np.sqrt(np.add.reduceat(time * time, bar_first))
    return {
        "bar_number": texture.score.bars["number"][bar[bar_first]],
        "bar_size": bar_size.astype(np.uint8),
        "bar_pitch": pitch[note].astype(np.uint8),
        "bar_weight": (time / length.repeat(bar_size)).astype(np.float16),
    }


GROUP = Group("tokens", extract_tokens, version=1, abridged=True)

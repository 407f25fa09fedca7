"""Counting a list of blocks and measuring a list of traits, to give one group of arrays.

A pattern's key is its block's position in the catalogue, then the code of its run. Nothing is
hashed, so every key can be put into words. A score has these arrays:

- ``gaps``: the differences between its keys in rising order, which compress twice as well;
- ``counts``: how often each pattern occurs;
- ``traits``: the values of the traits, NaN where undefined.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.feature import Arrays
from scorestyle.extraction.patterns.blocks import CODE_BITS, Block, count_patterns
from scorestyle.extraction.patterns.streams import Streams
from scorestyle.extraction.patterns.trait_definitions import Trait
from scorestyle.extraction.texture import Texture

Keys = NDArray[np.uint32]


@dataclass(frozen=True, eq=False)
class Catalogue:
    """The contents of one group of arrays."""

    group: str
    streams: Callable[[Texture], Streams]
    blocks: tuple[Block, ...]
    traits: tuple[Trait, ...]

    def count(self, texture: Texture) -> dict[str, np.ndarray]:
        """Return a score's patterns and traits; without notes it has none."""
        streams = texture.view(self.streams) if len(texture) else None
        traits = np.array(texture.view(self.measure), np.float32)
        return count_patterns(self.blocks, streams) | {"traits": traits}

    def measure(self, texture: Texture) -> list[float]:
        """Return the values of the traits."""
        if not len(texture):
            return [np.nan] * len(self.traits)
        streams = texture.view(self.streams)
        return [trait.formula(streams) for trait in self.traits]

    def words(self, key: int, arrays: Arrays) -> str:
        """Describe a pattern, in the note values of the score that has these arrays."""
        block, code = divmod(key, 1 << CODE_BITS)
        return self.blocks[block].words(code, doublings_of(arrays))


def doublings_of(arrays: Arrays) -> int:
    """Return how many times a score's edition doubles the note values that were counted."""
    return arrays["doublings"].item() if "doublings" in arrays else 0


def keys_of(arrays: Arrays) -> Keys:
    """Return the keys of a score's patterns, in rising order."""
    return arrays["gaps"].cumsum(dtype=np.uint32)


def block_of(keys: Keys) -> NDArray[np.intp]:
    """Return the position of each key's block in its catalogue."""
    return (keys >> CODE_BITS).astype(np.intp)

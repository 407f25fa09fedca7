"""Blocks of patterns: each counts the runs of a few events, described in a few facets."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorestyle.extraction.arrays import Integers, differences, runs
from scorestyle.extraction.patterns.events import Stream
from scorestyle.extraction.patterns.facets import ENTRY, Facet
from scorestyle.extraction.patterns.streams import Streams

#: A pattern's key is its block's position among the blocks, then this many bits for its run.
CODE_BITS = 26
_FIRST_KEYS = [np.array(at << CODE_BITS, np.uint32) for at in range(1 << 32 - CODE_BITS)]


@dataclass(frozen=True)
class Block:
    """All the patterns of one kind."""

    name: str
    phrase: str  # in musical words
    stream: str  # an attribute of ``Streams``
    facets: tuple[Facet, ...]
    length: int  # events in a run
    #: Its say beside other blocks: in telling composers apart, and in telling periods apart.
    weights: tuple[float, float] = (1, 1)
    #: Its patterns can be seen on the page and presume no key, so a reason may quote them.
    quoted: bool = False
    #: Leave out the runs that would reach back past an entry; else the entry repeats to fill them.
    whole_runs: bool = False

    @cached_property
    def alphabet(self) -> int:
        """How many different events there can be."""
        return math.prod(facet.size for facet in self.facets)

    @cached_property
    def _bases(self) -> tuple[np.ndarray, list[tuple[str, np.ndarray]]]:
        """The alphabet and the later facets' sizes, as arrays: numpy takes ints more slowly."""
        later = [(facet.name, np.array(facet.size)) for facet in self.facets[1:]]
        return np.array(self.alphabet), later

    def codes(self, stream: Stream) -> Integers:
        """Return the code of the run that ends at each event; negative for one that is left out."""
        alphabet, later_facets = self._bases
        events = stream.facet(self.facets[0].name)
        for name, size in later_facets:
            events = events * size
            events += stream.facet(name)
        codes = events
        for _ in range(self.length - 1):
            codes = codes[stream.previous]
            codes *= alphabet
            codes += events
            if self.whole_runs:
                codes[stream.entry] = -1
        return codes

    def words(self, code: int, doublings: int = 0) -> str:
        """Describe a run, for an edition whose note values are doubled this many times."""
        events = []
        for _ in range(self.length):
            event = []
            for facet in reversed(self.facets):
                code, value = divmod(code, facet.size)
                event.append(facet.words(value, doublings) if facet.timed else facet.words(value))
            events.append(event[::-1])
        return ", then ".join(
            ENTRY if event[0] == ENTRY else " ".join(filter(None, event)) for event in events[::-1]
        )


def count_patterns(blocks: Sequence[Block], streams: Streams | None) -> dict[str, np.ndarray]:
    """Return the ``gaps`` between the keys that occur, in rising order, and their ``counts``.

    A score without notes has no streams, and no patterns.
    """
    found = [np.zeros(0, np.uint32)]
    for block, first_key in zip(blocks if streams else (), _FIRST_KEYS, strict=False):
        codes = block.codes(getattr(streams, block.stream))
        keys = (codes[codes >= 0] if block.whole_runs else codes).astype(np.uint32)
        keys += first_key
        keys.sort()
        found.append(keys)
    keys = np.concatenate(found)
    first, counts = runs(keys)
    return {
        "gaps": differences(keys.take(first)),
        "counts": counts.astype(np.min_scalar_type(counts.max(initial=0))),
    }

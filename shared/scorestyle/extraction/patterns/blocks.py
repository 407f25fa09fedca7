"""Blocks of patterns: each counts the runs of a few events, described in a few facets."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from scorestyle.extraction.patterns.facets import ENTRY, Facet
from scorestyle.extraction.patterns.stream import Stream
from scorestyle.extraction.texture import Integers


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

    def codes(self, stream: Stream) -> Integers:
        """Return the code of the run that ends at each event; -1 for one that is left out."""
        events = np.asarray(stream.facet(self.facets[0].name), np.int64)
        for facet in self.facets[1:]:
            events = events * facet.size + stream.facet(facet.name)
        codes = events
        for _ in range(self.length - 1):
            codes = codes[stream.previous] * self.alphabet + events
            if self.whole_runs:
                codes[stream.entry] = -1
        return np.maximum(codes, -1) if self.whole_runs else codes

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

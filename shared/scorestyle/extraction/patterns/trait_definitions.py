"""How a trait is declared."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.patterns.stream import Stream
from scorestyle.extraction.patterns.streams import Streams
from scorestyle.extraction.tally import ratio
from scorestyle.extraction.texture import Flags

Formula = Callable[[Streams], float]
#: Gives a stream, and marks the events that have a trait.
Finder = Callable[[Streams], tuple[Stream, Flags]]


class Trait(NamedTuple):
    """A measure. One that is a share of events can say which they are, and so be a reason."""

    name: str
    phrase: str
    description: str
    formula: Formula  # gives NaN where the trait is undefined
    find: Finder | None = None
    #: How many events before a marked one belong to the occurrence.
    lead_in: int = 0
    #: The next event of the stream, which is struck with it, belongs to the occurrence too.
    paired: bool = False


#: In the order of their definitions, which stored arrays depend on.
DEFINED: list[Trait] = []


def declare_measure(name: str, phrase: str, description: str) -> Callable[[Formula], None]:
    """Declare a measure of the whole score."""
    return lambda formula: DEFINED.append(Trait(name, phrase, description, formula))


def declare_share(
    name: str, phrase: str, events: str, lead_in: int = 0, *, paired: bool = False
) -> Callable[[Finder], None]:
    """Declare the share of some events."""

    def define(find: Finder) -> None:
        def share(streams: Streams) -> float:
            return share_marked(find(streams)[1])

        DEFINED.append(Trait(name, phrase, f"Share of {events}.", share, find, lead_in, paired))

    return define


def share_marked(flags: Flags) -> float:
    """Return the share of true flags; NaN for none."""
    return ratio(int(np.count_nonzero(flags)), flags.size)

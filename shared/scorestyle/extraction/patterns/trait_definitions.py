"""How a trait is declared."""

from collections.abc import Callable
from typing import Any, NamedTuple

from scorestyle.extraction.arrays import Flags
from scorestyle.extraction.patterns.events import Stream
from scorestyle.extraction.tally import share_of

#: Takes the ``Streams`` of its catalogue.
Formula = Callable[[Any], float]
#: Gives a stream, and marks the events that have a trait.
Finder = Callable[[Any], tuple[Stream, Flags]]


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


class TraitList(list[Trait]):
    """Traits in the order of their definitions, which stored arrays depend on."""

    def measure(self, name: str, phrase: str, description: str) -> Callable[[Formula], None]:
        """Return a decorator that adds a measure of the whole score."""
        return lambda formula: self.append(Trait(name, phrase, description, formula))

    def share(
        self, name: str, phrase: str, events: str, lead_in: int = 0, *, paired: bool = False
    ) -> Callable[[Finder], None]:
        """Return a decorator that adds the share of the events that a function marks."""

        def define(find: Finder) -> None:
            def formula(streams: Any) -> float:
                return share_of(find(streams)[1])

            self.append(Trait(name, phrase, f"Share of {events}.", formula, find, lead_in, paired))

        return define

"""Finding a melody, in any transposition, across the library."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from scorestyle.extraction.motifs import Motif
from scorestyle.store.conditions import require_selection
from scorestyle.store.database import Database
from scorestyle.store.melodies import melodies_holding
from scorestyle.store.profiles import count_lacking, unpack_arrays
from scorestyle.store.selection import Selection


@dataclass(frozen=True)
class MotifMatch:
    """One occurrence of a motif."""

    score_id: int
    """The stored score that it is in."""
    path: str
    """That score's path."""
    name: str
    """That score's work, movement and title, or else its file's name."""
    composer: str | None
    """That score's composer."""
    bar: int
    """The printed number of the bar in which it starts."""
    staff: int
    """From 1, top to bottom."""
    notes: list[int]
    """Its notes, as rows of the score's note table, for an excerpt."""


class MatchedScore(NamedTuple):
    """The fields of :class:`MotifMatch` that tell the score."""

    score_id: int
    path: str
    name: str
    composer: str | None


#: The other fields: ``bar``, ``staff`` and ``notes``.
Place = tuple[int, int, list[int]]


def count_unsearched(database: Database) -> int:
    """Return how many scores cannot be searched yet, as for a while after an upgrade."""
    with database.read() as connection:
        return count_lacking(connection, ["melody_codes"])


def find_motif(
    database: Database, motif: Motif, selection: Selection, *, offset: int = 0
) -> Iterator[MotifMatch]:
    """Yield matches by score, then in time. The search goes only as far as it is read.

    Parameters
    ----------
    offset
        How many matches to pass over.
    """
    for score, places in find_by_score(database, motif, selection, offset=offset):
        for place in places:
            yield MotifMatch(*score, *place)


def find_by_score(
    database: Database, motif: Motif, selection: Selection, *, offset: int = 0
) -> Iterator[tuple[MatchedScore, list[Place]]]:
    """Yield the matches of :func:`find_motif` a score at a time, which is quicker for many."""
    steps = np.arange(len(motif))
    with (
        database.snapshot() as connection,
        closing(melodies_holding(connection, motif, selection)) as candidates,
    ):
        require_selection(connection, selection)
        for *score, codes, places in candidates:
            starts = np.array([*motif.starts(unpack_arrays("melody_codes", codes))])
            if offset < len(starts):
                bars, staves, notes = unpack_arrays("melody_places", places)["changes"].cumsum(1)
                at = starts[notes[starts].argsort(kind="stable")[offset:]]
                columns = (
                    bars[at].tolist(),
                    staves[at].tolist(),
                    notes[at[:, None] + steps].tolist(),
                )
                yield MatchedScore(*score), list(zip(*columns, strict=True))
            offset = max(offset - len(starts), 0)

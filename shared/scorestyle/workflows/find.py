"""Finding a melody, in any transposition, across the library."""

from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

from sqlalchemy import func, select

from scorestyle.extraction.motifs import Motif
from scorestyle.store.conditions import require_selection
from scorestyle.store.database import Database
from scorestyle.store.melodies import melodies_holding
from scorestyle.store.profiles import has_current, load_profiles
from scorestyle.store.schema.scores import entries
from scorestyle.store.selection import Selection

_SCORES_AT_ONCE = 50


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


def count_unsearched(database: Database) -> int:
    """Return how many scores cannot be searched yet, as for a while after an upgrade."""
    query = select(func.count()).select_from(entries).where(~has_current(["melody_codes"]))
    with database.read() as connection:
        return connection.execute(query).scalar_one()


def find_motif(
    database: Database, motif: Motif, selection: Selection, *, offset: int = 0
) -> Iterator[MotifMatch]:
    """Yield matches by score, then in time. The search goes only as far as it is read.

    Parameters
    ----------
    offset
        How many matches to pass over.
    """
    with (
        database.snapshot() as connection,
        closing(melodies_holding(connection, motif, selection)) as candidates,
    ):
        require_selection(connection, selection)
        found = ((row, starts) for row, codes in candidates if (starts := [*motif.starts(codes)]))
        while some := list(islice(found, _SCORES_AT_ONCE)):
            if offset >= (count := sum(len(starts) for _, starts in some)):
                offset -= count
                continue
            profiles = load_profiles(connection, [row.sha256 for row, _ in some], ["melody_places"])
            matches = []
            for (row, starts), profile in zip(some, profiles, strict=True):
                bars, staves, notes = profile.arrays["melody_places"]["changes"].cumsum(axis=1)
                for at in sorted(starts, key=notes.__getitem__):
                    place = int(bars[at]), int(staves[at]), notes[at : at + len(motif)].tolist()
                    matches.append(MotifMatch(row.id, row.path, row.name, row.composer, *place))
            yield from matches[offset:]
            offset = 0

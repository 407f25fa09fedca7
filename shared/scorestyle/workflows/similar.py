"""Finding the stored scores that are nearest in style."""

from dataclasses import dataclass
from functools import cached_property
from operator import itemgetter
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from scorestyle.errors import ScoreError
from scorestyle.extraction import FEATURES
from scorestyle.extraction.profile import Profile
from scorestyle.learning.duplicates import duplicates_of
from scorestyle.learning.style_space import StyleSpace
from scorestyle.store.database import Database
from scorestyle.store.profiles import is_current, load_profiles, unpack_named
from scorestyle.store.schema.scores import entries, profile_sketches, profiles
from scorestyle.store.scores import StoredScore, get_scores, scores_revision

#: How many of the nearest scores are checked for being the same piece.
_DUPLICATE_CANDIDATES = 200


@dataclass(frozen=True)
class Neighbour:
    """A stored score, and how far its style lies from the one asked about."""

    score: StoredScore
    distance: float
    duplicate: bool


class Snapshot:
    """The named features of all stored scores at one moment."""

    def __init__(self, connection: Connection) -> None:
        query = (
            select(entries.c.id, entries.c.corpus, profile_sketches.c.named)
            .join_from(entries, profiles)
            .join_from(profiles, profile_sketches)
            .where(is_current)
        )
        rows = sorted(connection.execute(query), key=itemgetter(0))
        self.score_ids = [row.id for row in rows]
        self.corpora = [row.corpus for row in rows]
        self.named = unpack_named(b"".join(row.named for row in rows)).reshape(-1, len(FEATURES))

    @cached_property
    def space(self) -> StyleSpace:
        """The space of these scores; there must be at least one."""
        return StyleSpace(self.named)

    @cached_property
    def map(self) -> NDArray[np.float64]:
        """A point in the plane for each of ``score_ids``."""
        return self.space.map() if self.score_ids else np.empty((0, 2))


class StyleIndex:
    """Holds a snapshot in memory, and takes another when the stored scores change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: tuple[object, Snapshot] | None = None
        self._lock = Lock()

    def snapshot(self) -> Snapshot:
        """Return the present state of the store."""
        with self._lock, self._database.read() as connection:
            revision = scores_revision(connection)
            if self._held is None or self._held[0] != revision:
                self._held = revision, Snapshot(connection)
            return self._held[1]

    def similar(
        self, profile: Profile, *, count: int = 10, corpus: str | None = None
    ) -> list[Neighbour]:
        """Return the nearest scores: duplicates of this one first, then by distance."""
        if not profile.note_count:
            raise ScoreError("the score has no pitched notes")
        snapshot = self.snapshot()
        if not snapshot.score_ids:
            return []
        wanted = max(count, _DUPLICATE_CANDIDATES)
        nearest = snapshot.space.nearest(profile.named, len(snapshot.corpora) if corpus else wanted)
        nearest = [pair for pair in nearest if corpus in (None, snapshot.corpora[pair[0]])]
        distances = {snapshot.score_ids[row]: distance for row, distance in nearest[:wanted]}
        with self._database.read() as connection:
            scores = get_scores(connection, list(distances))
            others = load_profiles(connection, [score.sha256 for score in scores], ["fingerprint"])
        same = set(duplicates_of(profile.fingerprint, [other.fingerprint for other in others]))
        found = [Neighbour(score, distances[score.id], i in same) for i, score in enumerate(scores)]
        return sorted(found, key=lambda neighbour: not neighbour.duplicate)[:count]

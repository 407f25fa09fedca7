"""Finding the stored scores that are nearest in style."""

from dataclasses import dataclass
from functools import cached_property
from threading import Lock

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection, select

from scorestyle.errors import ScoreError
from scorestyle.extraction import extract_profile
from scorestyle.extraction.registry import THESIS_FAMILIES
from scorestyle.learning.duplicates import duplicates_of
from scorestyle.learning.style_space import StyleSpace
from scorestyle.score.tables import Score
from scorestyle.store.conditions import require_selection, selection_conditions
from scorestyle.store.database import Database
from scorestyle.store.profiles import load_family, load_group
from scorestyle.store.schema.scores import entries
from scorestyle.store.scores import StoredScore, get_scores, scores_revision
from scorestyle.store.selection import Selection
from scorestyle.workflows.unusual import UnusualValue, unusual_values

#: How many of the nearest scores are checked for being the same piece.
_DUPLICATE_CANDIDATES = 200


@dataclass(frozen=True)
class Neighbour:
    """A stored score, and how far its style lies from the one asked about."""

    score: StoredScore
    distance: float
    duplicate: bool


class StoredStyles:
    """The named features of all stored scores at one moment."""

    def __init__(self, connection: Connection) -> None:
        #: Ascending, and the rows of ``named`` in the same order.
        self.score_ids, self.named = load_family(connection, THESIS_FAMILIES, Selection())

    @cached_property
    def space(self) -> StyleSpace:
        """The space of these scores; there must be at least one."""
        return StyleSpace(self.named)

    @cached_property
    def map(self) -> NDArray[np.float64]:
        """A point in the plane for each of ``score_ids``."""
        return self.space.map() if len(self.score_ids) else np.empty((0, 2))


class StyleIndex:
    """Holds the stored styles in memory, and loads them again when the scores change."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._held: tuple[object, StoredStyles] | None = None
        self._lock = Lock()

    def current(self) -> StoredStyles:
        """Return the present state of the store."""
        with self._lock, self._database.read() as connection:
            revision = scores_revision(connection)
            if self._held is None or self._held[0] != revision:
                self._held = revision, StoredStyles(connection)
            return self._held[1]

    def similar(self, score: Score, selection: Selection, *, count: int = 10) -> list[Neighbour]:
        """Return the nearest selected scores: duplicates of this one first, then by distance."""
        profile = extract_profile(score, [*THESIS_FAMILIES, "fingerprint"])
        if not profile.note_count:
            raise ScoreError("the score has no pitched notes")
        styles = self.current()
        with self._database.snapshot() as connection:
            require_selection(connection, selection)
            if not len(styles.score_ids):
                return []
            distances = styles.space.distances(profile.named)
            rows = distances.argsort(kind="stable")
            if selection:
                rows = rows[_are_selected(connection, styles.score_ids[rows], selection)]
            rows = rows[: max(count, _DUPLICATE_CANDIDATES)]
            ids = styles.score_ids[rows].tolist()
            scores = get_scores(connection, ids)
            sketches = dict(load_group(connection, "fingerprint", Selection(ids=tuple(ids))))
        sketched, others = list(sketches), list(sketches.values())
        same = {sketched[at] for at in duplicates_of(profile.fingerprint, others)}
        distance_of = dict(zip(ids, distances[rows].tolist(), strict=True))
        found = [Neighbour(near, distance_of[near.id], near.sha256 in same) for near in scores]
        return sorted(found, key=lambda neighbour: not neighbour.duplicate)[:count]

    def unusual(self, stored: StoredScore) -> dict[str, list[UnusualValue]]:
        """Return what sets a score apart from its ``library`` and from its ``composer``."""
        styles = self.current()
        is_itself = styles.score_ids == stored.id
        if not is_itself.any():
            return {"library": [], "composer": []}
        is_composer_s = np.zeros_like(is_itself)
        if stored.composer:
            by_composer = Selection(where=(("composer", stored.composer),))
            with self._database.read() as connection:
                is_composer_s = _are_selected(connection, styles.score_ids, by_composer)
        values = styles.named[is_itself][0]
        groups = {"library": ~is_itself, "composer": is_composer_s & ~is_itself}
        return {name: unusual_values(values, styles.named[rows]) for name, rows in groups.items()}


def _are_selected(
    connection: Connection, ids: NDArray[np.int64], selection: Selection
) -> NDArray[np.bool_]:
    query = select(entries.c.id).where(*selection_conditions(connection, selection))
    return np.isin(ids, connection.scalars(query).all())

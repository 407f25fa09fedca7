"""What a prediction needs of the stored models, in plain SQL that both databases take.

Every request asks which models are published, and a command that only classifies would spend half
its time importing SQLAlchemy. So these few statements do without it where they can.
"""

import json
import sqlite3
from collections.abc import Sequence
from contextlib import closing, suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from scorestyle.errors import NotFoundError
from scorestyle.settings import Settings
from scorestyle.store.migration import SCHEMA_REVISION

if TYPE_CHECKING:
    from scorestyle.store.database import Database

Rows = Sequence[Sequence[Any]]


class ModelHeader(NamedTuple):
    """Those fields of a ``ModelRecord`` that decide whether and how a model answers."""

    id: int
    target: str
    recipe: str
    automatic: bool
    created_at: str
    reads: dict[str, int]


class ModelReader:
    """Reads a library's models. Given settings, it opens the database only if it has to."""

    def __init__(self, library: "Database | Settings") -> None:
        self._library = library

    @property
    def database(self) -> "Database":
        """The library's database, opened on first use."""
        if isinstance(self._library, Settings):
            from scorestyle.store.database import Database

            self._library = Database(self._library)
        return self._library

    def published(self) -> dict[str, ModelHeader]:
        """Return the published models by target."""
        return {model.target: model for model in self._headers("state = 'published'")}

    def header(self, model_id: int) -> ModelHeader:
        """Return one model, or raise NotFoundError."""
        for model in self._headers(f"id = {model_id:d}"):
            return model
        raise NotFoundError(f"there is no model {model_id}")

    def files(self, model_id: int) -> tuple[bytes, bytes]:
        """Return a model's weights, and its repertoire, which is empty if it has none."""
        query = f"SELECT weights, repertoire FROM model_files WHERE model_id = {model_id:d}"
        for weights, repertoire in self._rows(query):
            return bytes(weights), bytes(repertoire or b"")
        raise NotFoundError(f"there is no model {model_id}")

    def _headers(self, condition: str) -> list[ModelHeader]:
        rows = self._rows(
            "SELECT id, target, recipe, automatic, CAST(created_at AS TEXT), CAST(reads AS TEXT) "
            f"FROM model_records WHERE {condition} ORDER BY target"
        )
        return [ModelHeader._make((*fields, json.loads(reads))) for *fields, reads in rows]

    def _rows(self, query: str) -> Rows:
        if isinstance(self._library, Settings) and not self._library.database_url:
            # Database upgrades an older schema, and words any error.
            with suppress(sqlite3.Error), closing(sqlite3.connect(self._library.sqlite_file)) as db:
                revisions = db.execute("SELECT version_num FROM scorestyle_version").fetchall()
                if revisions == [(SCHEMA_REVISION,)]:
                    return db.execute(query).fetchall()
        return self.database.fetch(query)

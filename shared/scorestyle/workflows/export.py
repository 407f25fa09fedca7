"""The library's features, notes and files, as rows and bytes for other programs."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from sqlalchemy import Connection, select

from scorestyle.errors import ScoreError
from scorestyle.extraction import registry
from scorestyle.reading import read_score
from scorestyle.score.note_list import NOTE_COLUMNS, note_rows
from scorestyle.store.conditions import label_names, require_selection, selection_conditions
from scorestyle.store.contents import load_contents
from scorestyle.store.database import Database, chunks, prefer_indexes
from scorestyle.store.profiles import count_lacking, load_values
from scorestyle.store.readings import describe_contents
from scorestyle.store.schema.scores import entries
from scorestyle.store.scores import StoredScore, get_scores
from scorestyle.store.selection import Selection

#: Scores whose features, or whose files, are held in memory at once.
_ROWS_AT_ONCE, _FILES_AT_ONCE = 2000, 20
_SCORE_COLUMNS = [f.name for f in fields(StoredScore) if f.name not in ("labels", "year", "name")]
_NOTE_TYPES = {"onset": float, "duration": float, "pitch": str}


@dataclass(frozen=True)
class ExportTable:
    """A table that is produced a block of rows at a time."""

    #: Each column's name, and whether it holds ``int``, ``float`` or ``str``.
    columns: dict[str, type]
    #: Each block is a list of columns. None and NaN stand for missing values.
    blocks: Iterator[list[Sequence[Any]]]
    scores: int
    #: How many of them lack a family, whose cells are then empty.
    incomplete: int = 0


@contextmanager
def feature_table(
    database: Database, selection: Selection, families: Sequence[str] = registry.THESIS_FAMILIES
) -> Iterator[ExportTable]:
    """Give a row per selected score, by id: its labels, then the features of these families.

    A label that is named like another column gets the prefix ``label_``.
    """
    features = [feature.name for feature in registry.features_of(families)]
    with database.snapshot() as connection:
        ids = _selected_ids(connection, selection)
        chosen = selection_conditions(connection, selection)
        labels = label_names(connection, *chosen)
        label_columns = _distinct_names(labels, taken={*_SCORE_COLUMNS, *features})
        columns: dict[str, type] = {
            **{name: int if name in ("id", "note_count") else str for name in _SCORE_COLUMNS},
            **dict.fromkeys(label_columns, str),
            **dict.fromkeys(features, float),
        }
        blocks = (
            _feature_block(connection, chunk, labels, families)
            for chunk in chunks(ids, _ROWS_AT_ONCE)
        )
        incomplete = count_lacking(connection, families, *chosen)
        prefer_indexes(connection)
        yield ExportTable(columns, blocks, len(ids), incomplete)


@contextmanager
def note_table(
    database: Database, selection: Selection, on_failure: Callable[[str], None]
) -> Iterator[ExportTable]:
    """Give a row per sounding note: ``score_id``, then the columns of ``scorestyle notes``.

    ``on_failure`` hears of each stored file that can no longer be read.
    """

    def blocks(files: Iterator[tuple[StoredScore, str, bytes]]) -> Iterator[list[Sequence[Any]]]:
        for score, name, data in files:
            try:
                rows = note_rows(read_score(data, name))
            except ScoreError as error:
                on_failure(f"{score.path} (score {score.id}): {error}")
                continue
            if rows:
                yield [[score.id] * len(rows), *zip(*rows, strict=True)]

    with database.snapshot() as connection:
        ids = _selected_ids(connection, selection)
        columns = {name: _NOTE_TYPES.get(name, int) for name in ("score_id", *NOTE_COLUMNS)}
        yield ExportTable(columns, blocks(_files(connection, ids)), len(ids))


@contextmanager
def score_files(
    database: Database, selection: Selection
) -> Iterator[Iterator[tuple[StoredScore, bytes]]]:
    """Give each selected score, by id, with its file as it came."""
    with database.snapshot() as connection:
        files = _files(connection, _selected_ids(connection, selection))
        yield ((score, data) for score, _, data in files)


def _selected_ids(connection: Connection, selection: Selection) -> Sequence[int]:
    require_selection(connection, selection)
    query = select(entries.c.id).where(*selection_conditions(connection, selection))
    return connection.scalars(query.order_by(entries.c.id)).all()


def _distinct_names(labels: Sequence[str], taken: set[str]) -> list[str]:
    used = taken | set(labels)
    names = []
    for name in labels:
        if name in taken:
            while name in used:
                name = f"label_{name}"
            used.add(name)
        names.append(name)
    return names


def _feature_block(
    connection: Connection, ids: Sequence[int], labels: Sequence[str], families: Sequence[str]
) -> list[Sequence[Any]]:
    scores = get_scores(connection, ids)
    block: list[Any] = [[getattr(score, name) for score in scores] for name in _SCORE_COLUMNS]
    block += [[score.labels.get(name) for score in scores] for name in labels]
    values, _ = load_values(connection, families, [score.sha256 for score in scores])
    return block + list(np.ascontiguousarray(values.T))


def _files(connection: Connection, ids: Sequence[int]) -> Iterator[tuple[StoredScore, str, bytes]]:
    """Yield each score, the name under which it was read, and its bytes."""
    for chunk in chunks(ids, _FILES_AT_ONCE):
        scores = get_scores(connection, chunk)
        hashes = [score.sha256 for score in scores]
        described, data = describe_contents(connection, hashes), load_contents(connection, hashes)
        for score in scores:
            yield score, described[score.sha256].file_name, data[score.sha256]

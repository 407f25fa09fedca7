"""Results as pandas tables. What does not fit in rows is in a table's ``attrs``."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any

from pandas import DataFrame, concat

from scorestyle.store.scores import StoredScore
from scorestyle.workflows.export import ExportTable


def records_frame(records: Iterable[Any], kind: Any) -> DataFrame:
    """Return a row for each dataclass of one kind, with its columns even if there is none."""
    return DataFrame(map(vars, records), columns=[field.name for field in fields(kind)])


def scores_frame(scores: Iterable[StoredScore]) -> DataFrame:
    """Return a row per stored score, with a column for each further label.

    A label that is named like another column gets the prefix ``label_``.
    """
    frame = records_frame(scores, StoredScore).astype({"year": "Int64"})
    labels = DataFrame(frame.pop("labels").tolist()).drop(columns="year", errors="ignore")
    return frame.join(labels.rename(columns=lambda name: "label_" * (name in frame) + name))


def table_frame(table: ExportTable) -> DataFrame:
    """Return all blocks of an export as one table."""
    blocks = [DataFrame(dict(zip(table.columns, block, strict=True))) for block in table.blocks]
    return concat(blocks, ignore_index=True) if blocks else DataFrame(columns=list(table.columns))

"""Writing the library's features, notes or scores to files."""

import io
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Literal

import numpy as np

from scorestyle.errors import UsageError
from scorestyle.extraction.registry import choose_families
from scorestyle.report.score_files import write_score_folder
from scorestyle.report.spreadsheets import write_csv
from scorestyle.store.database import Database
from scorestyle.store.selection import Selection
from scorestyle.workflows.export import ExportTable, feature_table, note_table, score_files
from scorestyle.workflows.saving import replacing

TableFormat = Literal["csv", "parquet"]

#: Small blocks are gathered into row groups of at least this many cells.
_CELLS_PER_GROUP = 1_000_000


def export_features(
    database: Database,
    path: Path,
    selection: Selection,
    families: str | Iterable[str] = (),
    warn: Callable[[str], object] = warnings.warn,
) -> int:
    """Write a row of labels and features per score, and return how many.

    Parameters
    ----------
    database
        The library.
    path
        A ``.csv`` or ``.parquet`` file.
    selection
        Which scores.
    families
        Names, or ``all``; by default the four of the thesis.
    warn
        Hears if some scores lack a family.
    """
    form = _table_format(path)
    chosen = choose_families(families)
    with feature_table(database, selection, chosen) as table, replacing(path) as stream:
        write_table(table, stream, form)
    if table.incomplete:
        warn(
            f"{table.incomplete:,} of the scores have empty cells where a family could not be "
            "extracted; `scorestyle jobs` shows why"
        )
    return table.scores


def export_notes(
    database: Database, path: Path, selection: Selection, on_failure: Callable[[str], None]
) -> int:
    """Write a row per sounding note as ``.csv`` or ``.parquet``; return how many scores.

    ``on_failure`` hears of each stored file that can no longer be read.
    """
    form = _table_format(path)
    with note_table(database, selection, on_failure) as table, replacing(path) as stream:
        write_table(table, stream, form)
    return table.scores


def export_scores(database: Database, folder: Path, selection: Selection) -> int:
    """Write the files as they came, and ``labels.csv``, into a new folder; return how many."""
    with score_files(database, selection) as scores:
        return write_score_folder(scores, folder)


def _table_format(path: Path) -> TableFormat:
    match path.suffix.lower():
        case ".csv":
            return "csv"
        case ".parquet":
            return "parquet"
    raise UsageError(f"{path}: the name must end in .csv or .parquet")


def write_table(table: ExportTable, stream: IO[bytes], form: TableFormat) -> None:
    """Write a table's blocks as they come."""
    if form == "parquet":
        _write_parquet(table, stream)
        return
    text = io.TextIOWrapper(stream, encoding="utf-8", newline="")
    write_csv(text, list(table.columns), _rows(table))
    text.detach()


def _rows(table: ExportTable) -> Iterator[tuple]:
    for block in table.blocks:
        columns = [cells.tolist() if isinstance(cells, np.ndarray) else cells for cells in block]
        yield from zip(*columns, strict=True)


def _write_parquet(table: ExportTable, stream: IO[bytes]) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {int: pa.int64(), float: pa.float64(), str: pa.string()}
    schema = pa.schema([(name, types[kind]) for name, kind in table.columns.items()])
    with ParquetWriter(stream, schema) as writer:
        batches, cells = [], 0
        for block in table.blocks:
            typed = zip(block, schema.types, strict=True)
            arrays = [pa.array(column, kind, from_pandas=True) for column, kind in typed]
            batches.append(pa.record_batch(arrays, schema=schema))
            cells += len(block) * len(block[0])
            if cells >= _CELLS_PER_GROUP:
                writer.write_table(pa.Table.from_batches(batches))
                batches, cells = [], 0
        if batches:
            writer.write_table(pa.Table.from_batches(batches))

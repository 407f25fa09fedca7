"""Stored labels and features as a file for other programs."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from sqlalchemy import Connection, select

from scorestyle.errors import UsageError
from scorestyle.extraction import FEATURE_NAMES
from scorestyle.report.spreadsheets import write_csv
from scorestyle.store.schema.scores import entries, feature_values
from scorestyle.store.scores import SCORES, ScoreFilter, count_scores, require_corpus

_SCORE_COLUMNS = [name for name in SCORES.selected_columns.keys() if name != "labels"]  # noqa: SIM118
_ROWS_PER_GROUP = 5000


def export_scores(connection: Connection, path: Path, corpus: str | None = None) -> int:
    """Write a row per score as CSV or Parquet, by the file's suffix; return how many."""
    suffix = path.suffix.lower()
    if suffix not in (".csv", ".parquet"):
        raise UsageError(f"{path}: the name must end in .csv or .parquet")
    require_corpus(connection, corpus)
    where = ScoreFilter(corpus=corpus)
    used = connection.scalars(select(entries.c.other_labels).where(*where.conditions()))
    labels = sorted({name for of_score in used for name in of_score})
    taken = {*_SCORE_COLUMNS, *FEATURE_NAMES}
    label_columns = [f"label_{name}" if name in taken else name for name in labels]
    header = [*_SCORE_COLUMNS, *label_columns, *FEATURE_NAMES]
    groups = _row_groups(connection, where, labels)
    if suffix == ".csv":
        with path.open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, header, (row for group in groups for row in group))
    else:
        _write_parquet(path, header, groups)
    return count_scores(connection, where)


def _row_groups(
    connection: Connection, where: ScoreFilter, labels: Sequence[str]
) -> Iterator[list]:
    query = (
        SCORES.add_columns(*feature_values.c[FEATURE_NAMES])
        .join(feature_values, feature_values.c.sha256 == entries.c.sha256)
        .where(*where.conditions())
        .order_by(entries.c.id)
    )
    at = len(_SCORE_COLUMNS)
    for rows in connection.execute(query.execution_options(yield_per=_ROWS_PER_GROUP)).partitions():
        yield [(*row[:at], *map(row[at].get, labels), *row[at + 1 :]) for row in rows]


def _write_parquet(path: Path, header: Sequence[str], groups: Iterator[list]) -> None:
    import pyarrow as pa
    from pyarrow.parquet import ParquetWriter

    types = {
        "id": pa.int64(),
        "note_count": pa.int64(),
        **dict.fromkeys(FEATURE_NAMES, pa.float64()),
    }
    schema = pa.schema([(name, types.get(name, pa.string())) for name in header])
    with path.open("wb") as stream, ParquetWriter(stream, schema) as writer:
        for rows in groups:
            writer.write_table(pa.table(list(map(list, zip(*rows, strict=True))), schema=schema))

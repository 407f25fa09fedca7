"""Writing stored scores as files again, with a label table that ``ingest`` reads."""

import io
import re
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path, PurePosixPath
from typing import IO

from scorestyle.errors import UsageError
from scorestyle.labels.names import fold
from scorestyle.report.spreadsheets import write_csv
from scorestyle.store.scores import StoredScore

Scores = Iterable[tuple[StoredScore, bytes]]

_LABELS = "labels.csv"
_STANDARD_COLUMNS = ("title", "composer", "period", "work")
#: What some system forbids in a file's name, or a walk through a folder would pass over.
_UNSAFE = re.compile(
    r'[\0-\x1f<>:"\\|?*]|^\.|[. ]$|^(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))', re.IGNORECASE
)
_MAX_NAME_BYTES = 200


def write_score_folder(scores: Scores, folder: Path) -> int:
    """Write the scores into a new or empty folder, and return how many."""
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise UsageError(f"{folder}: give a new or empty folder, so that nothing is overwritten")
    count = 0
    for path, data in _named_files(scores):
        (folder / path).parent.mkdir(parents=True, exist_ok=True)
        (folder / path).write_bytes(data)
        count += path != _LABELS
    return count


def write_score_zip(scores: Scores, stream: IO[bytes]) -> None:
    """Write what :func:`write_score_folder` would, as one archive."""
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for path, data in _named_files(scores):
            archive.writestr(path, data)


def _named_files(scores: Scores) -> Iterator[tuple[str, bytes]]:
    """Yield each file as ``CORPUS/PATH``, and at last the labels of all."""
    rows = []
    files, folders = {_LABELS}, set[str]()
    for score, data in scores:
        path = _free_path(score, files, folders)
        yield path, data
        standard = {name: getattr(score, name) for name in _STANDARD_COLUMNS}
        rows.append({**score.labels, **standard, "path": path})
    header = ["path", *_STANDARD_COLUMNS]
    header += sorted({name for row in rows for name in row} - set(header))
    table = io.StringIO()
    write_csv(table, header, (map(row.get, header) for row in rows))
    yield _LABELS, table.getvalue().encode()


def _free_path(score: StoredScore, files: set[str], folders: set[str]) -> str:
    """Return a path that is valid on any system, and unused even where case does not count."""
    *parents, name = [score.corpus.replace("/", "_"), *filter(None, score.path.split("/"))]
    parts: list[str] = []
    for part in map(_safe_name, parents):
        while fold("/".join([*parts, part])) in files:
            part += "_"
        parts.append(part)
        folders.add(fold("/".join(parts)))
    path = PurePosixPath(*parts, _safe_name(name))
    while fold(str(path)) in files or fold(str(path)) in folders:
        path = path.with_stem(f"{path.stem}-{score.id}")
    files.add(fold(str(path)))
    return str(path)


def _safe_name(name: str) -> str:
    return _UNSAFE.sub("_", name.encode()[-_MAX_NAME_BYTES:].decode(errors="ignore"))

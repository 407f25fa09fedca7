"""Match a label table's rows to the files of a walk.

A row labels the file at its path. Failing that, it labels the one file whose path differs
only in letter case, leading folders or a missing suffix. Whether there is only one is known at
the end of the walk, so such files wait in a temporary file until then.
"""

import posixpath
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorestyle.labels.tables import LabelTable, clean_path
from scorestyle.reading import is_score_name
from scorestyle.score.limits import MIB
from scorestyle.sources.found import Found, Notice, ScoreFile, Unreadable

_UNMATCHED_ROWS_SHOWN = 100


def apply_labels(
    found: Iterable[Found], table: LabelTable, *, folder: str = "", from_user: bool = True
) -> Iterator[Found]:
    """Lay a table's labels over those that the files have, and end with its unused rows.

    ``folder`` is where the table lies among the files: empty, or with a closing slash.
    """
    matcher = _Matcher(table)
    waiting: list[tuple[ScoreFile | Unreadable, int, list[str]]] = []
    with tempfile.SpooledTemporaryFile(32 * MIB) as spool:
        for item in found:
            if isinstance(item, Notice):
                yield item
                continue
            path = clean_path(item.path.removeprefix(folder))
            root = clean_path(item.root) if isinstance(item, ScoreFile) and item.root else ""
            if rows := matcher.exact_rows(path):
                yield _labelled(item, table, rows, from_user)
            elif not (files := matcher.note_near_rows(root, path)):
                yield item
            elif isinstance(item, ScoreFile):
                waiting.append((replace(item, data=b""), spool.write(item.data), files))
            else:
                waiting.append((item, 0, files))
        pairs = matcher.pair_near_rows()
        spool.seek(0)
        for item, size, files in waiting:
            if isinstance(item, ScoreFile):
                item = replace(item, data=spool.read(size))
            yield _labelled(
                item, table, [pairs[file] for file in files if file in pairs], from_user
            )
    yield from matcher.unused_rows()


def _labelled(
    item: ScoreFile | Unreadable, table: LabelTable, rows: list[str], from_user: bool
) -> Found:
    if isinstance(item, Unreadable):
        return item
    labels = dict(item.labels)
    for row in rows:
        for column, value in table.rows[row].labels.items():
            labels[column] = value or labels.get(column, "")
    stated = {k: v for row in rows for k, v in table.rows[row].labels.items() if v and from_user}
    return replace(item, labels=labels, user_labels={**item.user_labels, **stated})


def _names(path: str) -> list[str]:
    """Return what a row may call a score: the file that it was split from, and its own path."""
    parent = path.rpartition("/")[0]
    return [parent, path] if parent and is_score_name(parent) else [path]


def _endings(path: str) -> Iterator[str]:
    """Yield a path, then the same with each further leading folder dropped."""
    while path:
        yield path
        path = path.partition("/")[2]


class _Matcher:
    """Keeps account of which rows have found their file."""

    def __init__(self, table: LabelTable) -> None:
        self._table = table
        self._used: set[str] = set()
        self._rows_by_path: dict[str, list[str]] = defaultdict(list)
        self._rows_by_ending: dict[str, list[str]] = defaultdict(list)
        #: For each row, the files that share the longest ending with it, and that length.
        self._near_files: dict[str, tuple[set[str], int]] = {}

    def exact_rows(self, path: str) -> list[str]:
        rows = [name for name in _names(path) if name in self._table.rows]
        self._used.update(rows)
        return rows

    def note_near_rows(self, root: str, path: str) -> list[str]:
        """Remember the rows that nearly name a score; return its whole names that have any."""
        if not self._rows_by_path:
            self._index_rows()
        near_names = set()
        for name in _names(path):
            file = posixpath.join(root, name)
            row, closeness = self._closest_row(file.casefold(), name.count("/"))
            rivals, best = self._near_files.get(row, (set(), 0))
            if row and row not in self._used and closeness >= best:
                files = rivals if closeness == best else set()
                files.add(file)
                self._near_files[row] = files, closeness
                near_names.add(file)
        return sorted(near_names)

    def pair_near_rows(self) -> dict[str, str]:
        """Return the row of each file that is that row's only candidate."""
        pairs = {
            min(files): row
            for row, (files, _) in self._near_files.items()
            if row not in self._used and len(files) == 1
        }
        self._used.update(pairs.values())
        return pairs

    def unused_rows(self) -> Iterator[Notice]:
        unused = [row for row in self._table.rows if row not in self._used]
        for row in unused[:_UNMATCHED_ROWS_SHOWN]:
            files = sorted(self._near_files[row][0]) if row in self._near_files else []
            problem = "matches no file"
            if len(files) > 1:
                problem = f"could mean {files[0]} or {files[1]}; give the whole path"
            yield Notice(f"{self._table.name}, line {self._table.rows[row].line}: {row} {problem}")
        if (more := len(unused) - _UNMATCHED_ROWS_SHOWN) > 0:
            yield Notice(f"{self._table.name}: {more:,} more rows match no file")

    def _index_rows(self) -> None:
        for row in self._table.rows:
            self._rows_by_path[row.casefold()].append(row)
            for ending in _endings(row.casefold()):
                self._rows_by_ending[ending].append(row)

    def _closest_row(self, file: str, depth: int) -> tuple[str, int]:
        """Return the one row, if any, that shares the longest ending, and the ending's folders.

        A row may differ in its leading folders only above the ``depth`` folders of the source.
        """
        for spelling in (file, posixpath.splitext(file)[0]):
            for ending in _endings(spelling):
                rows = self._rows_by_path.get(ending)
                if not rows and ending.count("/") >= depth:
                    rows = self._rows_by_ending.get(ending)
                if rows:
                    return rows[0] if len(rows) == 1 else "", ending.count("/")
        return "", 0

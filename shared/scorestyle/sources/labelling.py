"""Give the files of a walk the labels of a table's rows.

A row for one file may fit several. Which it fits best is known at the end of the walk, so files
that are in doubt wait in a temporary file until then.
"""

import posixpath
import tempfile
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice

from scorestyle.labels.tables import LabelTable, clean_path
from scorestyle.reading import is_score_name
from scorestyle.score.limits import MIB
from scorestyle.sources.found import Found, Notice, ScoreFile, Skipped, Unreadable
from scorestyle.sources.row_matching import FileRows, Location, PatternRows

_ROWS_SHOWN = 100


def apply_labels(
    found: Iterable[Found],
    table: LabelTable,
    *,
    folder: str = "",
    from_user: bool = True,
    several_sources: bool = False,
) -> Iterator[Found]:
    r"""Lay a table's labels over those that the files have, and end with notices about its rows.

    Parameters
    ----------
    found
        A walk.
    table
        Rows that name files, folders or globs.
    folder
        Where the table lies among the files: empty, or with a closing slash.
    from_user
        False for a source's own table, whose labels are not ``user_labels``.
    several_sources
        Whether two files of the walk may have one path. A row that fits both labels neither.

    Examples
    --------
    >>> from scorestyle.labels.tables import read_label_table
    >>> table = read_label_table(b"path,genre\nmasses/,mass", "labels.csv")
    >>> [file.user_labels for file in apply_labels([ScoreFile("masses/1.krn", b"")], table)]
    [{'genre': 'mass'}]
    """
    labeller = _Labeller(table, folder, from_user)
    waiting: list[tuple[ScoreFile | Unreadable, int, dict[Location, str]]] = []
    with tempfile.SpooledTemporaryFile(32 * MIB) as spool:
        for item in found:
            if isinstance(item, Notice | Skipped):
                if not (from_user and _is_the_table(item, table)):
                    yield item
                continue
            offers = labeller.offer(item)
            if all(
                location.path == row and not several_sources for location, row in offers.items()
            ):
                yield labeller.labelled(item, offers)
            elif isinstance(item, ScoreFile):
                waiting.append((replace(item, data=b""), spool.write(item.data), offers))
            else:
                waiting.append((item, 0, offers))
        spool.seek(0)
        for item, size, offers in waiting:
            if isinstance(item, ScoreFile):
                item = replace(item, data=spool.read(size))
            yield labeller.labelled(item, labeller.undisputed(offers))
    yield from map(Notice, labeller.notices())


def _is_the_table(item: Notice | Skipped, table: LabelTable) -> bool:
    return isinstance(item, Skipped) and posixpath.basename(item.path) == table.name


class _Labeller:
    """Keeps account of which rows have found their files."""

    def __init__(self, table: LabelTable, folder: str, from_user: bool) -> None:
        self._table, self._folder, self._from_user = table, folder, from_user
        self._files, self._patterns = FileRows(table), PatternRows(table)
        self._used: set[str] = set()
        self._used_as_patterns: set[str] = set()
        #: The rows that were used although their folders are not the file's.
        self._stretched: dict[str, Location] = {}

    def offer(self, item: ScoreFile | Unreadable) -> dict[Location, str]:
        """Return the rows that may name a score, or the file that it was split from."""
        own = self._place(item)
        parent = own._replace(path=posixpath.dirname(own.path))
        locations = [parent, own] if is_score_name(parent.path) else [own]
        return {location: row for location in locations if (row := self._files.offer(location))}

    def undisputed(self, offers: dict[Location, str]) -> dict[Location, str]:
        """Keep the rows that fit no other file as well, and have named no folder."""
        return {
            location: row
            for location, row in offers.items()
            if self._files.candidates[row].locations == {location}
            and row not in self._used_as_patterns
        }

    def labelled(self, item: ScoreFile | Unreadable, own_rows: dict[Location, str]) -> Found:
        """Apply the rows for a file's folders, and over them its own."""
        patterns = self._patterns.matching(self._place(item))
        self._used_as_patterns.update(patterns)
        rows = [*patterns, *own_rows.values()]
        self._used.update(rows)
        for location, row in own_rows.items():
            if not self._files.candidates[row].fit.has_same_folders:
                self._stretched[row] = location
        if isinstance(item, Unreadable):
            return item
        cells = [cell for row in rows for cell in self._table.rows[row].labels.items()]
        stated = {column: value for column, value in cells if value}
        if self._from_user:  # an empty cell withdraws what the user's table said before
            return replace(item, user_labels={**dict(cells), **item.user_labels, **stated})
        return replace(item, labels={**dict(cells), **item.labels, **stated})

    def notices(self) -> Iterator[str]:
        """Report what the user should check."""
        name = self._table.name
        if not self._table.encoding.lower().startswith("utf"):
            yield (
                f"{name} was read as {self._table.encoding}; "
                "if an accent looks wrong, save it as UTF-8"
            )
        for row, location in islice(self._stretched.items(), 1):
            others = len(self._stretched) - 1
            yield (
                f"{self._line(row)} was taken to mean {location.path}, whose folders differ"
                + (f"; likewise {others:,} more" if others else "")
            )
        unused = [row for row in self._table.rows if row not in self._used]
        for row in unused[:_ROWS_SHOWN]:
            candidates = self._files.candidates.get(row)
            if candidates and len(files := sorted(map(str, candidates.locations))) > 1:
                yield f"{self._line(row)} could mean {files[0]} or {files[1]}; give the whole path"
            else:
                yield f"{self._line(row)} matches no file"
        if (more := len(unused) - _ROWS_SHOWN) > 0:
            yield f"{name}: {more:,} more rows match no file"

    def _line(self, row: str) -> str:
        return f"{self._table.name}, line {self._table.rows[row].line}: {row}"

    def _place(self, item: ScoreFile | Unreadable) -> Location:
        root = item.root
        if self._folder:
            root = posixpath.join(root, self._folder.rstrip("/"))
        return Location(root, clean_path(item.path.removeprefix(self._folder)))

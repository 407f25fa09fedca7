"""Decide which rows of a label table name which file of a walk.

A file has a ``path`` below its source, and the source may have a ``root``. Rows are compared
with both, so that a row for ``haydn/01.mxl`` never labels ``mozart/01.mxl``.
"""

import posixpath
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import PurePath
from typing import NamedTuple

from scorestyle.labels.tables import LabelTable, clean_path
from scorestyle.reading import is_score_name
from scorestyle.sources.archives import ARCHIVE_SUFFIXES

_ARCHIVE_FOLDER = re.compile(f"(?:{'|'.join(map(re.escape, ARCHIVE_SUFFIXES))})(?=/)")
_WILDCARD = re.compile(r"[*?\[]|$")


class Location(NamedTuple):
    """Where a file lies: its source's folder or archive, if that is known, and its path there."""

    root: str
    path: str

    def __str__(self) -> str:
        return posixpath.join(self.root, self.path)


class RowFit(NamedTuple):
    """How well a row names a file. Greater is better."""

    is_exact: bool
    #: False if the row leaves out or changes folders.
    has_same_folders: bool
    shared_folders: int


@dataclass
class Candidates:
    """The files that one row fits best."""

    fit: RowFit
    locations: set[Location] = field(default_factory=set)


class FileRows:
    """The rows that each name one file, with the files that each has fitted so far."""

    def __init__(self, table: LabelTable) -> None:
        self._table = table
        self.candidates: dict[str, Candidates] = {}
        self._by_path: dict[str, list[str]] = defaultdict(list)
        self._by_ending: dict[str, list[str]] = defaultdict(list)
        for row in table.rows:
            self._by_path[_loose(row)].append(row)
            for ending in _endings(_loose(row)):
                self._by_ending[ending].append(row)

    def offer(self, location: Location) -> str | None:
        """Return the row that fits a file, unless it has fitted another file better."""
        if not (closest := self._closest_row(location)):
            return None
        row, fit = closest
        if row not in self.candidates or fit > self.candidates[row].fit:
            self.candidates[row] = Candidates(fit)
        if fit < self.candidates[row].fit:
            return None
        self.candidates[row].locations.add(location)
        return row

    def _closest_row(self, location: Location) -> tuple[str, RowFit] | None:
        depth = location.path.count("/")
        if location.path in self._table.rows:
            return location.path, RowFit(True, True, depth)
        whole = _loose(clean_path(str(location)))
        # A row from another machine must at least end in the source's own folder.
        needed = depth + PurePath(location.root).is_absolute()
        for spelling in (whole, posixpath.splitext(whole)[0]):
            for ending in _endings(spelling):
                shared = ending.count("/")
                if rows := self._by_path.get(ending):
                    fit = RowFit(False, shared >= depth, shared)
                    return (rows[0], fit) if len(rows) == 1 else None
                rows = self._by_ending.get(ending, []) if shared >= needed else []
                if len(rows) == 1 and not _is_another_composers(rows[0], whole):
                    return rows[0], RowFit(False, False, shared)
        return None


class PatternRows:
    """The rows read as folders and globs, indexed by what stands before their first wildcard."""

    def __init__(self, table: LabelTable) -> None:
        self._table = table
        self._by_start: dict[str, list[str]] = defaultdict(list)
        for row in table.rows:
            if _is_glob(row) or not is_score_name(row):
                self._by_start[_WILDCARD.split(_pattern(row))[0]].append(row)
        self._lengths = sorted({len(start) for start in self._by_start})

    def matching(self, location: Location) -> list[str]:
        """Return the rows for a file's folders, and the globs that fit it, the most exact last."""
        if not self._by_start:
            return []
        root, path = _loose(clean_path(location.root) + "/"), _loose(location.path)
        own_folders = list(_endings(root)) if location.root else []
        ranks: dict[str, tuple[int, int, int]] = {}
        for above in ["", *own_folders]:
            for row in self._starting(above + path):
                pattern = _pattern(row)
                # Wildcards never stand for the folders above the source.
                if pattern.startswith(above) and _fits(below := pattern.removeprefix(above), path):
                    ranks[row] = self._rank(row, below)
        for name in path.split("/")[1:]:  # a glob without a slash fits a name at any depth
            for row in self._starting(name + "/"):
                if "/" not in row and _is_glob(row) and _fits(_pattern(row), name):
                    ranks.setdefault(row, self._rank(row, _pattern(row)))
        return sorted(ranks, key=ranks.__getitem__)

    def _starting(self, path: str) -> Iterator[str]:
        for length in self._lengths:
            if length <= len(path):
                yield from self._by_start.get(path[:length], ())

    def _rank(self, row: str, pattern: str) -> tuple[int, int, int]:
        named_parts = sum(bool(part.strip("*")) for part in pattern.split("/"))
        return named_parts, len(pattern.replace("*", "")), self._table.rows[row].line


def _loose(path: str) -> str:
    """Ignore letter case, and whether a folder has been packed into an archive."""
    return _ARCHIVE_FOLDER.sub("", path.casefold())


def _pattern(row: str) -> str:
    return "" if row == "." else _loose(row + "/")


def _is_glob(row: str) -> bool:
    return len(_WILDCARD.split(row)[0]) < len(row)


def _fits(pattern: str, path: str) -> bool:
    """Tell whether a pattern with a closing slash names a path or one of its folders."""
    names = path.split("/")
    reached: Sequence[int] = [0]
    for part in pattern.split("/")[:-1]:
        if part == "**":
            reached = range(reached[0], len(names) + 1)
        else:
            reached = [at + 1 for at in reached if at < len(names) and _is_named(names[at], part)]
        if not reached:
            return False
    return True


def _is_named(name: str, part: str) -> bool:
    return name == part or (_is_glob(part) and fnmatchcase(name, part))


def _endings(path: str) -> Iterator[str]:
    """Yield a path, then the same with each further leading folder dropped."""
    while path:
        yield path
        path = path.partition("/")[2]


def _is_another_composers(row: str, file: str) -> bool:
    """Tell ``haydn/kern/1.krn`` from ``mozart/kern/1.krn``, though both end alike."""
    from scorestyle.labels.paths import matches_in_path

    ours, theirs = (
        {composer for match in matches_in_path(path, "") for composer in match.candidates}
        for path in (file, row)
    )
    return bool(theirs - ours and ours - theirs)

"""The wide corpus on which the starter models are trained, fetched from where it is published.

``panorama.csv.xz`` lists each score's path, its labels and its ``origin``. The composers follow
the source collections, which the catalogue credits; the other labels are model-labelled.
"""

import csv
import lzma
import posixpath
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path

from scorestyle.errors import SourceError
from scorestyle.labels.tables import clean_path
from scorestyle.sources.access import UNRESTRICTED, Access
from scorestyle.sources.catalogue import CATALOGUE
from scorestyle.sources.folders import list_folder
from scorestyle.sources.found import Found, Notice, Unreadable
from scorestyle.sources.listings import Listed, ListingEntry
from scorestyle.sources.local import music21_corpus
from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.remote.github import GithubSource, github_sites
from scorestyle.sources.unpacking import Scope, unpack_labelled
from scorestyle.sources.web.answers import RefusalError
from scorestyle.sources.web.client import Client

Row = dict[str, str]

_MUSIC21 = "music21:"


class PanoramaSource(RemoteSource):
    """``panorama``: one archive is fetched for each repository, and only once."""

    corpus = "panorama"
    canonical = "catalogue:panorama"

    def is_in_catalogue(self) -> bool:
        return True

    def sites(self, access: Access) -> list[str]:
        return github_sites(access)

    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        """A repository that has gone is one failure, while a refusal ends the walk."""
        yield Notice(f"Terms of panorama: {CATALOGUE['panorama'].terms}")
        for home, rows in _rows_by_home():
            if home == _MUSIC21:
                yield from _listed_scores(list_folder(music21_corpus(), UNRESTRICTED), rows)
                continue
            try:
                with GithubSource(home.removeprefix("github:")).open(client, reuse=True) as files:
                    yield from _listed_scores(files, rows)
            except RefusalError as error:
                raise RefusalError(
                    f"{error}. What has been fetched is kept, so ingesting panorama again "
                    "later goes on from here"
                ) from None
            except SourceError as error:
                yield Unreadable(home, f"{error}; scores missing from panorama: {len(rows):,}")


def panorama_rows() -> list[Row]:
    """Return the list of the corpus: ``path``, ``origin`` and the other labels.

    Examples
    --------
    >>> len(panorama_rows())
    5661
    """
    with lzma.open(Path(__file__).with_name("panorama.csv.xz"), "rt", encoding="utf-8") as table:
        return list(csv.DictReader(table))


def _rows_by_home() -> list[tuple[str, dict[str, Row]]]:
    """Group the rows by repository and by path there. The largest come first, before any limit."""
    homes: dict[str, dict[str, Row]] = defaultdict(dict)
    for row in panorama_rows():
        if (origin := row["origin"]).startswith(_MUSIC21):
            home, path = _MUSIC21, origin.removeprefix(_MUSIC21)
        else:
            owner, repository, path = origin.split("/", 2)
            home = f"{owner}/{repository}"
        homes[home][clean_path(path)] = row
    return sorted(homes.items(), key=lambda home: -len(home[1]))


def _listed_scores(files: Iterable[Listed], rows: dict[str, Row]) -> Iterator[Found]:
    """Follow a file into another folder if its name is the only such, as folders get renamed."""
    by_path = {clean_path(file.path): file for file in files if isinstance(file, ListingEntry)}
    unlisted = defaultdict(list)
    for path in by_path.keys() - rows.keys():
        unlisted[posixpath.basename(path)].append(by_path[path])
    missing = Counter(posixpath.basename(path) for path in rows.keys() - by_path.keys())
    for path, row in rows.items():
        name = posixpath.basename(path)
        moved = unlisted[name][0] if len(unlisted[name]) == missing[name] == 1 else None
        if file := by_path.get(path, moved):
            labels = {column: value for column, value in row.items() if column != "path"}
            yield from unpack_labelled(replace(file, path=row["path"]), labels)
        else:
            yield Unreadable(row["path"], f"it is no longer at {row['origin']}")

"""Sources on this machine: files, folders, archives and music21's corpus."""

import importlib.util
import os
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

from scorestyle.errors import SourceError
from scorestyle.reading import is_score_name
from scorestyle.sources.access import UNRESTRICTED, Access
from scorestyle.sources.folders import list_folder
from scorestyle.sources.found import Found
from scorestyle.sources.listings import (
    READ_ERRORS,
    ListingEntry,
    decode_name,
    failure_reason,
    open_bytes,
)
from scorestyle.sources.source import Source, corpus_name
from scorestyle.sources.unpacking import Scope, unpack_entries, unpack_file, unpack_listing


class LocalSource(Source):
    """A file, a folder or an archive."""

    is_remote = False

    def __init__(self, text: str) -> None:
        self._shown = decode_name(text)
        self._path = Path(os.path.abspath(os.path.expanduser(text)))  # noqa: PTH100, PTH111
        self.canonical = str(self._path)
        self.corpus = corpus_name(self._path.name)

    def check(self, access: Access) -> None:
        # Before looking, so that the answer does not tell a stranger which files exist.
        if not access.allows_path(self._path):
            raise SourceError(
                f"{self._shown} is not in a folder that the operator allows; add the folder to "
                "SCORESTYLE_ALLOWED_FOLDERS and restart the server, or upload its files"
            )
        try:
            self._path.stat()
        except FileNotFoundError:
            raise SourceError(f"{self._shown}: no such file, folder or catalogue source") from None
        except OSError as error:
            raise SourceError(f"{self._shown}: {failure_reason(error)}") from None
        if not (self._path.is_dir() or self._path.is_file()):
            raise SourceError(f"{self._shown} is neither a file nor a folder")

    def walk(self, access: Access, scope: Scope) -> Iterator[Found]:
        folder = self._path.parent if self._path.is_file() else self._path
        scope = replace(scope, root=decode_name(str(folder)))
        if self._path.is_file():
            size = self._path.stat().st_size
            opener = partial(open_bytes, self._path)
            yield from unpack_file(ListingEntry(decode_name(self._path.name), size, opener), scope)
            return
        try:
            yield from unpack_listing(partial(list_folder, self._path, access), scope)
        except READ_ERRORS as error:
            raise SourceError(f"{self._shown}: {failure_reason(error)}") from None


class Music21Source(Source):
    """``music21:bach``, ``music21:bach/bwv66.6`` or, for the whole corpus, ``music21:``."""

    is_remote = False

    def __init__(self, location: str) -> None:
        self._location = location.strip("/").lower()
        self.canonical = f"music21:{self._location}"
        self.corpus = f"music21-{self._location.partition('/')[0]}".rstrip("-")

    def check(self, access: Access) -> None:
        if not any(self._entries()):
            folders = (path.name for path in music21_corpus().iterdir() if path.is_dir())
            names = ", ".join(sorted(name for name in folders if not name.startswith("_")))
            raise SourceError(f"music21's corpus has no {self._location!r}; it has {names}")

    def walk(self, access: Access, scope: Scope) -> Iterator[Found]:
        return unpack_entries(self._entries(), scope)

    def _entries(self) -> Iterator[ListingEntry]:
        """Paths start at the corpus's root, since the folder often is all that names a composer."""
        for entry in list_folder(music21_corpus(), UNRESTRICTED):
            if isinstance(entry, ListingEntry) and is_score_name(entry.path):
                path = entry.path.lower()
                is_inside = not self._location or path.startswith(self._location + "/")
                if is_inside or self._location in (path, path.rpartition(".")[0]):
                    yield entry


def music21_corpus() -> Path:
    """Find the corpus without importing music21, which takes a second."""
    package = importlib.util.find_spec("music21")
    if package is None or package.origin is None:
        raise SourceError("music21 is not installed")
    return Path(package.origin).parent / "corpus"

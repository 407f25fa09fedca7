"""The files of a folder or an archive, before they are read."""

import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import IO

from scorestyle.errors import SourceError
from scorestyle.reading.text import decode_text
from scorestyle.score import limits
from scorestyle.sources.found import Skipped, Unreadable

#: What a missing, damaged or encrypted file raises. RuntimeError and ValueError are zipfile's.
READ_ERRORS = (
    SourceError,
    OSError,
    EOFError,
    RuntimeError,
    ValueError,
    lzma.LZMAError,
    tarfile.TarError,
    zipfile.BadZipFile,
    zlib.error,
)

#: What operating systems and editors leave behind, and no user has put there.
_CLUTTER_NAMES = ("__MACOSX", "$RECYCLE.BIN", "@eaDir", ".DS_Store", "Thumbs.db", "desktop.ini")
_CLUTTER_PREFIXES = ("._", ".#", "~$")
_HIDDEN_FOLDER = re.compile(r"((?:[^/]*/)*?\.[^/]*)/")


@dataclass(frozen=True, slots=True)
class ListingEntry:
    """One file. A tar's member can be opened only until the next one is listed."""

    path: str
    size: int
    open: Callable[[], IO[bytes]]

    def read(self) -> bytes:
        """Return the contents, or raise one of :data:`READ_ERRORS`."""
        if self.size > limits.MAX_SCORE_BYTES:
            raise SourceError(
                f"the file has {self.size:,} bytes; the limit is {limits.MAX_SCORE_BYTES:,}"
            )
        with self.open() as stream:
            return stream.read(self.size + 1)


Listed = ListingEntry | Unreadable | Skipped
#: Lists a folder or an archive, afresh at each call.
Listing = Callable[[], Iterator[Listed]]


def open_bytes(path: str | Path) -> IO[bytes]:
    """Open a file on disk for a :class:`ListingEntry`."""
    return open(path, "rb")  # noqa: PTH123


def decode_name(name: str) -> str:
    """Return a file's name as text that any database takes."""
    if name.isprintable():
        return name
    # Python holds the bytes that the locale could not decode as surrogates.
    return decode_text(name.encode("utf-8", "surrogateescape")).replace("\0", "\ufffd")


def is_clutter(path: str) -> bool:
    """Tell whether a file or folder is a system's or an editor's by-product."""
    parts = path.split("/")
    return parts[-1].startswith(_CLUTTER_PREFIXES) or any(part in _CLUTTER_NAMES for part in parts)


def hidden_folder_of(path: str) -> Skipped | None:
    """Account for the hidden folder, such as ``.git``, that a path leads through."""
    hidden = _HIDDEN_FOLDER.match(path)
    return Skipped(hidden[1], "it is a hidden folder") if hidden else None


def failure_reason(error: Exception) -> str:
    """Word one of :data:`READ_ERRORS` for the user."""
    if isinstance(error, SourceError):
        return str(error)
    if isinstance(error, OSError) and error.strerror:
        return f"cannot be read: {error.strerror.lower()}"
    if isinstance(error, NotImplementedError):
        return "cannot be unpacked: its compression is of an unusual kind; pack it again"
    return "cannot be unpacked: the data is damaged or cut short"

"""Downloads on disk, whole or in part, with what is needed to ask for changes or the rest."""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from filelock import FileLock

_KEPT_SECONDS = 60 * 86400


@dataclass(frozen=True)
class Version:
    """What a site said about a body."""

    etag: str = ""
    last_modified: str = ""
    file_name: str = ""
    #: The checksum that was expected of it.
    md5: str = ""


class Copy:
    """A body's file and its version."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._version_path = path.with_name(path.name + ".json")

    def version(self) -> Version | None:
        """Return the version, or None if there is no usable copy."""
        with suppress(FileNotFoundError, ValueError):
            return Version(**json.loads(self._version_path.read_bytes())) if self.size() else None
        return None

    def size(self) -> int:
        """Return how many bytes there are."""
        return self.path.stat().st_size if self.path.exists() else 0

    def head(self) -> bytes:
        """Return the first bytes."""
        with self.path.open("rb") as file:
            return file.read(4096)

    def start(self, version: Version) -> None:
        """Begin an empty copy."""
        self.path.write_bytes(b"")
        self._version_path.write_text(json.dumps(asdict(version)))

    def move_to(self, other: "Copy") -> None:
        """Replace another copy. A crash on the way leaves no body under a wrong version."""
        other.discard()
        self.path.replace(other.path)
        self._version_path.replace(other._version_path)

    def mark_used(self) -> None:
        """Keep the copy from being pruned."""
        os.utime(self.path)
        os.utime(self._version_path)

    def discard(self) -> None:
        """Remove the copy."""
        self._version_path.unlink(missing_ok=True)
        self.path.unlink(missing_ok=True)


class Slot:
    """The cache's place for one URL, which may hold a secret and so is only hashed."""

    def __init__(self, folder: Path, url: str) -> None:
        key = hashlib.sha256(url.encode()).hexdigest()
        self.whole = Copy(folder / f"{key}.whole")
        self.partial = Copy(folder / f"{key}.partial")
        self.lock = FileLock(folder / f"{key}.lock")


def prepare_cache(folder: Path) -> None:
    """Make the folder, and remove the downloads that no walk has used for 60 days."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for path in folder.glob("[0-9a-f]" * 64 + ".*"):
        with suppress(FileNotFoundError):
            if path.stat().st_mtime < time.time() - _KEPT_SECONDS:
                path.unlink()

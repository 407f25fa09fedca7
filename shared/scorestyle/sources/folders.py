"""List the files under a folder."""

import os
import stat
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from scorestyle.reading import is_score_name
from scorestyle.sources.access import Access
from scorestyle.sources.archives import is_archive_name
from scorestyle.sources.found import Skipped, Unreadable
from scorestyle.sources.listings import (
    Listed,
    ListingEntry,
    decode_name,
    failure_reason,
    hidden_folder_of,
    is_clutter,
    open_bytes,
)


def list_folder(root: Path, access: Access) -> Iterator[Listed]:
    """Yield each folder's files by name, then its subfolders'. Links are followed once."""
    real_root = os.path.realpath(root)
    visited: set[str] = set()
    pending = [(real_root, "")]
    while pending:
        folder, prefix = pending.pop()
        if folder in visited:
            continue
        visited.add(folder)
        try:
            with os.scandir(folder) as scan:
                children = sorted(scan, key=lambda child: child.name)
        except OSError as error:
            if folder == real_root:
                raise
            yield Unreadable(prefix.rstrip("/"), failure_reason(error))
            continue
        subfolders = []
        for child in children:
            path = prefix + decode_name(child.name)
            if child.is_symlink() and not access.allows_path(child.path):
                yield Unreadable(path, "is a link that leads out of the allowed folders")
            elif not (child.is_dir(follow_symlinks=False) or _links_to_folder(child)):
                yield from _list_file(child, path)
            elif is_clutter(child.name):
                continue
            elif hidden := hidden_folder_of(path + "/"):
                yield hidden
            elif not child.is_symlink():
                subfolders.append((child.path, path + "/"))
            # A folder within the root is met under its own name.
            elif not _is_listed_under(Path(real := os.path.realpath(child.path)), Path(real_root)):
                subfolders.append((real, path + "/"))
        pending.extend(reversed(subfolders))


def _links_to_folder(child: os.DirEntry[str]) -> bool:
    return child.is_symlink() and Path(child.path).is_dir()


def _is_listed_under(folder: Path, root: Path) -> bool:
    """Tell whether following a link to ``folder`` would only go round or repeat."""
    if folder.is_relative_to(root):
        path = "".join(f"{part}/" for part in folder.relative_to(root).parts)
        return not (is_clutter(path) or hidden_folder_of(path))
    return root.is_relative_to(folder)


def _list_file(child: os.DirEntry[str], path: str) -> Iterator[Listed]:
    try:
        status = child.stat()
    except OSError as error:
        is_wanted = is_score_name(path) or is_archive_name(path)
        yield (Unreadable if is_wanted else Skipped)(path, failure_reason(error))
        return
    # Opening a pipe or a device could wait for ever.
    if stat.S_ISREG(status.st_mode):
        yield ListingEntry(path, status.st_size, partial(open_bytes, child.path))
    else:
        yield Skipped(path, "it is a pipe or a device")

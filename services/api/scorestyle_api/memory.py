"""Bounding the memory that requests take to read scores.

Large scores take turns across all of a server's processes. Ordinary ones are limited per process,
where more than a few threads would gain nothing.
"""

import ctypes
import gc
import io
import platform
import threading
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout
from flask import g

from scorestyle.reading import is_score_name
from scorestyle.score.limits import MIB
from scorestyle_api.routing import HTTPError

#: Sizes that hold about 100,000 notes: XML spends far more bytes on a note than other formats.
_LARGE_BYTES, _LARGE_XML_BYTES = MIB // 2, 8 * MIB
_LARGE_ZIP_BYTES = 32 * MIB
#: A zip with more members counts as large without a search.
_MEMBERS_SEARCHED = 5000
#: gzip, bzip2, xz and zstandard do not tell in advance what they unpack to.
_STREAM_SIGNATURES = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd")
_ORDINARY_AT_ONCE = 4
_WAIT_SECONDS = 300

_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None
_M_ARENA_MAX = -8  # from malloc.h


class MemoryGate:
    """Lets requests read scores in turn. ``folder`` is common to the server's processes."""

    def __init__(self, folder: Path) -> None:
        self._lock_file = folder / "large-request.lock"
        self._ordinary = threading.BoundedSemaphore(_ORDINARY_AT_ONCE)

    @contextmanager
    def turn(self, *, large: bool) -> Iterator[None]:
        """Wait for a turn, unless the request already has one that is enough."""
        held = g.get("turn")
        if held == "large" or (held and not large):
            yield
            return
        try:
            with FileLock(self._lock_file, timeout=_WAIT_SECONDS) if large else self._ordinary:
                g.turn = "large" if large else "ordinary"
                try:
                    yield
                finally:
                    if large:
                        _return_free_memory()
        except Timeout:
            message = "the server is busy with other large scores; try again later"
            raise HTTPError(503, message, headers={"Retry-After": "60"}) from None
        finally:
            g.turn = held


def use_one_heap() -> None:
    """Call this before starting threads. glibc would give each a heap that never shrinks whole."""
    if _GLIBC:
        _GLIBC.mallopt(_M_ARENA_MAX, 1)


def _return_free_memory() -> None:
    """glibc keeps what was freed, so in time every process would hold a large score's."""
    if _GLIBC:
        gc.collect()
        _GLIBC.malloc_trim(0)


def is_large(name: str, file: IO[bytes], size: int, *, is_member: bool = False) -> bool:
    """Tell whether a score of ``size`` bytes, or any in an archive, may need much memory.

    >>> [is_large("a.krn", io.BytesIO(b"**kern"), size) for size in (6, 10**6)]
    [False, True]
    """
    head = file.read(64)
    if not head.startswith(b"PK"):
        limit = _LARGE_XML_BYTES if b"<" in head[:8] else _LARGE_BYTES
        is_tar = size > 512 and file.read(512)[193:198] == b"ustar"
        return size > limit or is_tar or head.startswith(_STREAM_SIGNATURES)
    if size > _LARGE_ZIP_BYTES or (is_member and not is_score_name(name)):
        return True
    try:
        with zipfile.ZipFile(io.BytesIO(head + file.read(size))) as archive:
            members = archive.infolist()
            unpacked = sum(member.file_size for member in members)
            if is_score_name(name):  # .mxl or .mscz, whose members are not unpacked further
                return unpacked > _LARGE_XML_BYTES
            if len(members) > _MEMBERS_SEARCHED or unpacked > 8 * _LARGE_ZIP_BYTES:
                return True
            return any(
                is_large(m.filename, archive.open(m), m.file_size, is_member=True) for m in members
            )
    except Exception:  # damaged; reading it will say how
        return True

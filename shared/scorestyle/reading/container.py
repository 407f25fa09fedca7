"""The zip containers .mxl and .mscz. Members are read in memory only."""

import copy
import io
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from zlib_ng import zlib_ng

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.xml_document import open_xml, select, text_of
from scorestyle.score.limits import MAX_SCORE_BYTES, MIB

#: A score, its parts, pictures and settings.
MAX_MEMBERS = 10_000

_MANIFEST = "meta-inf/container.xml"
_MAX_SMALL_BYTES = 4 * MIB
# Damage, passwords and unknown methods are reported in all these ways.
_ZIP_ERRORS: tuple[Any, ...] = (
    *(zipfile.BadZipFile, zlib_ng.error),
    *(EOFError, RuntimeError, ValueError, OverflowError),
)


def unpack_score(data: bytes, suffixes: tuple[str, ...]) -> bytes:
    """Return the main score of a container, or the data as it is if it is no zip file."""
    if not data.startswith(b"PK"):
        return data
    with _open(data) as archive:
        return _read(archive, _main_member(archive, suffixes), MAX_SCORE_BYTES)


def unpack_beside(data: bytes, suffix: str) -> bytes:
    """Return a small member of this suffix from the top of a container, or nothing."""
    if data.startswith(b"PK"):
        with _open(data) as archive:
            for member in archive.infolist():
                if (name := _plain(member.filename)).endswith(suffix) and "/" not in name:
                    return _read(archive, member, _MAX_SMALL_BYTES)
    return b""


@contextmanager
def _open(data: bytes) -> Iterator[zipfile.ZipFile]:
    # Counting the directory's signatures is far cheaper than listing the members.
    if data.count(b"PK\x01\x02") > MAX_MEMBERS:
        raise LimitError(f"the container has more than the limit of {MAX_MEMBERS:,} members")
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            yield archive
    except _ZIP_ERRORS as error:
        cause = "it needs a password" if "password" in str(error) else "it is damaged or cut short"
        raise ScoreError(f"the zip container cannot be opened: {cause}") from None


def _main_member(archive: zipfile.ZipFile, suffixes: tuple[str, ...]) -> zipfile.ZipInfo:
    """Return the first score that the manifest names, or else the only one nearest the top."""
    members = {_plain(member.filename): member for member in archive.infolist()}
    scores = [
        name
        for name in members
        if name.endswith(suffixes) and not name.endswith(_MANIFEST) and "/._" not in f"/{name}"
    ]
    if len(scores) != 1 and _MANIFEST in members:
        with open_xml(_read(archive, members[_MANIFEST], _MAX_SMALL_BYTES)) as root:
            listed = [_plain(text_of(file, "@full-path")) for file in select(root, "//rootfile")]
        for name in listed:
            if name in members and (name.endswith(suffixes) or not scores):
                return members[name]
    if not scores:
        raise ScoreError(f"the zip container holds no {' or '.join(suffixes)} file")
    top = min(name.count("/") for name in scores)
    main, *others = (name for name in scores if name.count("/") == top)
    if others:
        raise ScoreError("the zip container holds several scores and does not name the main one")
    return members[main]


def _plain(name: str) -> str:
    return name.replace("\\", "/").removeprefix("./").lstrip("/").lower()


def _read(archive: zipfile.ZipFile, member: zipfile.ZipInfo, limit: int) -> bytes:
    if member.file_size > limit:
        raise LimitError(f"the container unpacks to more than the limit of {limit // MIB} MiB")
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ScoreError("the zip container must be stored or deflated; save the score again")
    if member.compress_type == zipfile.ZIP_STORED:
        return archive.read(member)
    # zlib-ng is three times as fast as zipfile's zlib, so take the bytes as if they were stored.
    packed = copy.copy(member)
    packed.compress_type, packed.file_size = zipfile.ZIP_STORED, member.compress_size
    del packed.CRC
    inflater = zlib_ng.decompressobj(-zlib_ng.MAX_WBITS)
    data = inflater.decompress(archive.read(packed), member.file_size + 1)  # the size may be a lie
    if len(data) > member.file_size or zlib_ng.crc32(data) != member.CRC:
        raise zipfile.BadZipFile
    return data

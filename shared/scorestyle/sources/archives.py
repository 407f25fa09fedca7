"""List the members of zip and tar archives. Nothing is extracted to disk under its name."""

import io
import stat
import struct
import tarfile
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import IO, Self, cast

from scorestyle.errors import SourceError
from scorestyle.score import limits
from scorestyle.sources.found import Skipped
from scorestyle.sources.listings import Listed, Listing, ListingEntry, decode_name

ARCHIVE_SUFFIXES = (".zip", ".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tbz2", ".tar.xz", ".txz")

_ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")
_COMPRESSED_SIGNATURES = (b"\x1f\x8b", b"BZh", b"\xfd7zXZ")
_DAMAGED_ZIP = "the zip archive is damaged or cut short"
_LINK = "it is only a link"
_ZIP_ENCRYPTED, _ZIP_UTF8 = 0x1, 0x800
#: How far before a zip's end record its 64-bit one starts.
_ZIP64_END_OFFSET = 76
_ZIP_DIRECTORY_BYTES_PER_MEMBER = 256
#: tarfile reads these headers' contents, which are names and attributes, into memory.
_TAR_EXTENSIONS = (b"L", b"K", b"x", b"X", b"g")


@dataclass
class Allowance:
    """What an archive has used of its limits, together with the archives inside it."""

    members: int = 0
    unpacked_bytes: int = 0

    def spend(self, members: int, unpacked_bytes: int) -> None:
        """Count further members, or raise SourceError past a limit."""
        self.members += members
        self.unpacked_bytes += unpacked_bytes
        if self.members > limits.MAX_ARCHIVE_MEMBERS:
            raise SourceError(
                f"the archive is past the limit of {limits.MAX_ARCHIVE_MEMBERS:,} members"
            )
        if self.unpacked_bytes > limits.MAX_UNPACKED_BYTES:
            raise SourceError(
                f"the archive unpacks to more than the limit of {limits.MAX_UNPACKED_BYTES:,} bytes"
            )


def is_archive_name(name: str) -> bool:
    """Tell by its suffix whether a file is a zip or tar archive."""
    return name.lower().endswith(ARCHIVE_SUFFIXES)


def starts_like_archive(head: bytes) -> bool:
    """Tell by its first 512 bytes whether a file may be a zip or tar archive."""
    return head.startswith(_ZIP_SIGNATURES + _COMPRESSED_SIGNATURES) or head[257:262] == b"ustar"


def archive_listing(stream: IO[bytes], allowance: Allowance) -> Listing:
    """Open a seekable archive, of the kind that its contents show."""
    if stream.read(4) in _ZIP_SIGNATURES:
        return _zip_listing(stream, allowance)
    counted = 0

    def count_once(position: int, size: int) -> None:
        nonlocal counted
        if position > counted:
            counted = position
            allowance.spend(1, size)

    return partial(_list_tar, stream, count_once)


def _list_tar(stream: IO[bytes], count: Callable[[int, int], None]) -> Iterator[Listed]:
    stream.seek(0)
    try:
        archive = tarfile.open(fileobj=stream, tarinfo=_CheckedTarInfo, encoding="utf-8")  # noqa: SIM115
    except tarfile.ReadError:
        raise SourceError("this is no zip or tar archive, or its start is damaged") from None
    with archive:
        for position, member in enumerate(iter(archive.next, None), 1):
            count(position, member.size)
            archive.members.clear()  # type: ignore[attr-defined]  # or it keeps every header
            path = _member_path(member.name)
            if member.isfile():
                yield ListingEntry(path, member.size, partial(_open_tar_member, archive, member))
            elif member.islnk() or member.issym():
                yield Skipped(path, _LINK)
        # A compressed stream's checksum is checked at its end, after the tar's padding.
        cast(IO[bytes], archive.fileobj).read(limits.MIB)


def _open_tar_member(archive: tarfile.TarFile, member: tarfile.TarInfo) -> IO[bytes]:
    return cast(IO[bytes], archive.extractfile(member))


class _CheckedTarInfo(tarfile.TarInfo):
    """Raises at a damaged header, which tarfile would take for the archive's end."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.EOFHeaderError:  # type: ignore[attr-defined]
            raise
        except tarfile.HeaderError as error:
            raise tarfile.ReadError(error) from None

    def _proc_member(self, archive: tarfile.TarFile) -> Self:
        if self.size < 0 or (self.type in _TAR_EXTENSIONS and self.size > limits.MIB):
            raise tarfile.ReadError(f"a header claims {self.size:,} bytes")
        return super()._proc_member(archive)  # type: ignore[misc]


def _zip_listing(stream: IO[bytes], allowance: Allowance) -> Listing:
    announced, directory_bytes = _zip_directory_size(stream)
    # Refuse before zipfile loads the whole directory, even if the count is false.
    likely_members = max(announced, directory_bytes // _ZIP_DIRECTORY_BYTES_PER_MEMBER)
    Allowance(allowance.members).spend(likely_members, 0)
    try:
        archive = zipfile.ZipFile(stream)
    except zipfile.BadZipFile:
        raise SourceError(_DAMAGED_ZIP) from None
    members = archive.infolist()
    if len(members) < announced:
        raise SourceError(_DAMAGED_ZIP)
    allowance.spend(len(members), sum(member.file_size for member in members))
    return partial(_list_zip, archive)


def _list_zip(archive: zipfile.ZipFile) -> Iterator[Listed]:
    for member in archive.infolist():
        path = _zip_path(member)
        if stat.S_ISLNK(member.external_attr >> 16):
            yield Skipped(path, _LINK)
        elif not member.filename.endswith(("/", "\\")):
            yield ListingEntry(path, member.file_size, partial(_open_zip_member, archive, member))


def _zip_directory_size(stream: IO[bytes]) -> tuple[int, int]:
    """Return the members and the bytes that a zip's end record announces."""
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 66_000))
    tail = stream.read()
    end = tail.rfind(b"PK\x05\x06", 0, -18)
    if end < 0:
        raise SourceError(_DAMAGED_ZIP)
    if end >= _ZIP64_END_OFFSET and tail.startswith(b"PK\x06\x06", end - _ZIP64_END_OFFSET):
        return struct.unpack_from("<32xQQ", tail, end - _ZIP64_END_OFFSET)
    return struct.unpack_from("<10xHI", tail, end)


def _open_zip_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    if member.flag_bits & _ZIP_ENCRYPTED:
        raise SourceError("is encrypted; unpack the archive with its password first")
    return archive.open(member)


def _zip_path(member: zipfile.ZipInfo) -> str:
    name = member.filename
    # macOS and Info-ZIP write UTF-8 without setting its flag.
    if not (name.isascii() or member.flag_bits & _ZIP_UTF8):
        as_utf8 = name.encode("cp437", "replace").decode("utf-8", "replace")
        name = name if "\ufffd" in as_utf8 or "?" in as_utf8 else as_utf8
    return _member_path(name)


def _member_path(name: str) -> str:
    parts = decode_name(name).replace("\\", "/").split("/")
    return "/".join(part for part in parts if part not in ("", ".", ".."))

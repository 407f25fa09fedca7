"""A plain URL of a score or an archive."""

import re
import zipfile
from collections.abc import Iterator
from contextlib import suppress
from typing import IO

import httpx

from scorestyle.errors import SourceError
from scorestyle.reading import is_score_name, looks_like_score, suffix_for
from scorestyle.sources.access import Access
from scorestyle.sources.addresses import redact
from scorestyle.sources.archives import is_archive_name, starts_like_archive
from scorestyle.sources.found import Found, ScoreFile
from scorestyle.sources.listings import ListingEntry, decode_name
from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.source import corpus_name
from scorestyle.sources.unpacking import Scope, unpack_file
from scorestyle.sources.web.answers import is_web_page
from scorestyle.sources.web.client import Client, Download

#: How much of a body is searched for its format, when neither the site nor the address names it.
_TELLING_BYTES = 2**16


class UrlSource(RemoteSource):
    """``https://example.org/scores.zip``."""

    def __init__(self, text: str) -> None:
        try:
            self._url = httpx.URL(text).copy_with(fragment=None)
            self._name = decode_name(self._url.path.rpartition("/")[2])
            self.corpus = corpus_name(self._name or self._url.host)
        except (httpx.InvalidURL, UnicodeError):
            raise SourceError(f"{redact(text)} is no valid address") from None
        self.canonical = str(self._url)

    def sites(self, access: Access) -> list[str]:
        return [self.canonical]

    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        with client.download(self.canonical) as download:
            try:
                yield from unpack_download(download, self._name, scope)
            except SourceError as error:
                raise SourceError(f"{redact(self.canonical)}: {error}") from None


def unpack_download(download: Download, name: str, scope: Scope) -> Iterator[Found]:
    """Yield the scores of a body; raise SourceError if it is an error page or nothing."""
    if not download.head.strip():
        raise SourceError("the answer is empty")
    if is_web_page(download.head):
        raise SourceError("the answer is a web page, not a score or an archive")
    names = [name, download.name]
    name = next((name for name in names if is_score_name(name) or is_archive_name(name)), "") or (
        (name or "download") + _suffix_of(download)
    )

    def reopen() -> IO[bytes]:
        stream = open(download.file.fileno(), "rb", closefd=False)  # noqa: SIM115
        stream.seek(0)
        return stream

    for found in unpack_file(ListingEntry(name, download.size, reopen), scope):
        if isinstance(found, ScoreFile) and found.path == name:
            _check_is_score(name, found.data)
        yield found


def _check_is_score(name: str, data: bytes) -> None:
    """Raise SourceError for an error message that came with status 200."""
    lacks_kern = name.lower().endswith(".krn") and not re.search(rb"\*\0?\*", data)
    if lacks_kern or is_web_page(data[:4096]) or not looks_like_score(name, data):
        raise SourceError("the answer is empty or an error message, not a score")


def _suffix_of(download: Download) -> str:
    if starts_like_archive(download.head):
        with suppress(zipfile.BadZipFile), zipfile.ZipFile(download.file) as archive:
            if "META-INF/container.xml" in (names := archive.namelist()):
                return ".mscz" if any(name.endswith(".mscx") for name in names) else ".mxl"
        return ""
    if suffix := suffix_for(download.file.read(_TELLING_BYTES)):
        return suffix
    raise SourceError("the answer is no score or archive of a known format")

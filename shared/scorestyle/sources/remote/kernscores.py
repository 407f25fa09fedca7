"""A KernScores collection with everything under it."""

import html
import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace
from urllib.parse import parse_qsl, urlencode

from scorestyle.errors import SourceError
from scorestyle.score import limits
from scorestyle.sources.access import Access
from scorestyle.sources.archives import Allowance, archive_listing, starts_like_archive
from scorestyle.sources.found import Found, Unreadable, within
from scorestyle.sources.listings import ListingEntry, decode_name
from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.remote.urls import unpack_download
from scorestyle.sources.unpacking import Scope, unpack_entries
from scorestyle.sources.web.answers import RefusalError
from scorestyle.sources.web.client import Client

_LOCATION = re.compile(r"[^\x00-\x1f\ud800-\udfff/?&]+(?:/[^\x00-\x1f\ud800-\udfff/?&]+)*")
_LINK_QUERY = re.compile(r"""href\s*=\s*["']?[^"'\s>?]*\?([^"'\s>#]*)""", re.IGNORECASE)
#: So many failed requests in a row mean that the site is down.
_MAX_FAILURES_IN_A_ROW = 10
_ADVICE = "GitHub has copies of the main collections: see the catalogue"


class KernScoresSource(RemoteSource):
    """``kernscores:mozart/sonatas``, or one file as ``kernscores:LOC/NAME.krn``."""

    def __init__(self, location: str) -> None:
        self._location = location.strip("/")
        if not _is_location(self._location):
            raise SourceError(
                "write a collection as kernscores:LOC, as in kernscores:mozart/sonatas"
            )
        self.canonical = f"kernscores:{self._location}"
        short_location = self._location.removeprefix("users/craig/").removesuffix(".krn")
        self.corpus = "kernscores-" + short_location.replace("/", "-")

    def sites(self, access: Access) -> list[str]:
        return [access.site_url("kernscores"), "https://kern.ccarh.org"]

    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        try:
            if self._location.endswith(".krn"):
                yield from _fetch_file(client, self._location)
                return
            is_empty = True
            for found in self._from_zip(client):
                is_empty = False
                yield found
            if is_empty:
                yield from self._from_pages(client)
        except SourceError as error:
            raise SourceError(f"{self.canonical}: {error}. {_ADVICE}") from None

    def _from_zip(self, client: Client) -> Iterator[Found]:
        """Take all in one request; yield nothing if the site does not build the zip."""
        url = _url(client, "cgi-bin/ksdata", l=self._location, format="recursive")
        try:
            with client.download(url) as download:
                if not starts_like_archive(download.head):
                    return
                listed = archive_listing(download.file, Allowance())()
                files = [
                    f for f in listed if isinstance(f, ListingEntry) and f.path.endswith(".krn")
                ]
                root = self._root_of([file.path for file in files])
                files = [replace(file, path=file.path.removeprefix(root)) for file in files]
                yield from within(self._location, unpack_entries(files, Scope()))
        except RefusalError:
            raise
        except SourceError:
            return

    def _root_of(self, paths: list[str]) -> str:
        """Members start at the collection's last folder or its whole location, alias resolved."""
        common = posixpath.commonpath([posixpath.dirname(path) for path in paths] or [""])
        folders, last = common.split("/"), self._location.rpartition("/")[2]
        if f"{common}/".startswith(f"{self._location}/"):
            return f"{self._location}/"
        return "/".join(folders[: folders.index(last) + 1] if last in folders else folders) + "/"

    def _from_pages(self, client: Client) -> Iterator[Found]:
        pending, seen, failures = [self._location], {self._location}, 0
        for location in pending:
            try:
                if location.endswith(".krn"):
                    yield from _fetch_file(client, location)
                else:
                    links = self._links(client.read(_url(client, "browse", l=location)))
                    pending += sorted(links - seen)
                    seen |= links
                failures = 0
            except SourceError as error:
                failures += 1
                is_final = location == self._location or failures >= _MAX_FAILURES_IN_A_ROW
                if is_final or isinstance(error, RefusalError):
                    raise
                yield Unreadable(location, str(error))
            if len(pending) > limits.MAX_ARCHIVE_MEMBERS:
                raise SourceError(f"it is past the limit of {limits.MAX_ARCHIVE_MEMBERS:,} files")
        if not any(location.endswith(".krn") for location in pending):
            raise SourceError("the site lists no scores there; check the location")

    def _links(self, page: bytes) -> set[str]:
        """Return the files on a page, and its collections that lie under this source."""
        links = set()
        for query in _LINK_QUERY.findall(page.decode("latin-1")):
            # html.unescape would take the start of a bare "&location" for an entity.
            fields = dict(parse_qsl(re.sub(r"&#?\w+;", lambda m: html.unescape(m[0]), query)))
            location = decode_name(fields.get("l") or fields.get("location", "")).strip("/")
            if fields.get("file", "").endswith(".krn"):
                links.add(f"{location}/{fields['file']}")
            elif "file" not in fields and location.startswith(f"{self._location}/"):
                links.add(location)
        return set(filter(_is_location, links))


def _is_location(text: str) -> bool:
    return bool(_LOCATION.fullmatch(text)) and ".." not in text and text.count("/") < 20


def _url(client: Client, page: str, **fields: str) -> str:
    return f"{client.access.site_url('kernscores')}/{page}?{urlencode(fields, safe='/')}"


def _fetch_file(client: Client, path: str) -> Iterator[Found]:
    location, _, name = path.rpartition("/")
    url = _url(client, "cgi-bin/ksdata", l=location, file=name, format="kern")
    if not client.allows(url):
        url = _url(client, "data", l=location, file=name)
    with client.download(url, limits.MAX_SCORE_BYTES) as download:
        yield from within(location, unpack_download(download, name, Scope()))

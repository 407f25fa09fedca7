"""A user, set or score on musescore.com, as far as the site lets a program go.

A login, a challenge or a rule of robots.txt ends the walk. Nothing here gets round one.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from html.parser import HTMLParser
from typing import Any

import httpx

from scorestyle.errors import SourceError
from scorestyle.score import limits
from scorestyle.sources.access import Access
from scorestyle.sources.addresses import redact
from scorestyle.sources.found import Found, Notice, Unreadable
from scorestyle.sources.listings import decode_name
from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.remote.urls import unpack_download
from scorestyle.sources.unpacking import Scope
from scorestyle.sources.web.answers import (
    DisallowedError,
    RefusalError,
    check_not_login,
    is_web_page,
)
from scorestyle.sources.web.client import Client

_LOCATION = re.compile(r"(?:user/\d+|\w[\w.-]*)(?:/(?:sets|scores)/\d+|/sheetmusic)?", re.ASCII)
_SCORE_ID = re.compile(r"/scores/(\d+)")
_MAX_PAGES = 1000
_SCORES_SHOWN = 100
_ADVICE = (
    "Download the scores in your browser, as the site's terms allow, and ingest their folder; "
    "or ingest musescore:pdmx, the archive of its public-domain scores"
)


class MuseScoreSource(RemoteSource):
    """``musescore:user/123``, ``musescore:user/123/sets/456`` or ``musescore:NAME``."""

    def __init__(self, location: str) -> None:
        self._location = location.strip("/")
        if not _LOCATION.fullmatch(self._location):
            raise SourceError(
                "write musescore:pdmx, musescore:user/ID or musescore:user/ID/sets/ID"
            )
        self.canonical = f"musescore:{self._location}"
        self.corpus = "musescore-" + self._location.replace("/", "-")

    def sites(self, access: Access) -> list[str]:
        return [access.site_url("musescore")]

    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        pending: dict[str, str] = {}
        try:
            for path, title in self._list(client):
                pending[path] = title
            for path in list(pending):
                yield from _fetch_score(client, path)
                del pending[path]
        except SourceError as error:
            site = redact(client.access.site_url("musescore"))
            for path, title in list(pending.items())[:_SCORES_SHOWN]:
                yield Notice(f"not downloaded: {site}{path} {title}".strip())
            left = f" Scores not downloaded: {len(pending)}." if pending else ""
            raise SourceError(f"{self.canonical}: {error}.{left} {_ADVICE}") from None

    def _list(self, client: Client) -> Iterator[tuple[str, str]]:
        """Yield the path and title of each score, page by page."""
        if _SCORE_ID.search(self._location):
            yield f"/{self._location}", ""
            return
        seen: set[str] = set()
        for number in range(1, _MAX_PAGES + 1):
            query = f"?page={number}" if number > 1 else ""
            page = _read_page(client, f"/{self._location}{query}")
            scores = {path: title for path, title in page.scores() if path not in seen}
            if not scores and not seen and "scores" not in page.data:
                raise SourceError("the page shows a program no list of scores")
            yield from scores.items()
            seen.update(scores)
            if not scores or not page.has_more_than(len(seen)):
                return
        raise SourceError(f"the list is past the limit of {_MAX_PAGES:,} pages")


def _fetch_score(client: Client, path: str) -> Iterator[Found]:
    """Follow the download link that a score's page offers to any visitor."""
    name = path.rpartition("/")[2]
    try:
        link = _read_page(client, path).download_link()
        if not link:
            raise RefusalError("the site offers no download without a login")
        url = httpx.URL(client.access.site_url("musescore")).join(link)
        check_not_login(url)
        with client.download(str(url), limits.MAX_SCORE_BYTES) as download:
            if is_web_page(download.head):
                raise RefusalError("the site answers a download with a web page, such as its login")
            # Sites name a download by its title, which two scores may share.
            yield from unpack_download(replace(download, name=""), name, Scope())
    except (RefusalError, DisallowedError):
        raise
    except (SourceError, httpx.InvalidURL) as error:
        yield Unreadable(name, str(error))


def _read_page(client: Client, path: str) -> "_Page":
    parser = _PageParser()
    parser.feed(client.read(client.access.site_url("musescore") + path).decode(errors="replace"))
    return parser.page


@dataclass
class _Page:
    """The JSON under ``store.page.data`` and, for pages that have none, the links."""

    data: dict[str, Any] = field(default_factory=dict)
    #: Each link's ``rel`` and address.
    links: list[tuple[str, str]] = field(default_factory=list)

    def scores(self) -> Iterator[tuple[str, str]]:
        listed = [
            (f"{score.get('url') or ''} /scores/{score.get('id')}", score.get("title") or "")
            for score in self._objects("scores")
        ]
        for address, title in listed or [
            (href, "") for rel, href in self.links if rel == "bookmark"
        ]:
            if path := re.search(r"(?:/user/\d+|(?<!/)/[\w.-]+)?/scores/\d+", address, re.ASCII):
                yield path[0], decode_name(str(title))

    def has_more_than(self, count: int) -> bool:
        pagination = self.data.get("pagination")
        if isinstance(pagination, dict) and str(pagination.get("totalCount")).isdecimal():
            return int(pagination["totalCount"]) > count
        return any(rel == "next" for rel, _ in self.links)

    def download_link(self) -> str:
        offered = {str(o.get("type")): o.get("url") for o in self._objects("type_download_list")}
        linked = (
            href for _, href in self.links if re.search(r"/download/.*(?:xml|mxl|mscz)", href)
        )
        return str(offered.get("mxl") or offered.get("mscz") or next(linked, ""))

    def _objects(self, key: str) -> list[dict[str, Any]]:
        value = self.data.get(key)
        return [item for item in value if isinstance(item, dict)] if isinstance(value, list) else []


class _PageParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.page = _Page()

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = {name: value or "" for name, value in attrs}
        if "href" in values:
            self.page.links.append((values.get("rel", ""), values["href"]))
        if "js-" in values.get("class", ""):
            for name, value in values.items():
                with suppress(ValueError, KeyError, TypeError, RecursionError):
                    if name.startswith("data-"):
                        self.page.data = dict(json.loads(value)["store"]["page"]["data"])

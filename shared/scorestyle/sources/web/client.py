"""Fetch URLs politely: under our own name, as robots.txt allows, in turn, and seldom twice."""

import logging
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path
from typing import IO

import httpx
from protego import Protego

from scorestyle.errors import SourceError
from scorestyle.score import limits
from scorestyle.sources.access import Access
from scorestyle.sources.listings import decode_name
from scorestyle.sources.web import answers, delays
from scorestyle.sources.web.answers import (
    DisallowedError,
    MissingError,
    PassingError,
    RefusalError,
    shown,
)
from scorestyle.sources.web.cache import Slot, Version, prepare_cache
from scorestyle.sources.web.transfer import receive, request_headers

ROBOT_NAME = "scorestyle"
MAX_PAGE_BYTES = 16 * limits.MIB
_TRIES = 4
_REDIRECTS = 10
_TIMEOUT_SECONDS = 60
#: A job stops rather than wait longer for its turn.
_LONGEST_WAIT = 120
_LONGEST_PAUSE = 86400

# These log every URL in full, with any token in it.
for _library in ("httpx", "httpcore"):
    logging.getLogger(_library).setLevel(logging.WARNING)


@dataclass(frozen=True)
class Download:
    """A whole body on disk."""

    file: IO[bytes]
    size: int
    #: The name that the site gives it, or else the end of its last address.
    name: str
    #: Its first bytes.
    head: bytes


@contextmanager
def open_client(access: Access) -> Iterator["Client"]:
    """Give a client for one walk. Without a cache folder, downloads last only as long."""
    headers = {
        "User-Agent": f"{ROBOT_NAME}/{version('scorestyle')} (collects music scores for research)",
        "Accept-Encoding": "identity",
    }
    with ExitStack() as stack:
        folder = access.cache_folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        http = stack.enter_context(httpx.Client(headers=headers, timeout=_TIMEOUT_SECONDS))
        yield Client(access, http, folder)


def check_url(url: httpx.URL, access: Access) -> None:
    """Raise SourceError unless a request may go to this address."""
    is_well_formed = url.host and "%" not in url.host and 0 < (url.port or 80) < 65536
    if url.scheme not in ("http", "https") or not is_well_formed:
        raise SourceError(f"{shown(url)} is no http or https address")
    if not access.allows_host(url.host, url.port):
        raise SourceError(
            f"{url.netloc.decode()} is not a host that the operator allows; add it to "
            "SCORESTYLE_ALLOWED_HOSTS and restart the server"
        )


def _trouble(error: httpx.HTTPError) -> str:
    if isinstance(error, httpx.TimeoutException):
        return "the site takes too long"
    return (
        "there is no connection"
        if isinstance(error, httpx.ConnectError)
        else "the answer broke off"
    )


class Client:
    """Every method raises a SourceError whose message holds no secret."""

    def __init__(self, access: Access, http: httpx.Client, cache_folder: Path) -> None:
        self.access = access
        self._http = http
        self._folder = cache_folder
        self._reserve_turn = access.reserve_turn or delays.reserve_in_process
        self._robots: dict[str, Protego] = {}
        with self._disk_errors():
            prepare_cache(cache_folder)

    def allows(self, url: str) -> bool:
        """Tell whether robots.txt lets us ask for a URL."""
        return self._robots_of(httpx.URL(url)).can_fetch(url, ROBOT_NAME)

    def read(self, url: str, max_bytes: int = MAX_PAGE_BYTES) -> bytes:
        """Return a body that fits in memory."""
        with self.download(url, max_bytes) as download:
            return download.file.read()

    @contextmanager
    def download(
        self,
        url: str,
        max_bytes: int = 0,
        *,
        md5: str = "",
        reuse_if: Callable[[bytes], bool] | None = None,
    ) -> Iterator[Download]:
        """Give a URL's current body.

        A cached copy needs no request if it has the checksum ``md5``, or if its first bytes
        pass ``reuse_if``.
        """
        slot = Slot(self._folder, url)
        with self._disk_errors(), slot.lock:
            kept = slot.whole.version()
            if not (
                kept and ((md5 and kept.md5 == md5) or (reuse_if and reuse_if(slot.whole.head())))
            ):
                self._fetch(httpx.URL(url), slot, max_bytes or limits.MAX_DOWNLOAD_BYTES, md5)
            slot.whole.mark_used()
            name, size = (slot.whole.version() or Version()).file_name, slot.whole.size()
            head, file = slot.whole.head(), slot.whole.path.open("rb")
        with file:
            answers.check_not_challenge(httpx.URL(url), head)
            yield Download(file, size, decode_name(name), head)

    @contextmanager
    def _disk_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cause = (error.strerror or "it is in use").lower()
            raise SourceError(f"cannot keep downloads in {self._folder}: {cause}") from None

    def _fetch(
        self, url: httpx.URL, slot: Slot, max_bytes: int, md5: str = "", *, is_robots: bool = False
    ) -> None:
        """Try until the body is whole. A try that brings a further megabyte is not counted."""
        failures, most_received = 0, slot.partial.size()
        while True:
            try:
                with closing(self._get(url, request_headers(slot, md5), is_robots)) as response:
                    return receive(response, slot, max_bytes, md5)
            except (httpx.InvalidURL, UnicodeError):
                raise SourceError(f"{shown(url)} is or leads to a malformed address") from None
            except httpx.HTTPError as error:
                # The library's own words may repeat the address.
                failure = PassingError(f"{shown(url)} cannot be fetched: {_trouble(error)}")
            except PassingError as error:
                failure = error
            failures += slot.partial.size() < most_received + limits.MIB
            most_received = max(most_received, slot.partial.size())
            if failures >= _TRIES:
                kind = RefusalError if failure.is_limit else SourceError
                raise kind(f"{failure}, after {_TRIES} tries")
            time.sleep(min(self.access.crawl_delay * 2**failures, _LONGEST_WAIT))

    def _get(self, url: httpx.URL, headers: dict[str, str], is_robots: bool) -> httpx.Response:
        """Follow redirects, holding each address to the same rules as the first."""
        first_url = url
        for _ in range(_REDIRECTS):
            check_url(url, self.access)
            delay = self.access.crawl_delay
            if not is_robots:
                robots = self._robots_of(url)
                if not robots.can_fetch(str(url), ROBOT_NAME):
                    raise DisallowedError(f"the site's robots.txt does not allow {shown(url)}")
                delay = max(delay, min(robots.crawl_delay(ROBOT_NAME) or 0, _LONGEST_PAUSE))
            response = self._send(url, headers, delay)
            if not response.has_redirect_location:
                return response
            response.close()
            url = url.join(response.headers["location"])
            answers.check_not_login(url)
        raise SourceError(f"{shown(first_url)} redirects more than {_REDIRECTS} times")

    def _send(self, url: httpx.URL, headers: dict[str, str], delay: float) -> httpx.Response:
        host = url.netloc.decode()
        wait = self._reserve_turn(host, delay)
        if wait > _LONGEST_WAIT:
            raise RefusalError(f"{host} asks for a pause; try again in {wait / 60:.0f} minutes")
        time.sleep(max(wait, 0))
        request = self._http.build_request("GET", url, headers=headers)
        response = self._http.send(request, stream=True)
        try:
            answers.check_status(response)
        except SourceError as error:
            response.close()
            if isinstance(error, PassingError) and error.retry_after > 0:
                # Booked as a turn, the pause binds every worker.
                self._reserve_turn(host, min(error.retry_after, _LONGEST_PAUSE))
            raise
        return response

    def _robots_of(self, url: httpx.URL) -> Protego:
        """As RFC 9309 says: a missing robots.txt allows all, and an unreachable one nothing."""
        address = f"{url.scheme}://{url.netloc.decode()}/robots.txt"
        if address not in self._robots:
            check_url(url, self.access)
            slot = Slot(self._folder, address + " as rules")
            try:
                with self._disk_errors(), slot.lock:
                    self._fetch(httpx.URL(address), slot, MAX_PAGE_BYTES, is_robots=True)
                    rules = slot.whole.path.read_text("utf-8-sig", "replace")
            except (MissingError, answers.ForbiddenError):
                rules = ""
            except RefusalError:
                raise
            except SourceError as error:
                raise RefusalError(f"{error}, so nothing may be fetched there now") from None
            self._robots[address] = Protego.parse(rules)
        return self._robots[address]

"""What the sources on the web have in common."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import replace

import httpx

from scorestyle.errors import SourceError
from scorestyle.sources.access import Access
from scorestyle.sources.catalogue import CATALOGUE
from scorestyle.sources.found import Found
from scorestyle.sources.listings import READ_ERRORS, failure_reason
from scorestyle.sources.source import Source
from scorestyle.sources.unpacking import Scope
from scorestyle.sources.web.client import Client, check_url, open_client


class RemoteSource(Source):
    """A source that is fetched through the polite client."""

    @abstractmethod
    def sites(self, access: Access) -> list[str]:
        """Return the address where it starts, then those that the site itself leads to."""

    @abstractmethod
    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        """Yield its scores."""

    def is_in_catalogue(self) -> bool:
        """Tell whether anyone may ask for it."""
        return any(self.canonical in collection.sources for collection in CATALOGUE.values())

    def check(self, access: Access) -> None:
        if not self.is_in_catalogue():
            check_url(httpx.URL(self.sites(access)[0]), access)

    def walk(self, access: Access, scope: Scope) -> Iterator[Found]:
        own_hosts = [httpx.URL(site).netloc.decode() for site in self.sites(access)]
        with open_client(replace(access, allowed_hosts=[*access.allowed_hosts, *own_hosts])) as web:
            try:
                yield from self.fetch(web, scope)
            except SourceError:
                raise
            except READ_ERRORS as error:
                raise SourceError(
                    f"the download of {self.corpus} {failure_reason(error)}"
                ) from None

"""A name from the catalogue, which stands for one or more sources."""

from collections.abc import Callable, Iterator

from scorestyle.errors import SourceError
from scorestyle.sources.access import Access
from scorestyle.sources.catalogue import CATALOGUE
from scorestyle.sources.found import Found, Notice, Unreadable
from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.unpacking import Scope
from scorestyle.sources.web.answers import RefusalError
from scorestyle.sources.web.client import Client


class CatalogueSource(RemoteSource):
    """``piano-periods``, or in full ``catalogue:piano-periods``."""

    def __init__(self, name: str, parse: Callable[[str], RemoteSource]) -> None:
        self.corpus = name.lower()
        if self.corpus not in CATALOGUE:
            raise SourceError(f"the catalogue has no {name!r}; it has {', '.join(CATALOGUE)}")
        self.canonical = f"catalogue:{self.corpus}"
        self._members = [parse(source) for source in CATALOGUE[self.corpus].sources]

    def is_in_catalogue(self) -> bool:
        return True

    def sites(self, access: Access) -> list[str]:
        return [site for member in self._members for site in member.sites(access)]

    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        """A member that has gone is one failure, while a refusal ends the walk."""
        yield Notice(f"Terms of {self.corpus}: {CATALOGUE[self.corpus].terms}")
        for member in self._members:
            try:
                yield from member.fetch(client, scope)
            except SourceError as error:
                if isinstance(error, RefusalError) or len(self._members) == 1:
                    raise
                yield Unreadable(member.canonical, str(error))

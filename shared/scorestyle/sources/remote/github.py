"""A GitHub repository, fetched as one archive."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from urllib.parse import quote

from scorestyle.errors import SourceError
from scorestyle.sources.access import Access
from scorestyle.sources.archives import Allowance, archive_listing, starts_like_archive
from scorestyle.sources.catalogue import known_labels
from scorestyle.sources.found import Found, Notice, under_labels, within
from scorestyle.sources.listings import Listed, ListingEntry
from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.remote.editions import EDITIONS
from scorestyle.sources.unpacking import Scope, unpack_listing
from scorestyle.sources.web.answers import DisallowedError, MissingError
from scorestyle.sources.web.client import Client

_LOCATION = re.compile(
    r"(\w[\w-]*)/([\w.-]*\w[\w.-]*?)(?:\.git)?(/[^@]*)?(?:@(\w[\w./+-]*))?", re.A
)
_DOWNLOAD_SITE = "https://codeload.github.com"


def github_sites(access: Access) -> list[str]:
    """Return the addresses that fetching a repository may lead to."""
    return [access.site_url("github"), access.site_url("github-api"), _DOWNLOAD_SITE]


class GithubSource(RemoteSource):
    """``github:OWNER/REPO``, with an optional ``/FOLDER`` and ``@REF``."""

    def __init__(self, location: str) -> None:
        parts = _LOCATION.fullmatch(location)
        if not parts or ".." in location:
            raise SourceError("write a repository as github:OWNER/REPO[/FOLDER][@REF]")
        self._owner, self.corpus = parts[1], parts[2]
        self._folder, self._ref = (parts[3] or "").strip("/"), parts[4] or "HEAD"
        path = f"{self._owner}/{self.corpus}/{self._folder}".rstrip("/")
        self.canonical = f"github:{path}@{self._ref}".removesuffix("@HEAD")

    def sites(self, access: Access) -> list[str]:
        return github_sites(access)

    def fetch(self, client: Client, scope: Scope) -> Iterator[Found]:
        known = known_labels(f"{self._owner}/{self.corpus}")
        with self.open(client) as files:
            yield from within(self.corpus, under_labels(known, self._scores(files, scope)))

    @contextmanager
    def open(self, client: Client, *, reuse: bool = False) -> Iterator[list[Listed]]:
        """Give the repository's files. With ``reuse``, an earlier download is taken as it is."""
        reuse_if = starts_like_archive if reuse else None
        try:
            with client.download(self._archive_url(client), reuse_if=reuse_if) as download:
                if not starts_like_archive(download.head):
                    raise SourceError(f"{self.canonical}: the answer is no archive")
                listing = archive_listing(download.file, Allowance())
                yield [_without_root(listed) for listed in listing()]
        except MissingError as error:
            raise SourceError(
                f"there is no public repository or ref of that name ({error})"
            ) from None
        except DisallowedError as error:
            raise SourceError(f"{error}; clone the repository and ingest its folder") from None

    def _archive_url(self, client: Client) -> str:
        """Where robots.txt closes the archive links, it points programs to the API."""
        repository, ref = f"{self._owner}/{self.corpus}", quote(self._ref)
        link = f"{client.access.site_url('github')}/{repository}/archive/{ref}.zip"
        if client.allows(link):
            return link
        zipball = f"{client.access.site_url('github-api')}/repos/{repository}/zipball"
        return zipball if ref == "HEAD" else f"{zipball}/{ref}"

    def _scores(self, files: list[Listed], scope: Scope) -> Iterator[Found]:
        chosen = [file for file in files if self._is_wanted(file.path)]
        if self._folder and not chosen:
            raise SourceError(f"{self.canonical}: the repository has no such folder")
        if any(isinstance(file, ListingEntry) and file.path == ".gitmodules" for file in chosen):
            yield Notice(f"{self.canonical} has submodules; name each as a source of its own")
        if edition := EDITIONS.get(self._owner.lower()):
            entries = {file.path: file for file in files if isinstance(file, ListingEntry)}
            taken = 0
            for found in edition(entries, self._is_wanted):
                taken += 1
                yield found
            if taken < len(chosen):
                yield Notice(
                    f"{self.canonical}: each score is taken once; other copies, tables and "
                    f"documents left out: {len(chosen) - taken:,}"
                )
        else:
            yield from unpack_listing(lambda: iter(chosen), scope)

    def _is_wanted(self, path: str) -> bool:
        return not self._folder or f"{path}/".startswith(f"{self._folder}/")


def _without_root(listed: Listed) -> Listed:
    """Drop the archive's one top folder, whose name changes with each commit."""
    return replace(listed, path=listed.path.partition("/")[2])

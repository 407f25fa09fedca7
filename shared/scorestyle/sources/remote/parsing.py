"""From the text of a remote source to its kind."""

import re
from urllib.parse import unquote

from scorestyle.sources.remote.base import RemoteSource
from scorestyle.sources.remote.collections import CatalogueSource
from scorestyle.sources.remote.github import GithubSource
from scorestyle.sources.remote.kernscores import KernScoresSource
from scorestyle.sources.remote.musescore import MuseScoreSource
from scorestyle.sources.remote.panorama import PanoramaSource
from scorestyle.sources.remote.pdmx import PdmxSource
from scorestyle.sources.remote.urls import UrlSource

_GITHUB_PAGE = re.compile(
    r"https://github\.com/([^/?#]+/[^/?#]+?)(?:\.git|/tree/([^/?#]+)(/[^?#]*)?)?/?"
)
#: The link behind "Download ZIP", and the address that it leads to.
_GITHUB_ARCHIVE = re.compile(
    r"https?://(?:www\.|codeload\.)?github\.com/([^/?#]+/[^/?#]+)"
    r"/(?:archive|zip|tar\.gz|zipball|tarball)/(?:refs/(?:heads|tags)/)?([^?#]+?)(?:\.zip|\.tar\.gz)?"
)
_MUSESCORE_PAGE = re.compile(r"https://(?:www\.)?musescore\.com/([^?#]*).*")


def parse_remote(text: str) -> RemoteSource:
    """Return the source that a text names. A site's page stands for the source that it shows."""
    if page := _GITHUB_PAGE.fullmatch(text):
        return GithubSource(f"{page[1]}{page[3] or ''}@{page[2] or 'HEAD'}")
    if link := _GITHUB_ARCHIVE.fullmatch(text):
        return GithubSource(f"{link[1]}@{unquote(link[2])}")
    if page := _MUSESCORE_PAGE.fullmatch(text):
        return MuseScoreSource(page[1])
    scheme, colon, rest = text.partition(":")
    match scheme.lower() if colon else "catalogue":
        case "catalogue" if (rest if colon else text).lower() == PanoramaSource.corpus:
            return PanoramaSource()
        case "catalogue":
            return CatalogueSource(rest if colon else text, parse_remote)
        case "github":
            return GithubSource(rest)
        case "kernscores":
            return KernScoresSource(rest)
        case "musescore" if rest.partition("?")[0].lower() == "pdmx":
            return PdmxSource(rest.partition("?")[2])
        case "musescore":
            return MuseScoreSource(rest)
        case _:
            return UrlSource(text)

"""From the text of a source to its files."""

import io
import os
import posixpath
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from scorestyle.errors import SourceError
from scorestyle.sources.access import UNRESTRICTED, Access
from scorestyle.sources.catalogue import CATALOGUE
from scorestyle.sources.found import Found, Notice
from scorestyle.sources.listings import ListingEntry, decode_name
from scorestyle.sources.local import LocalSource, Music21Source
from scorestyle.sources.source import Source
from scorestyle.sources.unpacking import Scope, unpack_file

_SCHEMES = ("catalogue", "github", "kernscores", "musescore")


def walk(
    source: str, *, access: Access = UNRESTRICTED, with_labels: bool = True
) -> Iterator[Found]:
    """Yield a source's files, lazily and in a fixed order, each under a path of its own.

    Parameters
    ----------
    source
        A path, a URL, a name from the catalogue, or a text such as ``github:OWNER/REPO``.
    access
        What may be reached, and where downloads are kept.
    with_labels
        Whether to apply the source's own ``labels.csv``.

    Raises
    ------
    SourceError
        If the source fails as a whole.
    LabelError
        If its ``labels.csv`` cannot be understood.

    Examples
    --------
    >>> [file.path for file in walk("music21:bach/bwv66.6")]
    ['bach/bwv66.6.mxl']
    """
    parsed = _parse(source)
    parsed.check(access)
    yield from _with_distinct_paths(parsed.walk(access, Scope(with_labels)))


def walk_upload(name: str, data: bytes, *, with_labels: bool = True) -> Iterator[Found]:
    r"""Yield the files of an uploaded score or archive, as :func:`walk` does.

    Examples
    --------
    >>> [file.path for file in walk_upload("book.abc", b"X:1\nK:C\nC\n\nX:2\nK:G\nG\n")]
    ['book.abc/1.abc', 'book.abc/2.abc']
    """
    file_name = re.split(r"[/\\]", decode_name(name))[-1] or "upload"
    entry = ListingEntry(file_name, len(data), lambda: io.BytesIO(data))
    return _with_distinct_paths(unpack_file(entry, Scope(with_labels)))


def check_source(source: str, access: Access) -> None:
    """Raise SourceError if a source is malformed, missing or not allowed. Uses no network."""
    _parse(source).check(access)


def canonical_source(source: str) -> str:
    """Return a source's text in a form that means the same in any working folder.

    Examples
    --------
    >>> canonical_source("https://github.com/craigsapp/joplin/archive/refs/heads/master.zip")
    'github:craigsapp/joplin@master'
    """
    return _parse(source).canonical


def is_remote(source: str) -> bool:
    """Tell whether walking a source uses the network."""
    return _parse(source).is_remote


def default_corpus(source: str) -> str:
    """Return the corpus that a source's scores join unless the user names one.

    Examples
    --------
    >>> default_corpus("scores/quartets.tar.gz")
    'quartets'
    """
    return _parse(source).corpus


def _parse(text: str) -> Source:
    if not text.strip() or "\0" in text:
        raise SourceError("the source is empty or holds a NUL character")
    scheme, colon, rest = text.strip().partition(":")
    if colon and scheme.lower() == "music21":
        return Music21Source(rest)
    if not os.path.lexists(text) and (
        text.strip().lower() in CATALOGUE
        or (colon and (scheme.lower() in _SCHEMES or "//" in rest))
    ):
        from scorestyle.sources.remote.parsing import parse_remote  # loads the HTTP client

        return parse_remote(text.strip())
    return LocalSource(text)


def _with_distinct_paths(found: Iterable[Found]) -> Iterator[Found]:
    """Number the repeats of a path, which archives allow, so that none replaces another."""
    seen: Counter[str] = Counter()
    for item in found:
        while not isinstance(item, Notice):
            seen[item.path] += 1
            if seen[item.path] == 1:
                break
            stem, suffix = posixpath.splitext(item.path)
            item = replace(item, path=f"{stem} ({seen[item.path]}){suffix}")
        yield item

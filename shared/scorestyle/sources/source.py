"""What every kind of source offers."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from scorestyle.reading import is_score_name
from scorestyle.sources.access import Access
from scorestyle.sources.archives import ARCHIVE_SUFFIXES
from scorestyle.sources.found import Found
from scorestyle.sources.listings import decode_name
from scorestyle.sources.unpacking import Scope


class Source(ABC):
    """A place that holds scores. Making one raises SourceError if its text is malformed."""

    is_remote = True
    #: Its text in one spelling, which means the same in any working folder.
    canonical: str
    #: The corpus that its scores join unless the user names one.
    corpus: str

    @abstractmethod
    def check(self, access: Access) -> None:
        """Raise SourceError if it is missing or not allowed, without using the network."""

    @abstractmethod
    def walk(self, access: Access, scope: Scope) -> Iterator[Found]:
        """Yield its scores, in the same order each time."""


def corpus_name(file_name: str) -> str:
    """Return a file's name without the suffix of an archive or a score."""
    name = decode_name(file_name)
    for suffix in ARCHIVE_SUFFIXES:
        if name.lower().endswith(suffix):
            return name[: -len(suffix)] or "scores"
    return (name.rpartition(".")[0] if is_score_name(name) else name) or "scores"

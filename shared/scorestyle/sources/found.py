"""What walking a source yields."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from scorestyle.errors import SourceError


@dataclass(frozen=True)
class ScoreFile:
    """The bytes of one score."""

    #: Relative to the source's root, with forward slashes; a lone file's name.
    path: str
    data: bytes
    #: From the source's own label files and tables, by lower-case column. An empty cell is "".
    labels: Mapping[str, str] = field(default_factory=dict)
    #: The folder or archive that ``path`` starts from, for label rows that name it too.
    root: str = field(default="", compare=False)
    #: The source that it came from; set by a job that walks several.
    origin: str | None = None
    #: From the table given with the job, as by ``--labels``.
    #: They outrank ``labels``, in later jobs too.
    user_labels: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Unreadable:
    """A score or an inner archive that could not be fetched or unpacked."""

    path: str
    reason: str
    #: As for a :class:`ScoreFile`, so that its label row is not reported as unused.
    root: str = field(default="", compare=False)


@dataclass(frozen=True)
class Skipped:
    """A file in a folder or an archive that is no score. It is reported, but is no failure."""

    path: str
    reason: str


@dataclass(frozen=True)
class Notice:
    """Something the user should hear that is no score's failure, such as an unused label row."""

    message: str


Found = ScoreFile | Unreadable | Skipped | Notice


def require_scores(name: str, found: Iterable[Found]) -> Iterator[Found]:
    """Pass a walk on, and end with an error if it had no score: that is a mistake, not a result."""
    is_empty, example = True, ""
    for thing in found:
        is_empty = is_empty and isinstance(thing, Skipped | Notice)
        if isinstance(thing, Skipped) and not example:
            example = f" ({thing.path}: {thing.reason})"
        yield thing
    if is_empty:
        raise SourceError(f"{name}: there are no score files in it{example}")


def within(folder: str, found: Iterable[Found]) -> Iterator[Found]:
    """Put a folder before each path."""
    for item in found:
        yield item if isinstance(item, Notice) else replace(item, path=f"{folder}/{item.path}")


def under_labels(labels: Mapping[str, str], found: Iterable[Found]) -> Iterator[Found]:
    """Give each score these labels, except where it has its own."""
    for item in found:
        if isinstance(item, ScoreFile):
            item = replace(item, labels={**labels, **{k: v for k, v in item.labels.items() if v}})
        yield item

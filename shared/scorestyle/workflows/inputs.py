"""Whatever a caller may give as a score, turned into named files and note tables."""

import io
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, TypeAlias, cast

from scorestyle.errors import ScoreError, SourceError, UsageError
from scorestyle.reading import advice_for, is_score_name, suffix_for
from scorestyle.score.tables import Score
from scorestyle.sources import is_remote, redact, walk, walk_upload
from scorestyle.sources.archives import starts_like_archive
from scorestyle.sources.found import Found, Notice, ScoreFile, Skipped, Unreadable, require_scores

if TYPE_CHECKING:
    from music21.stream import Stream

PathLike = str | os.PathLike[str]
ScoreInput: TypeAlias = "PathLike | Score | bytes | IO[bytes] | IO[str] | Stream[Any]"
OnSkip = Callable[[Skipped], object]

_BYTES = (bytes, bytearray, memoryview)


@dataclass(frozen=True)
class NamedScore:
    """A score that needs no reading."""

    path: str
    score: Score


def score_inputs(given: object) -> Iterator[ScoreInput]:
    """Yield one input, or each of several. Anything else raises UsageError.

    Examples
    --------
    >>> list(score_inputs("a.krn")), list(score_inputs(("a.krn", b"X:1")))
    (['a.krn'], ['a.krn', b'X:1'])
    """
    is_several = isinstance(given, Iterable) and not _is_input(given)
    return map(_checked, cast(Iterable[object], given) if is_several else [given])


def input_name(given: ScoreInput, position: int = 1) -> str:
    """Return what results call an input: its path or, failing that, its position from 1.

    >>> input_name("sonata.krn"), input_name(b"X:1", 2)
    ('sonata.krn', '<score 2>')
    """
    name = given if isinstance(given, str | os.PathLike) else getattr(given, "name", None)
    return (
        redact(os.fsdecode(name)) if isinstance(name, str | os.PathLike) else f"<score {position}>"
    )


def open_input(
    given: ScoreInput, position: int = 1, *, marks: bool = False, on_skip: OnSkip | None = None
) -> Iterator[ScoreFile | NamedScore | Unreadable]:
    r"""Yield at least one score or failure, each under a name that starts with the input's.

    ``position`` names an input that has no path. The other parameters are ``map_scores``'s.

    >>> [file.path for file in open_input(b"X:1\nK:C\nC\n\nX:2\nK:G\nG\n")]
    ['<score 1>.abc/1.abc', '<score 1>.abc/2.abc']
    """
    name = input_name(_checked(given), position)
    try:
        if isinstance(given, str | os.PathLike):
            path = os.fsdecode(given)
            own_name = None if os.path.isdir(path) else Path(path).name  # noqa: PTH112
            yield from under_name(name, _walk_locally(path), own_name=own_name, on_skip=on_skip)
        elif isinstance(given, Score):
            if marks and given.marks is None:
                raise ScoreError("it was read without its marks; read it with scorestyle.read")
            yield NamedScore(name, given)
        elif _is_stream(given):
            from scorestyle.reading.streams import score_from_stream

            yield NamedScore(name, score_from_stream(given, marks=marks))
        else:
            yield from _open_bytes(name, _bytes_of(given), on_skip)
    except ScoreError as error:
        yield Unreadable(name, str(error))


def under_name(
    name: str, found: Iterable[Found], *, own_name: str | None, on_skip: OnSkip | None = None
) -> Iterator[ScoreFile | Unreadable]:
    """Put a source's name before its scores' paths. Yields at least one score or failure.

    A lone file's path is already its ``own_name``, which ``name`` then replaces. ``on_skip`` is
    called for each file that is no score.
    """
    try:
        for file in require_scores(name, found):
            if isinstance(file, Notice):
                continue
            head, slash, rest = file.path.partition("/")
            inner = slash + rest if head == own_name else f"/{file.path}"
            file = replace(file, path=name.rstrip("/") + inner)
            if not isinstance(file, Skipped):
                yield file
            elif on_skip:
                on_skip(file)
    except SourceError as error:
        yield Unreadable(name, str(error).removeprefix(f"{name}: "))


def _is_input(given: object) -> bool:
    is_plain = isinstance(given, (str, os.PathLike, Score, *_BYTES))
    return is_plain or _is_stream(given) or callable(getattr(given, "read", None))


def _is_stream(given: object) -> bool:
    """Nothing can be a stream before music21, which takes a second, is imported."""
    return isinstance(given, getattr(sys.modules.get("music21.stream"), "Stream", ()))


def _checked(given: object) -> ScoreInput:
    if not _is_input(given):
        raise UsageError(
            "a score must be a path, a Score, bytes, an open file or a music21 stream, "
            f"not {'None' if given is None else type(given).__name__}"
        )
    return cast(ScoreInput, given)


def _walk_locally(path: str) -> Iterator[Found]:
    if "\n" in path and not os.path.lexists(path):
        raise SourceError("a string is taken as a path; give a score's text as bytes")
    if is_remote(path):
        raise SourceError("not a file or folder here; only `scorestyle ingest` downloads")
    yield from walk(path, with_labels=False)


def _bytes_of(given: Any) -> bytes:
    if isinstance(given, _BYTES):
        return bytes(given)
    try:
        # Python would decode by the locale, and a score may be binary or name its own encoding.
        if isinstance(given, io.TextIOWrapper) and given.seekable() and given.tell() == 0:
            given = given.buffer
        data = given.read()
    except (OSError, ValueError):
        raise ScoreError("the file cannot be read; open it with mode 'rb'") from None
    return data.encode(errors="replace") if isinstance(data, str) else bytes(data)


def _open_bytes(name: str, data: bytes, on_skip: OnSkip | None) -> Iterator[ScoreFile | Unreadable]:
    """Where the name does not tell the format, the content does."""
    if not data:
        raise ScoreError("it is empty, or the file has been read to its end already")
    if not is_score_name(name):
        if suffix := suffix_for(data):
            name += suffix
        elif not starts_like_archive(data[:512]):
            advice = advice_for(name, data) or "its content is in no format that can be read"
            raise ScoreError(f"not a score file: {advice}")
    own_name = Path(name).name
    found = walk_upload(own_name, data, with_labels=False)
    return under_name(name, found, own_name=own_name, on_skip=on_skip)

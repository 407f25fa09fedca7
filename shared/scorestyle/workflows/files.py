"""Applying a function to the scores in files, folders and archives, with no database."""

import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path
from typing import Generic, TypeVar

from scorestyle.errors import ScoreError, ScorestyleError, SourceError
from scorestyle.reading import read_score
from scorestyle.score.limits import MIB
from scorestyle.score.tables import Score
from scorestyle.sources import is_remote, redact, walk
from scorestyle.sources.found import Found, Notice, ScoreFile, Unreadable, require_scores

T = TypeVar("T")
PathLike = str | os.PathLike[str]
Chunk = list[ScoreFile | Unreadable]

_CHUNK_FILES = 24
_CHUNK_BYTES = 4 * MIB


@dataclass(frozen=True)
class Result(Generic[T]):
    """What the function gave for one score."""

    path: str
    value: T


def score_files(paths: Iterable[PathLike]) -> Iterator[ScoreFile | Unreadable]:
    """Yield each score under a name that starts with the path as it was given."""
    for path in (os.fspath(given) for given in paths):
        own_name = None if Path(path).is_dir() else Path(path).name
        yield from under_name(redact(path), _walk_locally(path), own_name=own_name)


def under_name(
    name: str, found: Iterable[Found], *, own_name: str | None
) -> Iterator[ScoreFile | Unreadable]:
    """Put a source's name before its scores' paths. Yields at least one score or failure.

    A lone file's path is already its ``own_name``, which ``name`` then replaces.
    """
    try:
        for file in require_scores(name, found):
            if not isinstance(file, Notice):
                head, slash, rest = file.path.partition("/")
                inner = slash + rest if head == own_name else f"/{file.path}"
                yield replace(file, path=name.rstrip("/") + inner)
    except SourceError as error:
        yield Unreadable(name, str(error).removeprefix(f"{name}: "))


def read_one(path: PathLike) -> Score:
    """Read a file of one score; errors name the file."""
    first, *others = islice(map_scores(lambda score: score, [path]), 2)
    if others:
        raise ScoreError(f"{path}: it holds several scores, and one is needed here")
    if isinstance(first, Unreadable):
        raise ScoreError(f"{first.path}: {first.reason}")
    return first.value


def map_scores(
    function: Callable[[Score], T], paths: Iterable[PathLike], *, jobs: int = 1
) -> Iterator[Result[T] | Unreadable]:
    """Yield an outcome per score, in order. With several jobs, the function must pickle."""
    files = score_files(paths)
    if jobs == 1:
        return (_apply(function, file) for file in files)
    chunks = _chunks(files)
    first_two = list(islice(chunks, 2))
    if len(first_two) < 2:  # not worth starting processes
        return (_apply(function, file) for file in chain(*first_two))
    return _map_in_processes(function, chain(first_two, chunks), jobs)


def _walk_locally(path: str) -> Iterator[Found]:
    if is_remote(path):
        raise SourceError("not a file or folder here; only `scorestyle ingest` downloads")
    yield from walk(path, with_labels=False)


def _apply(function: Callable[[Score], T], file: ScoreFile | Unreadable) -> Result[T] | Unreadable:
    if isinstance(file, Unreadable):
        return file
    try:
        return Result(file.path, function(read_score(file.data, file.path)))
    except ScoreError as error:
        return Unreadable(file.path, str(error))


def _apply_to_chunk(function: Callable[[Score], T], chunk: Chunk) -> list[Result[T] | Unreadable]:
    return [_apply(function, file) for file in chunk]


def _chunks(files: Iterable[ScoreFile | Unreadable]) -> Iterator[Chunk]:
    chunk: Chunk = []
    size = 0
    for file in files:
        chunk.append(file)
        size += len(file.data) if isinstance(file, ScoreFile) else 0
        if len(chunk) == _CHUNK_FILES or size >= _CHUNK_BYTES:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk


def _map_in_processes(
    function: Callable[[Score], T], chunks: Iterator[Chunk], jobs: int
) -> Iterator[Result[T] | Unreadable]:
    """Keep only a few chunks in flight, so that memory does not grow with the input."""
    from concurrent.futures import ProcessPoolExecutor

    flying: deque[Future[list[Result[T] | Unreadable]]] = deque()
    try:
        with ProcessPoolExecutor(jobs) as pool:
            for chunk in chunks:
                flying.append(pool.submit(_apply_to_chunk, function, chunk))
                if len(flying) > 3 * jobs:
                    yield from flying.popleft().result()
            for future in flying:
                yield from future.result()
    except BrokenExecutor:
        raise ScorestyleError(
            "a reading process was killed, perhaps for lack of memory; try fewer jobs"
        ) from None

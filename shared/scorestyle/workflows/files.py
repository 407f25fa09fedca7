"""Applying a function to the scores in files, folders, archives and memory, with no database."""

import sys
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from typing import Generic, TypeVar

from scorestyle.errors import ScoreError, ScorestyleError
from scorestyle.reading import read_score
from scorestyle.score.limits import MIB
from scorestyle.score.tables import Score
from scorestyle.sources.found import ScoreFile, Unreadable
from scorestyle.workflows.inputs import (
    NamedScore,
    OnSkip,
    ScoreInput,
    input_name,
    open_input,
    score_inputs,
)

T = TypeVar("T")
Opened = ScoreFile | NamedScore | Unreadable

_CHUNK_FILES = 24
_CHUNK_BYTES = 4 * MIB
_MOST_PROCESSES_ON_WINDOWS = 61


@dataclass(frozen=True)
class Result(Generic[T]):
    """What the function gave for one score."""

    path: str
    value: T


def read_one(given: ScoreInput, *, marks: bool = False) -> Score:
    r"""Read one score, or raise a ScoreError that names it and the cause.

    Parameters
    ----------
    given
        A path, a Score, bytes, an open file or a music21 stream.
    marks
        Whether to read dynamics, lyrics and the other marks too.

    Examples
    --------
    >>> read_one(b"**kern\n4c\n*-\n").notes["midi"].tolist()
    [60]
    """
    first, *others = islice(open_input(given, marks=marks), 2)
    if others:
        raise ScoreError(f"{input_name(given)}: it holds several scores, and one is needed here")
    outcome = _apply(lambda score: score, marks, first)
    if isinstance(outcome, Unreadable):
        raise ScoreError(f"{outcome.path}: {outcome.reason}")
    return outcome.value


def map_scores(
    function: Callable[[Score], T],
    inputs: "ScoreInput | Iterable[ScoreInput]",
    *,
    jobs: int = 1,
    marks: bool = False,
    on_skip: OnSkip | None = None,
) -> Iterator[Result[T] | Unreadable]:
    r"""Yield an outcome per score, in order.

    Parameters
    ----------
    function
        What to compute from each score. With several jobs, it must pickle.
    inputs
        Paths of files, folders and archives, Scores, bytes, open files or music21 streams.
    jobs
        How many processes read.
    marks
        Whether to read dynamics, lyrics and the other marks too.
    on_skip
        Called for each file in a folder or an archive that is no score.

    Examples
    --------
    >>> list(map_scores(lambda score: len(score.notes), [b"**kern\n4c\n*-\n"]))
    [Result(path='<score 1>.krn', value=1)]
    """
    files = chain.from_iterable(
        open_input(given, position, marks=marks, on_skip=on_skip)
        for position, given in enumerate(score_inputs(inputs), 1)
    )
    apply = partial(_apply, function, marks)
    if jobs == 1:
        return map(apply, files)
    chunks = _chunks(files)
    first_two = list(islice(chunks, 2))
    if len(first_two) < 2:  # not worth starting processes
        return map(apply, chain(*first_two))
    return _map_in_processes(apply, chain(first_two, chunks), jobs)


def _apply(function: Callable[[Score], T], marks: bool, file: Opened) -> Result[T] | Unreadable:
    if isinstance(file, Unreadable):
        return file
    try:
        if isinstance(file, NamedScore):
            return Result(file.path, function(file.score))
        return Result(file.path, function(read_score(file.data, file.path, marks=marks)))
    except ScoreError as error:
        return Unreadable(file.path, str(error))


def _apply_to_chunk(apply: Callable[[Opened], T], chunk: list[Opened]) -> list[T]:
    return [apply(file) for file in chunk]


def _chunks(files: Iterable[Opened]) -> Iterator[list[Opened]]:
    chunk: list[Opened] = []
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
    apply: Callable[[Opened], T], chunks: Iterator[list[Opened]], jobs: int
) -> Iterator[T]:
    """Keep only a few chunks in flight, so that memory does not grow with the input."""
    from concurrent.futures import BrokenExecutor, Future, ProcessPoolExecutor

    from scorestyle.extraction import registry

    if sys.platform == "win32":
        jobs = min(jobs, _MOST_PROCESSES_ON_WINDOWS)
    # A spawned process knows the families that a script has defined only from the snapshot.
    pool = ProcessPoolExecutor(jobs, initializer=registry.restore, initargs=(registry.snapshot(),))
    pending: deque[Future[list[T]]] = deque()
    try:
        for chunk in chunks:
            pending.append(pool.submit(_apply_to_chunk, apply, chunk))
            if len(pending) > 3 * jobs:
                yield from pending.popleft().result()
        for future in pending:
            yield from future.result()
    except BrokenExecutor:
        raise ScorestyleError(
            "a reading process ended early, perhaps for lack of memory: try fewer jobs. "
            'In a script, put the call under `if __name__ == "__main__":`'
        ) from None
    finally:
        pool.shutdown(cancel_futures=True)

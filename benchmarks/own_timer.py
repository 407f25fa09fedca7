"""Our time in a fresh process: ``python -m benchmarks.own_timer WORK EARLIER... -- PATH...``.

As in a batch, it first works on the earlier files. Then it prints its CPU seconds for the paths.
"""

import io
import sys
import time
from collections.abc import Callable
from contextlib import redirect_stderr, redirect_stdout
from pathlib import Path

import scorestyle
from scorestyle.extraction import named_features
from scorestyle.extraction.registry import THESIS_FAMILIES, built_in_names, needs_marks
from scorestyle.reading import read_score
from scorestyle.reading.text import decode_text


def _features(families: tuple[str, ...]) -> Callable[[list[str]], None]:
    def work(paths: list[str]) -> None:
        for path in paths:
            score = read_score(Path(path).read_bytes(), path, marks=needs_marks(families))
            named_features(score, families)

    return work


def _ingest() -> Callable[[list[str]], None]:
    from scorestyle.settings import load_settings
    from scorestyle.store.database import Database
    from tests.support.inline import ingest

    database = Database(load_settings())

    def work(paths: list[str]) -> None:
        if (job := ingest(database, *paths, corpus="timed")).failed or not job.stored:
            raise SystemExit(job.summary)

    return work


def _command(*arguments: str) -> Callable[[list[str]], None]:
    from scorestyle_cli.main import scorestyle as command

    def work(paths: list[str]) -> None:
        with redirect_stdout(io.StringIO()), redirect_stderr(io.StringIO()):
            failed = command([*arguments, "--jobs", "1", *paths], standalone_mode=False)
        if failed:
            raise SystemExit(f"{arguments} ended with status {failed}")

    return work


WORK = {
    "thesis": lambda: _features(THESIS_FAMILIES),
    "all": lambda: _features(built_in_names()),
    "ingest": _ingest,
    "python-features": lambda: scorestyle.features,
    "python-classify": lambda: lambda paths: list(map(scorestyle.classify, paths)),
    "command-features": lambda: _command("features"),
    "command-classify": lambda: _command("classify", "--json"),
}

if __name__ == "__main__":
    name, *paths = sys.argv[1:]
    middle = paths.index("--")
    work = WORK[name]()
    decode_text("Fauré".encode("latin-1"))  # imports what guesses encodings
    work(paths[:middle])
    start = time.process_time()
    work(paths[middle + 1 :])
    print(time.process_time() - start)

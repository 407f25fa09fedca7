"""Read the corpora named, or all, and list the refused scores on standard error."""

import sys
from collections.abc import Iterable, Iterator

from benchmarks.common import corpus_files, print_table
from scorestyle.errors import ScoreError
from scorestyle.reading import is_score_name, read_score, split_scores
from scorestyle.sources.local import music21_corpus

CORPORA = (
    "periods",
    "composers19",
    "lebar8",
    "haydn-mozart",
    "twins",
    "musicxml-suite",
    "mei-samples",
)


def count(corpus: str, files: Iterable[tuple[str, bytes]]) -> tuple[str, ...]:
    """Return a corpus's row."""
    file_count = scores = refused = 0
    for path, content in files:
        file_count += 1
        for name, data in split_scores(path, content):
            scores += 1
            try:
                read_score(data, name)
            except ScoreError as error:
                refused += 1
                print(f"{corpus}/{path}: {error}", file=sys.stderr)
    return corpus, f"{file_count:,}", f"{scores:,}", str(refused)


def rows(corpora: Iterable[str]) -> Iterator[tuple[str, ...]]:
    """Yield the table's rows."""
    for corpus in corpora:
        if corpus == "music21":
            paths = sorted(path for path in music21_corpus().rglob("*") if is_score_name(path.name))
            yield count(corpus, ((path.name, path.read_bytes()) for path in paths))
        else:
            yield count(corpus, ((row["path"], data) for row, data in corpus_files(corpus)))


if __name__ == "__main__":
    print_table(
        ("corpus", "files", "scores", "refused"), rows(sys.argv[1:] or (*CORPORA, "music21"))
    )

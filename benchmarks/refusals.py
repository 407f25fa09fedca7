"""Read the corpora named, or all, and list the refused scores on standard error."""

import sys

from benchmarks.common import files_of, print_table
from scorestyle.errors import ScoreError
from scorestyle.reading import read_score, split_scores

CORPORA = (
    "periods",
    "composers19",
    "lebar8",
    "haydn-mozart",
    "twins",
    "musicxml-suite",
    "mei-samples",
    "music21",
)


def count(corpus: str) -> tuple[str, ...]:
    """Return a corpus's row."""
    files = files_of(corpus)
    scores = refused = 0
    for path, content in files:
        for name, data in split_scores(path, content):
            scores += 1
            try:
                read_score(data, name)
            except ScoreError as error:
                refused += 1
                print(f"{corpus}/{path}: {error}", file=sys.stderr)
    return corpus, f"{len(files):,}", f"{scores:,}", str(refused)


if __name__ == "__main__":
    print_table(("corpus", "files", "scores", "refused"), map(count, sys.argv[1:] or CORPORA))

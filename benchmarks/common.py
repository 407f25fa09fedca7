"""Where the benchmark corpora are, and how results are printed."""

import csv
import io
import os
import zipfile
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

#: The folder that holds ``corpora/`` and ``peer_bench.py``.
REFERENCE = Path(os.environ.get("SCORESTYLE_REFERENCE", Path(__file__).parents[1] / "reference"))
MUSICXML = (".xml", ".musicxml", ".mxl")

Files = list[tuple[str, bytes]]  # each with its path


def corpus_zip(name: str) -> Path:
    """Return the archive of a benchmark corpus, such as ``periods``."""
    path = REFERENCE / "corpora" / f"{name}.zip"
    if not path.exists():
        raise SystemExit(f"{path} is missing: set SCORESTYLE_REFERENCE to the folder of corpora/")
    return path


def corpus_files(name: str) -> Iterator[tuple[dict[str, str], bytes]]:
    """Yield each row of a corpus's ``labels.csv`` with the bytes of its file."""
    with zipfile.ZipFile(corpus_zip(name)) as archive:
        for row in csv.DictReader(io.StringIO(archive.read("labels.csv").decode())):
            yield row, archive.read(row["path"])


def files_of(corpus: str, suffixes: str | tuple[str, ...] = "") -> Files:
    """Return a corpus's scores, or those with these suffixes; ``music21`` is its bundled corpus."""
    if corpus != "music21":
        files = corpus_files(corpus)
        return [(row["path"], data) for row, data in files if row["path"].endswith(suffixes)]
    from scorestyle.reading import is_score_name
    from scorestyle.sources.local import music21_corpus

    root = music21_corpus()
    paths = (path for path in sorted(root.rglob("*")) if is_score_name(path.name))
    return [(str(p.relative_to(root)), p.read_bytes()) for p in paths if p.name.endswith(suffixes)]


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print a Markdown table, a row as soon as it is measured."""
    print("| " + " | ".join(header) + " |\n|" + "---|" * len(header), flush=True)
    for row in rows:
        print("| " + " | ".join(map(str, row)) + " |", flush=True)


def out_of(hits: Collection[bool]) -> str:
    """Write how many are true, as in "3 of 4 (75.0%)"."""
    return f"{sum(hits):,} of {len(hits):,} ({sum(hits) / max(len(hits), 1):.1%})"

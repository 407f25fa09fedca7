"""Training, verifying and reporting on large libraries: ``python -m benchmarks.training FOLDER``.

The libraries are made in the folder, about 80 kB a score, and later runs use them again.
"""

import argparse
import csv
import io
import os
import random
import shutil
import zipfile
from pathlib import Path

from benchmarks.common import corpus_files, print_table
from benchmarks.filling import fill
from benchmarks.scale import in_child
from benchmarks.timing import command_cost
from scorestyle.settings import Settings

#: How many scores of ``panorama`` are ingested. All others are copies of these.
INGESTED = 2_500
#: Each runs in the library's folder.
COMMANDS = {
    "verify": "verify probe.krn --composer Haydn",
    "train": "train --target composer --no-publish",
    "train-year": "train --target year --no-publish",
    "evaluate": "evaluate --target period --folds 2",
    "report": "report report.html --target composer",
}


def library_of(folder: Path, scores: int) -> Path:
    """Return the home of a library of this size, making it if it is not there."""
    home = folder / str(scores)
    if not home.exists():
        unfinished = folder / f"{scores}-unfinished"
        shutil.rmtree(unfinished, ignore_errors=True)
        if scores == INGESTED:
            unfinished.mkdir(parents=True)
            in_child(write_sample, folder / "sample.zip", unfinished / "probe.krn")
            command_cost(environment(unfinished), "ingest", folder / "sample.zip")
        else:
            shutil.copytree(library_of(folder, INGESTED), unfinished)
            in_child(fill, Settings(home=unfinished), "sample", scores)
        unfinished.rename(home)
    return home


def write_sample(archive: Path, probe: Path) -> None:
    """Write a random part of ``panorama`` as a corpus, and a piece of Haydn's to verify."""
    files = list(corpus_files("panorama"))
    random.Random(0).shuffle(files)
    labels = io.StringIO()
    table = csv.DictWriter(labels, list(files[0][0]))
    table.writeheader()
    with zipfile.ZipFile(archive, "w") as sample:
        for row, data in files[:INGESTED]:
            table.writerow(row)
            sample.writestr(row["path"], data)
        sample.writestr("labels.csv", labels.getvalue())
    others = (file for file in files[INGESTED:] if file[0]["path"].endswith(".krn"))
    probe.write_bytes(next(data for row, data in others if "Haydn" in row["composer"]))


def environment(home: Path) -> dict[str, str]:
    return {**os.environ, "SCORESTYLE_HOME": str(home), "OPENBLAS_NUM_THREADS": "1"}


def measure(home: Path, name: str) -> str:
    os.chdir(home)
    cost = command_cost(environment(home), *COMMANDS[name].split())
    return f"{cost.cpu_s:.1f} s, {cost.largest_process_mb:,.0f} MB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[INGESTED, 25_000, 100_000])
    parser.add_argument("--commands", nargs="*", choices=COMMANDS, default=COMMANDS)
    options = parser.parse_args()
    homes = [library_of(options.folder.resolve(), scores) for scores in options.sizes]
    print_table(
        ["command", *(f"{scores:,} scores" for scores in options.sizes)],
        ([name, *(measure(home, name) for home in homes)] for name in options.commands),
    )


if __name__ == "__main__":
    main()

"""The default recipe beyond the wide test, the two studies' recipes and duplicate detection.

Run with ``python -m benchmarks.accuracy``, or name the parts to run.
"""

import argparse
import time
from collections.abc import Iterator

import numpy as np

from benchmarks import duplicates, editions, strangers, studies
from benchmarks.common import print_table
from benchmarks.datasets import load_dataset
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.report.wording import percent

#: Corpus, target and split.
TRIALS = (
    ("periods", "period", "work"),
    ("lebar8", "set", "work"),
    ("composers19", "composer", "work"),
    ("haydn-mozart", "composer", "work"),
    ("periods", "period", "composer"),
)
Row = tuple[str, ...]


def narrow_rows() -> Iterator[Row]:
    for corpus, target, split in TRIALS:
        dataset = load_dataset(corpus, target)
        # As many folds as composers leaves each out in turn.
        folds = len(np.unique(dataset.composers)) if split == "composer" else None
        start = time.process_time()
        summary = evaluate(
            dataset, parse_recipe(DEFAULT_RECIPE), split=split, folds=folds
        ).summary()
        yield (
            f"`{corpus}`, {target}",
            split,
            percent(summary["accuracy"]),
            " to ".join(map(percent, summary["accuracy_interval"])),
            percent(summary["balanced_accuracy"]),
            f"{summary['calibration_error']:.3f}",
            f"{time.process_time() - start:.0f} s",
        )


_NARROW = "corpus, target|split|accuracy|95% interval|balanced|calibration error|CPU time"
PARTS = {
    "narrow": (_NARROW.split("|"), narrow_rows),
    "strangers": (("model", "scores", "confident"), strangers.rows),
    "editions": (("measure", "result"), editions.rows),
    "duplicates": (("measure", "result"), duplicates.rows),
    "studies": (studies.HEADER, studies.rows),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of: {', '.join(PARTS)}")
    parts = parser.parse_args().parts or list(PARTS)
    if unknown := set(parts) - set(PARTS):
        parser.error(f"there is no part {min(unknown)!r}: choose from {', '.join(PARTS)}")
    for part in parts:
        header, rows = PARTS[part]
        print(f"\n## {part}\n")
        print_table(header, rows())


if __name__ == "__main__":
    main()

"""Where labels that were made wrong on purpose stand among the report's doubts.

Run with ``python -m benchmarks.doubts``.
"""

from dataclasses import replace

import numpy as np

from benchmarks.common import print_table
from benchmarks.datasets import load_dataset
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.report.findings import MAX_DOUBTS, most_doubted

_DRAWS = 5
_WRONG_PER_DRAW = 10


def places_of_wrong_labels(dataset: Dataset, seed: int) -> list[int]:
    """Move random scores to random other classes; return their places among the doubts, from 1."""
    random, labels = np.random.default_rng(seed), dataset.labels.copy()
    moved = random.choice(len(dataset), _WRONG_PER_DRAW, replace=False)
    for row in moved:
        labels[row] = random.choice(np.setdiff1d(dataset.labels, labels[row]))
    result = evaluate(replace(dataset, labels=labels), parse_recipe(DEFAULT_RECIPE))
    return (np.flatnonzero(np.isin(result.rows[most_doubted(result)], moved)) + 1).tolist()


def main() -> None:
    dataset = load_dataset("periods", "period")
    places = [place for seed in range(_DRAWS) for place in places_of_wrong_labels(dataset, seed)]
    rows = [
        (first, f"{sum(place <= first for place in places)} of {_DRAWS * _WRONG_PER_DRAW}")
        for first in (10, 20, MAX_DOUBTS)
    ]
    print_table(("among the first", "wrong labels found"), rows)


if __name__ == "__main__":
    main()

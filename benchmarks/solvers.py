"""The fit for large libraries beside the exact one: ``python -m benchmarks.solvers [TARGET...]``.

Both learn the starter models' tasks on the same folds of ``panorama``. To force the iteration,
the limit of the exact fit is set to half of a training fold.
"""

import argparse
import time

import numpy as np

from benchmarks.common import print_table
from benchmarks.panorama import load_panorama, task_of
from benchmarks.starter_models import FOLDS, measures
from scorestyle.learning.starter import STARTER_TARGETS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("targets", nargs="*", default=STARTER_TARGETS)
    parser.add_argument(
        "--library", action="store_true", help="use what `scorestyle ingest panorama` stored"
    )
    options = parser.parse_args()
    corpus = load_panorama(from_library=options.library)
    for target in options.targets:
        task = task_of(corpus, target)
        folds, scores = task.folds(target, FOLDS), len(task.dataset)
        results = []
        for max_exact in (scores, scores * (FOLDS - 1) // FOLDS // 2):
            start = time.process_time()
            answers = task.held_out(folds, max_exact=max_exact)
            cost = {"cpu_s": time.process_time() - start}
            results.append(measures(task, answers, np.ones(scores, bool)) | cost)
        print_table(
            (target, "exact", "iterated"),
            ((name, *(f"{figures[name]:.3f}" for figures in results)) for name in results[0]),
        )


if __name__ == "__main__":
    main()

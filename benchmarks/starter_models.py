"""Rebuild the starter models and their cards from the corpus ``panorama``, and measure them.

Run ``python -m benchmarks.starter_models`` after any change to the group ``style`` or the recipe.
"""

import argparse
import json
import time
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.common import print_table
from benchmarks.datasets import column
from benchmarks.panorama import Task, load_panorama, task_of
from scorestyle.learning.classifier import Prediction
from scorestyle.learning.evaluation.metrics import calibration_error
from scorestyle.learning.linear.design import design_matrix
from scorestyle.learning.linear.first_stage import ridges_of
from scorestyle.learning.linear.least_squares import LeastSquares
from scorestyle.learning.linear.model import StyleModel
from scorestyle.learning.linear.regressor import Regressor
from scorestyle.learning.linear.training import knot_shares
from scorestyle.learning.recipes import DEFAULT_RECIPE
from scorestyle.learning.starter import STARTER_TARGETS, starter_file, starter_model
from scorestyle.learning.starter.probe import PROBE_ANSWERS, probe

FOLDS = 5
#: Smaller collections and scorings are reported as one.
_SMALLEST_GROUP = 200

METHOD = (
    "A linear least-squares SVM over counts of melodic, rhythmic, contrapuntal and harmonic "
    "patterns. It sees pitches and relative durations only."
)
DATA = (
    "The corpus panorama: 451 composers from 1276 to 1950, in all scorings, with only the secure "
    "works of Josquin. Composers follow the source collections; periods, works and years are "
    "model-labelled, and six years in ten are only the middle of the composer's adult life."
)
CREDITS = [
    "Kern scores: Craig Stuart Sapp, CCARH and MuseData, the Josquin Research Project, David "
    "Huron, Bryan Bell (Scriabin), the Tasso in Music Project, the Polyrhythm Project and DDMAL.",
    "Polish Scores: the Fryderyk Chopin Institute, CC BY 4.0.",
    "The 1520s Project: Benjamin Ory, CC BY-NC 4.0. Motets: Measuring Polyphony, CC BY 3.0.",
    "MuseScore files: the Digital and Cognitive Musicology Lab, EPFL, CC BY-NC-SA 4.0.",
    "Songs, quartets and orchestral scores: OpenScore, and the Hauptstimme corpus of Mark Gotham "
    "and others, CC0.",
    "Palestrina and the Trecento: the corpus of music21.",
]
TERMS = (
    "For non-commercial use only, since many of the scores allow no other. The model holds "
    "weights, class averages and hashes, and no score. For other uses, train on scores of your own."
)
_NOT_KNOWN = "Folk, popular and non-Western music, plainchant, and music after about 1930."
LIMITS = {
    "period": [
        _NOT_KNOWN,
        "That a composer may span two periods: all Beethoven is Classical, all Scriabin Modern.",
        "Medieval music other than French motets and Italian songs of 1276 to 1400.",
    ],
    "composer": [
        "Most composers, and all Medieval ones. Its label is always one of its classes, so heed "
        "'confident' and 'unfamiliar'.",
        "A composer's other genres: many are here with songs, masses or piano pieces alone.",
        _NOT_KNOWN,
    ],
    "year": [
        _NOT_KNOWN,
        "When a piece was written: it dates the style. Hymns and music in an old manner mislead "
        "it most, and early and late works are drawn towards the middle of a career.",
    ],
}


def measures(task: Task, answers: Sequence[Prediction], among: np.ndarray) -> dict[str, float]:
    """Return the figures of a card, for the marked scores."""
    truth, sure = task.dataset.labels, np.array([answer.confident for answer in answers])
    if task.dataset.numeric:
        values, low, high = np.array([(each.value, *(each.interval or ())) for each in answers]).T
        return {
            "mean_error": abs(values - truth)[among].mean(),
            "median_error": np.median(abs(values - truth)[among]),
            "baseline_error": abs(np.median(truth) - truth)[among].mean(),
            "coverage": ((low <= truth) & (truth <= high))[among].mean(),
            "median_width": np.median((high - low)[among]),
            "confident": sure[among].mean(),
        }
    known, strangers = among & (truth != ""), among & (truth == "")
    right = np.array([answer.label for answer in answers]) == truth
    top = np.array([answer.probabilities[answer.label] for answer in answers])
    figures = {
        "accuracy": right[known].mean(),
        "balanced_accuracy": np.mean([right[known & (truth == c)].mean() for c in {*truth[known]}]),
        "calibration_error": calibration_error(top[known], right[known]),
        "confident_and_right": (sure & right)[known].mean(),
        "confident_and_wrong": (sure & ~right)[known].mean(),
    }
    if (truth == "").any():
        ranked = zip(truth, answers, strict=True)
        near = np.array([label in list(answer.probabilities)[:5] for label, answer in ranked])
        figures["in_first_five"] = near[known].mean()
        figures["confident_for_strangers"] = sure[strangers].mean() if strangers.any() else np.nan
    return figures


def groups_of(task: Task, label: str) -> np.ndarray:
    """Return each score's value of a label, or "others" for a value that few have."""
    values = column(task.rows, label)
    _, inverse, counts = np.unique(values, return_inverse=True, return_counts=True)
    return np.where(counts[inverse] >= _SMALLEST_GROUP, values, "others")


def breakdowns(task: Task) -> Iterator[tuple[str, np.ndarray]]:
    yield "all", np.ones(len(task.rows), bool)
    for label in ("collection", "scoring"):
        groups = groups_of(task, label)
        for group in np.unique(groups):
            yield f"{label} {group}", groups == group


def print_figures(title: str, task: Task, answers: Sequence[Prediction]) -> None:
    rows = [(name, among.sum(), measures(task, answers, among)) for name, among in breakdowns(task)]
    print(f"\n## {title}\n")
    print_table(
        ("", "scores", *rows[0][2]),
        ((name, size, *(f"{x:.3f}" for x in figures.values())) for name, size, figures in rows),
    )


def card(target: str, task: Task, answers: Sequence[Prediction]) -> dict[str, Any]:
    """Describe a starter model, with its recipe's held-out figures."""
    model, figures = starter_model(target), measures(task, answers, np.ones(len(answers), bool))
    held_out = "work" if target == "composer" else "composer"
    return {
        "target": target,
        "recipe": DEFAULT_RECIPE,
        "method": METHOD,
        "reads": dict(model.reads),
        "scores": len(task.dataset),
        "classes": list(model.classes),
        **{name: round(float(figure), 3) for name, figure in figures.items()},
        "test": f"{FOLDS} folds by {held_out}, on the corpus that the recipe was designed on.",
        "data": DATA,
        "credits": CREDITS,
        "terms": TERMS,
        "does_not_know": LIMITS[target],
    }


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


def write_weights(tasks: dict[str, Task]) -> None:
    for target, task in tasks.items():
        start = time.process_time()
        size = starter_file(target, "safetensors").write_bytes(task.fit().to_bytes())
        print(f"{target}: {size / 1e6:.1f} MB in {time.process_time() - start:.0f} CPU seconds")
    write_json(PROBE_ANSWERS, {target: probe(target) for target in STARTER_TARGETS})


def write_cards(tasks: dict[str, Task]) -> None:
    for target, task in tasks.items():
        answers = task.held_out(task.folds(target, FOLDS))
        write_json(starter_file(target, "json"), card(target, task, answers))
        print_figures(target, task, answers)


def hold_out_collections(tasks: dict[str, Task]) -> None:
    """Give each collection the margins of an SVM of all the others, in closed form.

    The starters' second stages turn them into answers. Most composers are in one collection
    alone, so ``composer`` is left out.
    """
    if "year" not in tasks:
        raise SystemExit("this step needs the target year, and measures the period with it")
    task, period, year = tasks["year"], starter_model("period"), starter_model("year")
    assert isinstance(period, StyleModel) and isinstance(year, Regressor)
    periods, years = column(task.rows, "period"), task.dataset.labels
    design = design_matrix(year.svm.columns, task.dataset.profiles)
    kernel, ridges = design @ design.T, ridges_of(task.dataset, for_periods=True)
    collections, named = column(task.rows, "collection"), np.flatnonzero(periods != "")

    truth = (periods[named, None] == period.classes).astype(float)
    svm = LeastSquares(kernel[np.ix_(named, named)], truth, ridges[named])
    logits = svm.held_out(collections[named]) @ period.mixing + period.offsets
    right = np.full(len(periods), np.nan)
    right[named] = logits.argmax(axis=1) == truth.argmax(axis=1)
    svm = LeastSquares(kernel, knot_shares(years, year.scale.knots), ridges)
    errors = abs(year.scale.quantiles(svm.held_out(collections), [0.5])[:, 0] - years)
    print_table(
        ("each collection held out", "period right", "mean error of the year"),
        (
            (name, f"{np.nanmean(right[among]):.3f}", f"{errors[among].mean():.1f}")
            for name, among in breakdowns(task)
        ),
    )


STEPS = {"weights": write_weights, "cards": write_cards, "collections": hold_out_collections}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--step", action="append", choices=STEPS, help="default: weights, cards")
    parser.add_argument("--target", action="append", choices=STARTER_TARGETS, help="default: all")
    parser.add_argument(
        "--library", action="store_true", help="use what `scorestyle ingest panorama` stored"
    )
    options = parser.parse_args()
    corpus = load_panorama(from_library=options.library)
    tasks = {target: task_of(corpus, target) for target in options.target or STARTER_TARGETS}
    for step in options.step or ("weights", "cards"):
        STEPS[step](tasks)


if __name__ == "__main__":
    main()

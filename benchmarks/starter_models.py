"""Rebuild the starter models and their cards from the benchmark corpora.

Run with ``python -m benchmarks.starter_models``, after any change to a reader or a feature.
"""

import json
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks.datasets import load_corpus
from scorestyle.extraction import FEATURE_VERSION
from scorestyle.learning.dataset import Dataset
from scorestyle.learning.duplicates import find_duplicates, join_works
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.learning.starter import STARTER_TARGETS, starter_file
from scorestyle.learning.starter.probe import PROBE_ANSWERS, probe

CORPORA = ("periods", "composers19")
#: A class with less than this is left out.
MIN_SCORES = 15
MIN_WORKS = 10
FOLDS = 5

DATA = (
    "The benchmark corpora periods (solo keyboard, Baroque to Modern) and composers19 "
    "(Renaissance vocal music, chorales, chamber music and keyboard), each piece once. "
    "Composers follow the source collections; periods and works are model-labelled."
)
CREDITS = [
    "Kern scores: Craig Stuart Sapp, CCARH and MuseData, the Josquin Research Project, "
    "David Huron, and Bryan Bell (Scriabin).",
    "MuseScore files: the Digital and Cognitive Musicology Lab, EPFL, CC BY-NC-SA 4.0.",
    "composers19 follows the collections of Verma and Thickstun (2019).",
]
TERMS = (
    "For non-commercial use only. Many of the kern scores forbid commercial use, and the "
    "MuseScore files are CC BY-NC-SA 4.0. The model holds weights and class averages, and no "
    "score. For other uses, train on scores of your own."
)
LIMITS = {
    "period": [
        "Medieval music, and folk, popular and non-Western music: it always names one of its "
        "five periods.",
        "Orchestral music, opera and song. Its Renaissance is Franco-Flemish polyphony from "
        "around 1500 or before, and its Romantic and Modern scores are for solo piano.",
        "Most composers. The accuracy above is for new works by composers that it knows; for "
        "others it is markedly lower.",
        "That a composer may span two periods: all Beethoven is Classical, all Scriabin Modern.",
    ],
    "composer": [
        "Most composers, and all Medieval ones: it always names one of its classes, so heed "
        "'confident' and 'doubts'.",
        "A composer's other genres: Haydn is mostly string quartets here, and Chopin mostly "
        "mazurkas and preludes.",
        "Composers whose style is near to one of its own. It may confidently take Palestrina "
        "for Josquin.",
    ],
}


def starter_dataset(target: str) -> Dataset:
    """Return the scores of all corpora, each piece once, of the classes that are large enough."""
    loaded = [load_corpus(corpus) for corpus in CORPORA]
    rows = [row for labels, _ in loaded for row in labels]
    profiles = [profile for _, some in loaded for profile in some]
    duplicates = find_duplicates([profile.fingerprint for profile in profiles])
    dataset = Dataset(
        profiles,
        labels=np.array([row[target] for row in rows]),
        works=join_works([row["work"] for row in rows], duplicates),
        composers=np.array([row["composer"] for row in rows]),
    ).take(np.setdiff1d(np.arange(len(rows)), [later for _, later in duplicates]))
    large = [
        label
        for label in np.unique(dataset.labels)
        for works in [dataset.works[dataset.labels == label]]
        if len(works) >= MIN_SCORES and len(np.unique(works)) >= MIN_WORKS
    ]
    return dataset.take(np.flatnonzero(np.isin(dataset.labels, large)))


def card(target: str, dataset: Dataset) -> dict[str, Any]:
    """Cross-validate, and describe the model that the whole dataset gives."""
    summary = evaluate(dataset, parse_recipe(DEFAULT_RECIPE), folds=FOLDS).summary()
    measures = ("accuracy", "balanced_accuracy", "calibration_error")
    return {
        "target": target,
        "recipe": DEFAULT_RECIPE,
        "feature_version": FEATURE_VERSION,
        "scores": len(dataset),
        "classes": list(summary["per_class"]),
        **{measure: round(summary[measure], 3) for measure in measures},
        "test": f"{FOLDS}-fold by work, on the corpora that the recipe was designed on.",
        "data": DATA,
        "credits": CREDITS,
        "terms": TERMS,
        "does_not_know": LIMITS[target],
    }


def write_json(path: Path, value: object) -> None:
    path.write_text(json.dumps(value, ensure_ascii=False, indent=2) + "\n", encoding="utf-8")


def main() -> None:
    datasets = {target: starter_dataset(target) for target in STARTER_TARGETS}
    answers = {}
    for target, dataset in datasets.items():
        model = parse_recipe(DEFAULT_RECIPE).fit(dataset)
        starter_file(target, "safetensors").write_bytes(model.to_bytes())
        answers[target] = probe(model)
    write_json(PROBE_ANSWERS, answers)
    for target, dataset in datasets.items():
        written = card(target, dataset)
        write_json(starter_file(target, "json"), written)
        print(f"{target}: {written['scores']:,} scores, accuracy {written['accuracy']:.1%}")


if __name__ == "__main__":
    main()

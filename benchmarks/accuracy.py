"""Every accuracy figure: the default recipe, the two studies' recipes and duplicate detection.

Run with ``python -m benchmarks.accuracy``, or name the parts to run.
"""

import argparse
import time
from collections import defaultdict
from collections.abc import Iterator

import numpy as np
import zstandard
from sklearn.metrics import roc_auc_score

from benchmarks import duplicates, studies
from benchmarks.common import corpus_files, print_table
from benchmarks.datasets import load_corpus, load_dataset
from benchmarks.midi import through_midi
from scorestyle.extraction import extract_profile
from scorestyle.extraction.patterns import extract_patterns
from scorestyle.extraction.texture import Texture
from scorestyle.learning.archive import pack
from scorestyle.learning.evaluation.cross_validation import evaluate
from scorestyle.learning.evaluation.splits import deal_folds, grouped_folds
from scorestyle.learning.linear.training import fit_model
from scorestyle.learning.recipes import DEFAULT_RECIPE, parse_recipe
from scorestyle.learning.timeline import timeline
from scorestyle.reading import read_score
from scorestyle.report.wording import counted, percent

RECIPE = parse_recipe(DEFAULT_RECIPE)
#: Corpus, target, split and goal.
TRIALS = (
    ("periods", "period", "work", "94%"),
    ("lebar8", "set", "work", "94%"),
    ("composers19", "composer", "work", "93%, balanced 89%"),
    ("haydn-mozart", "composer", "work", "90%, balanced 87%"),
    ("periods", "period", "composer", "76%"),
)
_FOLDS = 10
Row = tuple[str, ...]


def accuracy_rows() -> Iterator[Row]:
    for corpus, target, split, goal in TRIALS:
        dataset = load_dataset(corpus, target)
        start = time.process_time()
        summary = evaluate(dataset, RECIPE, split=split).summary()
        yield (
            f"`{corpus}`, {target}",
            split,
            goal,
            percent(summary["accuracy"]),
            " to ".join(map(percent, summary["accuracy_interval"])),
            percent(summary["balanced_accuracy"]),
            f"{summary['calibration_error']:.3f}",
            f"{time.process_time() - start:.0f} s",
        )


def stranger_rows() -> Iterator[Row]:
    """Leave out each composer, with a tenth of the others' works as the known scores."""
    dataset = load_dataset("composers19", "composer")
    fold = deal_folds(dataset.works, dataset.labels, _FOLDS)
    results = []
    for turn, composer in enumerate(np.unique(dataset.labels)):
        strange = dataset.labels == composer
        tested = np.isin(dataset.works, dataset.works[strange]) | (fold == turn % _FOLDS)
        model = RECIPE.fit(dataset.take(np.flatnonzero(~tested)))
        answers = [model.predict(dataset.profiles[row]) for row in np.flatnonzero(tested)]
        known, confident = ~strange[tested], np.array([answer.confident for answer in answers])
        results.append(
            (
                roc_auc_score(known, [answer.familiarity for answer in answers]),
                roc_auc_score(known, [answer.probabilities[answer.label] for answer in answers]),
                confident[known].mean(),
                confident[~known].mean(),
            )
        )
        yield _stranger_row(composer, *results[-1])
    yield _stranger_row("mean (goal: 0.85)", *np.mean(results, axis=0))


def _stranger_row(name: str, familiarity: float, probability: float, *confident: float) -> Row:
    return name, f"{familiarity:.3f}", f"{probability:.3f}", *map(percent, confident)


def encoding_rows() -> Iterator[Row]:
    """Compare the periods that a model of ``periods`` gives to the encodings of one piece."""
    model = RECIPE.fit(load_dataset("periods", "period"))
    labels, profiles = load_corpus("twins")
    notated, midi = defaultdict(set), {}
    for label, period in zip(labels, model.probabilities(profiles).argmax(axis=1), strict=True):
        if label["path"].endswith(".mid"):
            midi[label["piece"]] = period
        else:
            notated[label["piece"]].add(period)
    same = [len(periods) == 1 for periods in notated.values()]
    yield "`twins`: same period in every notated format", "95%", _out_of(same)
    same = [notated[piece] == {period} for piece, period in midi.items()]
    yield "`twins`: that period in MIDI too", "90%", _out_of(same)
    for name, right in _held_out_periods().items():
        yield f"`periods`, held-out works: right period {name}", "", _out_of(right)


def _held_out_periods() -> dict[str, list[bool]]:
    """Classify unseen scores as notated, after a trip through MIDI, and passage by passage."""
    dataset = load_dataset("periods", "period")
    files = sorted(corpus_files("periods"), key=lambda file: file[0]["path"])
    right: dict[str, list[bool]] = defaultdict(list)
    for training, test in grouped_folds(dataset.works, dataset.labels, _FOLDS):
        model = RECIPE.fit(dataset.take(training))
        for row in test:
            label, data = files[row]
            score, played = through_midi(read_score(data, label["path"]), one_track=True)
            for name, version in (("as notated", score), ("as one MIDI track", played)):
                right[name].append(model.predict(extract_profile(version)).label == label["period"])
            right["for a passage of the timeline"] += [
                passage.label == label["period"] for passage in timeline(model, score)
            ]
    return right


def _out_of(hits: list[bool]) -> str:
    return f"{sum(hits):,} of {len(hits):,} ({percent(sum(hits) / len(hits))})"


def training_rows() -> Iterator[Row]:
    """Time one fit, and show what learning in shards costs in accuracy."""
    dataset = load_dataset("composers19", "composer")
    start = time.process_time()
    RECIPE.fit(dataset)
    yield "CPU time to train on `composers19` (goal: 60 s)", f"{time.process_time() - start:.1f} s"
    training, test = next(grouped_folds(dataset.works, dataset.labels, 3))
    for shards in (1, 2, 8):
        model = fit_model(dataset.take(training), shard_count=shards)
        answers = model.probabilities(dataset.take(test).profiles).argmax(axis=1)
        right = np.array(model.classes)[answers] == dataset.labels[test]
        yield (
            f"accuracy on a third, the rest learned in {counted(shards, 'shard')}",
            percent(right.mean()),
        )


def pattern_rows() -> Iterator[Row]:
    """Measure the patterns alone, on textures whose shared views are already computed."""
    files = list(corpus_files("periods"))
    textures = [Texture(read_score(data, row["path"])) for row, data in files]
    for texture in textures:
        extract_patterns(texture)
    start = time.process_time()
    patterns = [extract_patterns(texture) for texture in textures]
    per_note = (time.process_time() - start) / sum(map(len, textures))
    yield "CPU time per 1,000 notes of `periods`", f"{per_note * 1e6:.1f} ms"
    sizes = [len(zstandard.compress(pack(arrays))) for arrays in patterns]
    yield "compressed size per score", f"{np.mean(sizes) / 1000:.0f} kB"


_ACCURACY = "corpus, target|split|goal|accuracy|95% interval|balanced|calibration error|CPU time"
_STRANGERS = "left out|AUROC of familiarity|of top probability|confident on known|on the stranger"
PARTS = {
    "default": (_ACCURACY.split("|"), accuracy_rows),
    "strangers": (_STRANGERS.split("|"), stranger_rows),
    "encodings": (("measure", "goal", "result"), encoding_rows),
    "training": (("measure", "result"), training_rows),
    "patterns": (("measure", "result"), pattern_rows),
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

"""The command that cross-validates."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scorestyle.report.spreadsheets import write_csv
from scorestyle_cli.options import (
    FILE,
    from_corpus_option,
    json_option,
    recipe_option,
    target_option,
)
from scorestyle_cli.output import progress_bar, say, show, show_json, show_table

if TYPE_CHECKING:
    from scorestyle.learning.evaluation.cross_validation import Evaluation
    from scorestyle.store.labelled import LabelledScore


@click.command()
@target_option
@from_corpus_option
@recipe_option
@click.option(
    "--split",
    type=click.Choice(["score", "work", "composer"], case_sensitive=False),
    default="work",
    help="What stays on one side of a fold.",
)
@click.option("--folds", type=click.IntRange(2), default=10, help="For a split by score or work.")
@click.option(
    "--train-per-class",
    type=click.IntRange(1),
    help="Train once on so many scores per class, and test on the rest.",
)
@click.option("--skip-thin", is_flag=True, help="Leave out classes that have only one work.")
@click.option("--predictions", type=FILE, metavar="CSV", help="Write each score's answer here.")
@json_option
def evaluate(
    target: str,
    corpus: str | None,
    recipe: str,
    split: str,
    folds: int,
    train_per_class: int | None,
    skip_thin: bool,
    predictions: Path | None,
    as_json: bool,
) -> None:
    """Cross-validate a recipe on the labelled scores.

    Example: scorestyle evaluate --target period --split composer
    """
    from scorestyle.learning.evaluation import cross_validation as evaluation
    from scorestyle.learning.recipes import parse_recipe
    from scorestyle.workflows.train import Plan, gather
    from scorestyle_cli.following import current_database

    material = gather(current_database(), Plan(target, corpus, recipe), keep_thin=not skip_thin)
    if material.note:
        say(f"note: {material.note}")
    elif split == "work" and evaluation.thin_classes(
        material.dataset.labels, material.dataset.works
    ):
        say("note: --skip-thin leaves out the classes that have only one work")
    with progress_bar("Folds") as move:
        result = evaluation.evaluate(
            material.dataset,
            parse_recipe(recipe),
            split=split,
            folds=folds,
            train_per_class=train_per_class,
            on_fold=move,
        )
    summary = {"target": target, "corpus": corpus, **result.summary()}
    (show_json if as_json else _show_summary)(summary)
    if predictions:
        _write_predictions(predictions, material.scores, result)


def _show_summary(summary: Mapping[str, Any]) -> None:
    low, high = summary["accuracy_interval"]
    show(f"{summary['scores']:,} scores, {summary['folds']} folds by {summary['split']}")
    show(f"accuracy           {summary['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%})")
    show(f"balanced accuracy  {summary['balanced_accuracy']:.1%}")
    show(f"majority baseline  {summary['majority_baseline']:.1%}")
    show(f"calibration error  {summary['calibration_error']:.3f}\n")
    classes = list(summary["per_class"].items())
    show_table(
        [
            "",
            summary["target"],
            "scores",
            "precision",
            "recall",
            *(f"as {n + 1}" for n in range(len(classes))),
        ],
        (
            [
                number,
                label,
                of["scores"],
                None if of["precision"] is None else f"{of['precision']:.1%}",
                f"{of['recall']:.1%}",
                *summary["confusion"][label].values(),
            ]
            for number, (label, of) in enumerate(classes, 1)
        ),
    )
    if summary["target"] != "composer" and summary["per_composer"]:
        show("")
        rows = summary["per_composer"].items()
        show_table(
            ["composer", "scores", "accuracy"],
            ([name, of["scores"], f"{of['accuracy']:.1%}"] for name, of in rows),
        )


def _write_predictions(path: Path, scores: Sequence["LabelledScore"], result: "Evaluation") -> None:
    header = ["id", "path", "label", "predicted", *(f"p({name})" for name in result.classes)]
    answers = zip(
        result.rows, result.predicted.tolist(), result.probabilities.tolist(), strict=True
    )
    rows = (
        [scores[row].id, scores[row].path, scores[row].label, predicted, *shares]
        for row, predicted, shares in answers
    )
    with path.open("w", encoding="utf-8", newline="") as stream:
        write_csv(stream, header, rows)


COMMANDS = [evaluate]

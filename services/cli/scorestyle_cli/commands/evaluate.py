"""The command that cross-validates."""

from collections.abc import Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from scorestyle_cli.options import FILE, json_option
from scorestyle_cli.output import progress_bar, say, show, show_json, show_table
from scorestyle_cli.planning import plan_options

if TYPE_CHECKING:
    from scorestyle.workflows.plans import Plan

#: With more classes, a confusion matrix is too wide to read.
_MAX_MATRIX = 20
_MAX_COMPOSERS = 50


@click.command()
@plan_options
@click.option(
    "--split",
    default="work",
    metavar="work|score|LABEL",
    help="What stays on one side of a fold, such as composer or genre.",
)
@click.option(
    "--by", multiple=True, metavar="LABEL", help="Also measure each value of this; repeatable."
)
@click.option(
    "--folds",
    type=click.IntRange(2, 10**6),
    help="10 by default; up to 50 values of a label are left out one at a time.",
)
@click.option(
    "--train-per-class",
    type=click.IntRange(1),
    help="Train once on so many scores per class, and test on the rest.",
)
@click.option("--skip-thin", is_flag=True, help="Leave out classes that cannot be split.")
@click.option("--predictions", type=FILE, metavar="CSV", help="Write each score's answer here.")
@json_option
def evaluate(plan: "Plan", predictions: Path | None, as_json: bool, **protocol: Any) -> None:
    """Cross-validate a recipe on the labelled scores.

    Example: scorestyle evaluate --target period --split composer --by instrumentation
    """
    from scorestyle.report.spreadsheets import write_csv
    from scorestyle.workflows.evaluate import Protocol, evaluate_plan
    from scorestyle_cli.following import current_database

    database = current_database()
    with progress_bar("Folds") as move:
        outcome = evaluate_plan(database, plan, Protocol(**protocol), on_fold=move)
    summary = outcome.summary
    if summary["note"]:
        say(f"note: {summary['note']}")
    (show_json if as_json else _show_summary)(summary)
    if predictions:
        rows = list(outcome.predictions)
        with predictions.open("w", encoding="utf-8", newline="") as stream:
            write_csv(stream, list(rows[0]), (list(row.values()) for row in rows))


def _show_summary(summary: Mapping[str, Any]) -> None:
    show(f"{summary['scores']:,} scores, {summary['folds']} folds by {summary['split']}")
    (_show_errors if "mean_error" in summary else _show_accuracy)(summary)
    breakdowns = summary["by"]
    if summary["target"] != "composer" and 0 < len(summary["per_composer"]) <= _MAX_COMPOSERS:
        breakdowns = {"composer": summary["per_composer"]} | breakdowns
    for label, measures in breakdowns.items():
        show("")
        names = list(next(iter(measures.values()), ()))
        show_table(
            [label, *(name.replace("_", " ") for name in names)],
            ([value, *(_cell(name, of[name]) for name in names)] for value, of in measures.items()),
        )
    programs = ", ".join(f"{name} {version}" for name, version in summary["versions"].items())
    data = summary["data_fingerprint"][:12]
    show(f"\nrecipe {summary['recipe']}, seed {summary['seed']}, data {data}; {programs}")


def _show_errors(summary: Mapping[str, Any]) -> None:
    low, high = summary["mean_error_interval"]
    show(f"mean error         {summary['mean_error']:.3g} (95% interval {low:.3g} to {high:.3g})")
    show(f"median error       {summary['median_error']:.3g}")
    show(f"baseline error     {summary['baseline_error']:.3g} (always the training median)")
    show(f"coverage           {summary['coverage']:.1%} (the intervals aim at 80%)")
    show(f"interval width     {summary['interval_width']:.3g}")


def _show_accuracy(summary: Mapping[str, Any]) -> None:
    low, high = summary["accuracy_interval"]
    show(f"accuracy           {summary['accuracy']:.1%} (95% interval {low:.1%} to {high:.1%})")
    show(f"balanced accuracy  {summary['balanced_accuracy']:.1%}")
    show(f"majority baseline  {summary['majority_baseline']:.1%}")
    show(f"calibration error  {summary['calibration_error']:.3f}\n")
    count, rows = len(summary["per_class"]), []
    for number, (label, of) in enumerate(summary["per_class"].items(), 1):
        calls = summary["confusion"][label]
        mistakes = {other: times for other, times in calls.items() if times and other != label}
        commonest = max(mistakes, key=mistakes.__getitem__, default=None)
        measures = [_cell(name, of[name]) for name in ("scores", "precision", "recall")]
        rest = calls.values() if count <= _MAX_MATRIX else [commonest]
        rows.append([number, label, *measures, *rest])
    header = [f"as {n + 1}" for n in range(count)] if count <= _MAX_MATRIX else ["most taken for"]
    show_table(["", summary["target"], "scores", "precision", "recall", *header], rows)


def _cell(measure: str, value: float | None) -> object:
    if value is None or measure == "scores":
        return value
    return float(f"{value:.3g}") if measure == "mean_error" else f"{value:.1%}"


COMMANDS = [evaluate]

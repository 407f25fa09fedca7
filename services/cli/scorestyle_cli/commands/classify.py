"""The ``classify`` command."""

from collections.abc import Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import click

from scorestyle_cli.options import jobs_option, json_option
from scorestyle_cli.output import say, show, show_json

if TYPE_CHECKING:
    from scorestyle.score.tables import Score
    from scorestyle.workflows.classify import ServedModel


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--target", help="Only this target.")
@click.option("--timeline", is_flag=True, help="Also passage by passage.")
@jobs_option
@json_option
def classify(
    paths: list[str], target: str | None, timeline: bool, jobs: int, as_json: bool
) -> None:
    """Tell the period and composer of scores, and why.

    Example: scorestyle classify sonata.mxl
    """
    from scorestyle.workflows.files import Result, map_scores

    _models(target)  # fails before any file is read, and forked readers inherit the models
    failed = False
    for outcome in map_scores(partial(_predict, target, timeline), paths, jobs=jobs):
        if not isinstance(outcome, Result):
            failed = True
            say(f"error: {outcome.path}: {outcome.reason}")
            if as_json:
                show_json({"file": outcome.path, "error": outcome.reason})
        elif as_json:
            show_json({"file": outcome.path, "predictions": outcome.value})
        else:
            show_predictions(outcome.path, outcome.value)
    raise SystemExit(int(failed))


def show_predictions(heading: str, predictions: Mapping[str, Any], *, reasons: int = 3) -> None:
    """Print a score's classification for people."""
    show(heading)
    for target, prediction in predictions.items():
        (label, share), *others = prediction["probabilities"].items()
        rest = ", ".join(f"{name} {part:.0%}" for name, part in others[:2] if part >= 0.005)
        unsure = "" if prediction["confident"] else ", not confident"
        show(f"  {target}: {label} {_chance(share)}{unsure}" + (f" (then {rest})" if rest else ""))
        for doubt in prediction["doubts"]:
            show(f"    ? {doubt}")
        for reason in prediction["reasons"][:reasons]:
            show(f"    - {reason['text']}")
        for passage in prediction.get("timeline", ()):
            bars = f"{passage['first_bar']}-{passage['last_bar']}"
            chance = _chance(passage["probabilities"][passage["label"]])
            show(f"    bars {bars}: {passage['label']} {chance}")


def _chance(probability: float) -> str:
    return ">99%" if probability > 0.99 else f"{probability:.0%}"


@cache
def _models(target: str | None) -> dict[str, "ServedModel"]:
    from scorestyle.settings import load_settings
    from scorestyle.workflows.classify import open_shelf

    settings = load_settings()
    shelf = open_shelf(settings)
    if not settings.broker_url and shelf.outdated_targets():
        from scorestyle_cli.following import refit_outdated_models

        refit_outdated_models()
    return shelf.models(target)


def _predict(target: str | None, with_timeline: bool, score: "Score") -> dict[str, dict[str, Any]]:
    from scorestyle.extraction import extract_profile
    from scorestyle.learning.timeline import timeline
    from scorestyle.workflows.classify import predictions

    answers = predictions(_models(target), extract_profile(score))
    if with_timeline:
        for name, model in _models(target).items():
            answers[name]["timeline"] = list(map(vars, timeline(model.classifier, score)))
    return answers


COMMANDS = [classify]

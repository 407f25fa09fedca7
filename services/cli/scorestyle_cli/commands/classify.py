"""The ``classify`` command."""

from collections.abc import Mapping
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import click

from scorestyle_cli.batch import Failures, say_skipped
from scorestyle_cli.options import jobs_option, json_option
from scorestyle_cli.output import show, show_json

if TYPE_CHECKING:
    from scorestyle.score.tables import Score
    from scorestyle.workflows.classify import ServedModel


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--target", help="Only this target.")
@click.option("--model", metavar="ID", help="A stored model's id, `starter`, or a model file.")
@click.option("--timeline", is_flag=True, help="Also passage by passage.")
@jobs_option
@json_option
def classify(
    paths: list[str],
    target: str | None,
    model: str | None,
    timeline: bool,
    jobs: int,
    as_json: bool,
) -> None:
    """Tell the period, composer and year of scores, and why.

    Example: scorestyle classify sonata.mxl
    """
    from scorestyle.extraction.registry import needs_marks
    from scorestyle.workflows.classify import wanted_features
    from scorestyle.workflows.files import map_scores

    # A wrong target or model fails here, before any file is read.
    marks = needs_marks(wanted_features(_models(target, model)))
    outcomes = map_scores(
        partial(_predict, target, model, timeline),
        paths,
        jobs=jobs,
        marks=marks,
        on_skip=say_skipped,
    )
    failures = Failures(as_json=as_json)
    for result in failures.without(outcomes):
        if as_json:
            show_json({"file": result.path, "predictions": result.value})
        else:
            show_predictions(result.path, result.value)
    failures.exit_if_any()


def show_predictions(heading: str, predictions: Mapping[str, Any], *, reasons: int = 3) -> None:
    """Print a score's classification for people."""
    show(heading)
    for target, prediction in predictions.items():
        model = prediction["model"]
        by = "starter model" if model == "starter" else f"model {model}"
        show(f"  {target}: {_headline(target, prediction)} [{by}]")
        if prediction["in_training"]:
            show("    ! The model learned from this piece, so this is no independent opinion.")
        for doubt in prediction["doubts"]:
            show(f"    ? {doubt}")
        for reason in prediction["reasons"][:reasons]:
            show(f"    - {reason['text']}")
        for passage in prediction.get("timeline", ()):
            show(f"    bars {passage['first_bar']}-{passage['last_bar']}: {_answer(passage)}")


def _headline(target: str, prediction: Mapping[str, Any]) -> str:
    answer = _answer(prediction)
    if prediction["unfamiliar"] and prediction["probabilities"]:
        nearest = "in the manner of" if target == "composer" else "nearest to"
        answer = f"no {target} fits; {nearest} {answer}"
    if not prediction["confident"]:
        answer += ", not confident"
    others = list(prediction["probabilities"].items())[1:3]
    rest = ", ".join(f"{name} {_percent(share)}" for name, share in others if share >= 0.005)
    return f"{answer} (then {rest})" if rest else answer


def _answer(answer: Mapping[str, Any]) -> str:
    """Word a prediction or a passage."""
    label = answer["label"]
    if answer["interval"] is None:
        return f"{label} {_percent(answer['probabilities'][label])}"
    low, high = (f"{end:.{len(label.partition('.')[2])}f}" for end in answer["interval"])
    return f"about {label}, probably {low} to {high}"


def _percent(probability: float) -> str:
    return ">99%" if probability > 0.99 else "<1%" if probability < 0.005 else f"{probability:.0%}"


@cache
def _models(target: str | None, model: str | None) -> dict[str, "ServedModel"]:
    from scorestyle.settings import load_settings
    from scorestyle.workflows.classify import ModelRegistry, parse_model_name

    settings = load_settings()
    name = parse_model_name(model) if model else None
    registry = ModelRegistry(settings if settings.has_database else None)
    # With no broker there may be no scheduler either, to refit an outdated model.
    return registry.models(target, name, refit=not settings.broker_url)


def _predict(
    target: str | None, model: str | None, with_timeline: bool, score: "Score"
) -> dict[str, dict[str, Any]]:
    from scorestyle.workflows.classify import classify_score

    answers, timelines = classify_score(_models(target, model), score, with_timelines=with_timeline)
    for name, passages in timelines.items():
        answers[name]["timeline"] = list(map(vars, passages))
    return answers


COMMANDS = [classify]

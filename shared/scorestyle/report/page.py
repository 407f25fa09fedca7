"""Filling the templates. Jinja escapes all text, and nothing is marked as safe."""

import shlex
from collections import Counter
from datetime import date
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from scorestyle.extraction import value_names
from scorestyle.learning.recipes import DEFAULT_RECIPE
from scorestyle.report import classes, statistics, wording
from scorestyle.report.analysis import Analysis
from scorestyle.report.evidence import ILLUSTRATED
from scorestyle.report.figures import LEADING, MAX_PLOTS, RANKED, Figures
from scorestyle.report.findings import MAX_CLASSES, MAX_LEARNED, Findings
from scorestyle.report.ordering import in_order
from scorestyle.report.plots.colours import GREY
from scorestyle.report.plots.overviews import MAX_POINTS
from scorestyle.workflows.plans import Plan


def render_page(analysis: Analysis, figures: Figures) -> str:
    """Return the HTML."""
    subject, findings = analysis.subject, analysis.findings
    template = _environment().get_template("report.html")
    return template.render(
        analysis=analysis,
        subject=subject,
        findings=findings,
        figures=figures,
        target=subject.plan.target,
        colours=figures.colours,
        distributions=analysis.distributions,
        plan_options=_plan_options(subject.plan),
        score_of={score.sha256: score for score in subject.scores},
        tests=_tests(analysis, findings) if findings else None,
    )


def _plan_options(plan: Plan) -> str:
    """Return the options that give a command this plan."""
    words = ["--target", plan.target]
    for corpus in plan.selection.corpora:
        words += ["--corpus", corpus]
    for name, value in plan.selection.where:
        words += ["--where", f"{name}={value}"]
    if plan.recipe != DEFAULT_RECIPE:
        words += ["--recipe", plan.recipe]
    if plan.numeric is not None:
        words += ["--numeric" if plan.numeric else "--classes"]
    if plan.seed:
        words += ["--seed", str(plan.seed)]
    return shlex.join(words)


def _tests(analysis: Analysis, findings: Findings) -> dict[str, Any]:
    """Return what the sections on accuracy and on errors show."""
    evaluation, summary, subject = findings.evaluation, analysis.summary, analysis.subject
    shared = {
        "summary": summary,
        "wrong": int((~evaluation.correct).sum()),
        "families": {name: result.summary() for name, result in findings.families.items()},
    }
    if subject.is_numeric:
        row_of = {score.sha256: row for row, score in enumerate(subject.scores)}
        spans = subject.class_of[[row_of[score.sha256] for score in findings.material.scores]]
        return shared | {
            "beats_guessing": summary["mean_error_interval"][1] < summary["baseline_error"],
            "per_span": evaluation.breakdown(spans),
        }
    labels_of: dict[str, Counter[str]] = {}
    for composer, label in zip(
        evaluation.composers.tolist(), evaluation.labels.tolist(), strict=True
    ):
        labels_of.setdefault(composer, Counter())[label] += 1
    return shared | {
        "beats_guessing": summary["accuracy_interval"][0] > summary["majority_baseline"],
        "class_mistakes": classes.usual_mistakes(evaluation, evaluation.labels),
        "composer_mistakes": classes.usual_mistakes(evaluation, evaluation.composers),
        "composer_labels": labels_of,
    }


def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    filters = (
        value_names.amount,
        wording.counted,
        value_names.number,
        wording.percent,
        value_names.upper_first,
        value_names.value_name,
        in_order,
        classes.confusion,
        shlex.quote,
        statistics.closest_pairs,
        statistics.is_amount,
    )
    environment.filters.update({function.__name__: function for function in filters})
    environment.globals.update(
        GREY=GREY,
        ILLUSTRATED=ILLUSTRATED,
        LEADING=LEADING,
        MAX_CLASSES=MAX_CLASSES,
        MAX_LEARNED=MAX_LEARNED,
        MAX_PLOTS=MAX_PLOTS,
        MAX_POINTS=MAX_POINTS,
        MIN_SCORES=statistics.MIN_SCORES,
        RANKED=RANKED,
        today=date.today().isoformat(),
        version=version("scorestyle"),
    )
    return environment

"""Filling the templates. Jinja escapes all text, and nothing is marked as safe."""

import shlex
from collections import Counter
from datetime import date
from importlib.metadata import version
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from scorestyle.extraction import FAMILY_NAMES, FEATURES, value_names
from scorestyle.report import classes, statistics, wording
from scorestyle.report.collection import Collection
from scorestyle.report.findings import MAX_CLASSES, MAX_LEARNED, Findings
from scorestyle.report.plots.colours import ACCENT, GREY, class_colours
from scorestyle.report.plots.distributions import distribution_plots
from scorestyle.report.plots.overviews import MAX_POINTS, correlation_plot, map_plot

_ODDITIES = 10
_PAIRS = 10


def render_page(collection: Collection, findings: Findings | str) -> str:
    """Return the HTML. In place of findings, give the reason why there are none."""
    shown = classes.shown_classes(collection.class_sizes)
    colours = class_colours(shown)
    distributions = statistics.distributions(collection.named, collection.labels, shown)
    varying = [distribution for distribution in distributions if distribution.varies]
    has_spread = varying and len(collection.scores) >= statistics.MIN_SCORES
    template = _environment().get_template("report.html")
    return template.render(
        collection=collection,
        target=collection.target,
        score_of={score.sha256: score for score in collection.scores},
        makeups=classes.makeups(collection),
        colours=colours,
        distributions={each.feature.name: each for each in distributions},
        distribution_plots=distribution_plots(varying, colours),
        spread=_spread(collection, colours) if has_spread else None,
        findings=None if isinstance(findings, str) else findings,
        why_no_findings=findings,
        tests=None if isinstance(findings, str) else _tests(findings),
    )


def _spread(collection: Collection, colours: dict[str, str]) -> dict[str, Any]:
    """Return what the sections on outliers, correlations and components show."""
    components = statistics.principal_components(collection.named)
    matrix = statistics.correlations(collection.named)
    labels = collection.labels.tolist()

    def draw(coloured: dict[str, str], *, is_small: bool) -> str:
        dots = [coloured.get(label, GREY if coloured else ACCENT) for label in labels]
        return map_plot(components.places, dots, is_small=is_small)

    return {
        "oddities": statistics.oddities(collection.named, _ODDITIES),
        "components": components,
        "map": draw(colours, is_small=False),
        "class_maps": {label: draw({label: c}, is_small=True) for label, c in colours.items()},
        "correlations": matrix.to_dict(),
        "correlation_plot": correlation_plot(matrix),
        "pairs_across": statistics.closest_pairs(matrix, _PAIRS, same_family=False),
        "pairs_within": statistics.closest_pairs(matrix, _PAIRS, same_family=True),
    }


def _tests(findings: Findings) -> dict[str, Any]:
    """Return what the sections on accuracy show."""
    evaluation = findings.evaluation
    summary = evaluation.summary()
    labels_of: dict[str, Counter[str]] = {}
    for composer, label in zip(
        evaluation.composers.tolist(), evaluation.labels.tolist(), strict=True
    ):
        labels_of.setdefault(composer, Counter())[label] += 1
    return {
        "summary": summary,
        "beats_guessing": summary["accuracy_interval"][0] > summary["majority_baseline"],
        "wrong": int((~evaluation.correct).sum()),
        "confusion": classes.confusion(evaluation),
        "class_mistakes": classes.usual_mistakes(evaluation, evaluation.labels),
        "composer_mistakes": classes.usual_mistakes(evaluation, evaluation.composers),
        "composer_labels": labels_of,
        "families": {
            name: (result.summary(), classes.confusion(result))
            for name, result in findings.families.items()
        },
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
        classes.in_order,
        shlex.quote,
        statistics.is_amount,
    )
    environment.filters.update({function.__name__: function for function in filters})
    environment.globals.update(
        FAMILY_NAMES=FAMILY_NAMES,
        FEATURES=FEATURES,
        GREY=GREY,
        MAX_CLASSES=MAX_CLASSES,
        MAX_LEARNED=MAX_LEARNED,
        MAX_POINTS=MAX_POINTS,
        MIN_SCORES=statistics.MIN_SCORES,
        today=date.today().isoformat(),
        version=version("scorestyle"),
    )
    return environment

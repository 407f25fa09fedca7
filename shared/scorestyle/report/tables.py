"""The report's tables in full, with every class and unrounded numbers, to be saved as CSV."""

from collections.abc import Iterator, Mapping
from dataclasses import asdict
from typing import Any

from scorestyle.report.analysis import Analysis
from scorestyle.report.findings import Findings
from scorestyle.store.scores import StoredScore
from scorestyle.workflows.evaluate import Outcome, Protocol

#: A row's values by column; all rows of a table have the same columns.
Table = list[Mapping[str, Any]]
_QUARTILES = ("least", "lower_quartile", "median", "upper_quartile", "most")


def report_tables(analysis: Analysis) -> dict[str, Table]:
    """Return the tables that have rows, by name."""
    tables = dict(_of_scores(analysis)) | dict(_of_features(analysis))
    if analysis.findings:
        tables |= dict(_of_models(analysis, analysis.findings))
    return {name: rows for name, rows in tables.items() if rows}


def _of_scores(analysis: Analysis) -> Iterator[tuple[str, Table]]:
    subject = analysis.subject
    yield "provenance", [{"name": key, "value": text} for key, text in analysis.provenance.items()]
    scores = [
        _identity(score) | {"sha256": score.sha256, "work": score.work, "label": label}
        for score, label in zip(subject.scores, subject.labels, strict=True)
    ]
    yield "scores", list(scores)
    classes: Table = [
        {"class": of.label, "scores": of.scores, "works": of.works, "median_notes": of.median_notes}
        for of in analysis.makeups
    ]
    yield "classes", classes
    conflicts: Table = [
        {"piece": piece, **_identity(score), "label": label}
        for piece, copies in enumerate(subject.conflicts, start=1)
        for score, label in copies
    ]
    yield "conflicts", conflicts
    yield "unusual", [scores[odd.row] | {"outliers": odd.outliers} for odd in analysis.oddities]
    if analysis.components:
        places = zip(scores, analysis.components.places.tolist(), strict=True)
        yield "map", [score | {"x": x, "y": y} for score, (x, y) in places]


def _of_features(analysis: Analysis) -> Iterator[tuple[str, Table]]:
    features: Table = [
        {"feature": of.feature.name, "family": of.feature.family, "phrase": of.feature.phrase}
        | {"mean": of.mean, "standard_deviation": of.deviation}
        | dict(zip(_QUARTILES, of.quartiles, strict=True))
        | {"missing": of.missing, "outliers": of.outliers}
        for of in analysis.described
    ]
    yield "features", features
    means = {name: of.class_means for name, of in analysis.distributions.items()}
    by_class: Table = [
        {"class": label} | {name: of.get(label) for name, of in means.items()}
        for label in analysis.subject.classes
    ]
    yield "class-means", by_class
    if (matrix := analysis.correlations) is not None:
        names = [feature.name for feature in matrix.columns]
        rows = zip(names, matrix.to_numpy().tolist(), strict=True)
        header = ["feature", *names]
        yield "correlations", [dict(zip(header, [name, *row], strict=True)) for name, row in rows]


def _of_models(analysis: Analysis, findings: Findings) -> Iterator[tuple[str, Table]]:
    summary = analysis.summary
    yield "measures", [_measures(summary)]
    families = findings.families.items()
    yield "families", [{"family": name} | _measures(of.summary()) for name, of in families]
    yield "per-class", [{"class": name} | of for name, of in summary.get("per_class", {}).items()]
    yield "per-composer", [{"composer": name} | of for name, of in summary["per_composer"].items()]
    # No class has the empty name.
    yield "confusion", [{"": name} | row for name, row in summary.get("confusion", {}).items()]
    yield "ranking", [asdict(each) for each in findings.ranking]
    yield "forest-ranking", [asdict(each) for each in findings.forest]
    outcome = Outcome(findings.material, Protocol(), findings.evaluation)
    yield "predictions", list(outcome.predictions)
    score_of = {score.sha256: score for score in analysis.subject.scores}
    doubts: Table = [
        _identity(score_of[doubt.sha256])
        | {"label": doubt.label, "predicted": doubt.prediction.label}
        | {"reasons": " ".join(reason.text for reason in doubt.reasons)}
        for doubt in analysis.doubts
    ]
    yield "doubts", doubts


def _identity(score: StoredScore) -> dict[str, Any]:
    return {"id": score.id, "corpus": score.corpus, "path": score.path, "name": score.name}


def _measures(summary: Mapping[str, Any]) -> dict[str, Any]:
    """Flatten a summary's single measures and intervals."""
    row = {}
    for name, value in summary.items():
        if isinstance(value, list):
            row[f"{name}_low"], row[f"{name}_high"] = value
        elif not isinstance(value, dict):
            row[name] = value
    return row

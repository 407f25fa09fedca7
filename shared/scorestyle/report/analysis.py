"""All that a report says, from which its page, its figures and its tables are made."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import pandas as pd

from scorestyle.extraction.registry import THESIS_FAMILIES, features_of, versions
from scorestyle.learning.recipes import parse_recipe
from scorestyle.report import classes, statistics
from scorestyle.report.evidence import Doubt
from scorestyle.report.findings import Findings
from scorestyle.report.statistics import Components, Distribution, Oddity
from scorestyle.report.subject import Subject
from scorestyle.workflows.plans import program_versions

_ODDITIES = 10


@dataclass(frozen=True, eq=False)
class Analysis:
    """The scores, what the models found, and the statistics of the features."""

    subject: Subject
    findings: Findings | None
    #: Why there are no findings.
    obstacle: str
    doubts: list[Doubt]

    @cached_property
    def shown_classes(self) -> list[str]:
        """The classes that plots tell apart."""
        return classes.shown_classes(self.subject.class_sizes)

    @cached_property
    def makeups(self) -> list[classes.Makeup]:
        """What each class consists of."""
        return classes.makeups(self.subject)

    @cached_property
    def distributions(self) -> dict[str, Distribution]:
        """By name, the features that are described and those that the model reads."""
        subject = self.subject
        found = statistics.distributions(
            subject.matrix(subject.values),
            features_of(subject.values),
            subject.class_of,
            self.shown_classes,
        )
        return {each.feature.name: each for each in found}

    @cached_property
    def described(self) -> list[Distribution]:
        """Those of the families that the report describes."""
        return [self.distributions[feature.name] for feature in self.subject.features]

    @cached_property
    def components(self) -> Components | None:
        """The map, unless the scores are too few or all alike."""
        if not self._differ(THESIS_FAMILIES):
            return None
        return statistics.principal_components(self.subject.matrix(THESIS_FAMILIES))

    @cached_property
    def correlations(self) -> pd.DataFrame | None:
        """Of the described features, unless fewer than two of them vary."""
        subject = self.subject
        if not self._differ(subject.families):
            return None
        matrix = statistics.correlations(subject.matrix(subject.families), subject.features)
        return matrix if len(matrix) > 1 else None

    @cached_property
    def oddities(self) -> list[Oddity]:
        """The most unusual scores."""
        subject = self.subject
        if not self._differ(subject.families):
            return []
        return statistics.oddities(subject.matrix(subject.families), subject.features, _ODDITIES)

    @cached_property
    def summary(self) -> dict[str, Any]:
        """The model's measures, as ``evaluate`` names them; empty without findings."""
        return self.findings.evaluation.summary() if self.findings else {}

    @cached_property
    def provenance(self) -> dict[str, str]:
        """What it takes to repeat the report, but for its scores."""
        plan = self.subject.plan
        read = versions(sorted({*self.subject.values, *parse_recipe(plan.recipe).needs}))
        programs = program_versions()
        record = {
            "target": plan.target,
            "selection": str(plan.selection),
            "recipe": plan.recipe,
            "seed": str(plan.seed),
            "program versions": ", ".join(f"{name} {at}" for name, at in programs.items()),
            "feature versions": ", ".join(f"{name} {at}" for name, at in read.items()),
        }
        if self.findings:
            record["data fingerprint"] = self.findings.material.fingerprint
        return record

    def _differ(self, families: Iterable[str]) -> bool:
        return len(self.subject.scores) >= statistics.MIN_SCORES and any(
            self.distributions[feature.name].varies for feature in features_of(families)
        )

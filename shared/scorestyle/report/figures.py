"""The report's pictures: those in the page, and those that are saved as SVG."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from scorestyle.learning.importance import Importance
from scorestyle.report.analysis import Analysis
from scorestyle.report.classes import confusion
from scorestyle.report.plots.canvas import Picture
from scorestyle.report.plots.colours import ACCENT, GREY, class_colours
from scorestyle.report.plots.distributions import distribution_plots
from scorestyle.report.plots.overviews import correlation_plot, labelled_map_plot, map_plot
from scorestyle.report.plots.results import confusion_plot, estimates_plot, ranking_plot

#: How many features a ranking lists, and how many of those are plotted beside it.
RANKED, LEADING = 15, 6
#: Of more features, the most important are plotted; the tables describe all.
MAX_PLOTS = 150


@dataclass(frozen=True, eq=False)
class Figures:
    """Draws an analysis. What the page and the files share is drawn once."""

    analysis: Analysis

    @cached_property
    def colours(self) -> dict[str, str]:
        """The colour of each class that is shown."""
        analysis = self.analysis
        return class_colours(analysis.shown_classes, are_spans=analysis.subject.is_numeric)

    @cached_property
    def named_ranking(self) -> list[Importance]:
        """The ranking's named features, which have values to plot."""
        ranking = self.analysis.findings.ranking if self.analysis.findings else []
        return [each for each in ranking if each.name in self.analysis.distributions]

    @cached_property
    def features(self) -> dict[str, Picture]:
        """By name, the plots of the leading features and of those that are described."""
        analysis = self.analysis
        ranks = {each.name: at for at, each in enumerate(self.named_ranking)}
        described = [feature.name for feature in analysis.subject.features]
        described.sort(key=lambda name: ranks.get(name, len(ranks)))
        names = dict.fromkeys([*list(ranks)[:LEADING], *described])
        varying = [each for name in names if (each := analysis.distributions[name]).varies]
        return distribution_plots(varying[:MAX_PLOTS], self.colours)

    @cached_property
    def correlations(self) -> Picture | None:
        """The correlations of the described features."""
        matrix = self.analysis.correlations
        return None if matrix is None else correlation_plot(matrix)

    def map(self, only: str | None = None) -> Picture:
        """Draw the page's map, or a small one with only one class in colour."""
        assert self.analysis.components
        colours = self.colours if only is None else {only: self.colours[only]}
        places = self.analysis.components.places
        return map_plot(places, self._dots(colours), is_small=only is not None)

    def estimates(self, *, as_vectors: bool = False) -> Picture:
        """Draw a numeric target's estimates against its labels."""
        assert self.analysis.findings
        result, target = self.analysis.findings.evaluation, self.analysis.subject.plan.target
        return estimates_plot(result, target, as_vectors=as_vectors)

    def svg_files(self) -> Iterator[tuple[str, bytes]]:
        """Yield each figure's name and SVG."""
        analysis, findings = self.analysis, self.analysis.findings
        if findings and (top := findings.ranking[:RANKED]):
            yield "ranking", ranking_plot(top).data
        if findings and analysis.subject.is_numeric:
            yield "estimates", self.estimates(as_vectors=True).data
        elif findings:
            yield "confusion", confusion_plot(confusion(findings.evaluation)).data
        if components := analysis.components:
            yield "map", labelled_map_plot(components, self._dots(self.colours), self.colours).data
        if self.correlations:
            yield "correlations", self.correlations.data
        for place, doubt in enumerate(analysis.doubts, start=1):
            if doubt.excerpt:
                yield f"doubt-{place:02}", doubt.excerpt.svg.encode()
        for name, picture in self.features.items():
            yield f"feature-{name}", picture.data

    def _dots(self, colours: dict[str, str]) -> list[str]:
        classes = self.analysis.subject.class_of.tolist()
        return [colours.get(name, GREY if colours else ACCENT) for name in classes]

"""Pictures of what a model did."""

from collections.abc import Sequence
from textwrap import fill

import numpy as np
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import PercentFormatter

from scorestyle.extraction.value_names import upper_first
from scorestyle.learning.evaluation.results import Evaluation
from scorestyle.learning.importance import Importance
from scorestyle.report.classes import Confusion
from scorestyle.report.plots.canvas import Picture, as_svg, as_webp, new_figure, short_name
from scorestyle.report.plots.colours import ACCENT, INK, MUTED, WRONG
from scorestyle.report.plots.overviews import drawn_rows


def estimates_plot(result: Evaluation, target: str, *, as_vectors: bool) -> Picture:
    """Draw each estimate against its label, in red where the interval missed."""
    drawn = drawn_rows(len(result.labels))
    labels, estimates = result.labels[drawn], result.predicted[drawn]
    with new_figure(320, 300) as figure:
        figure.set_layout_engine("constrained")
        axes = figure.add_subplot(aspect="equal")
        ends = [min(labels.min(), estimates.min()), max(labels.max(), estimates.max())]
        axes.plot(ends, ends, color=MUTED, linewidth=0.6)
        area = np.interp(len(drawn), [100, 1000], [20, 7])
        covered = result.correct[drawn]
        for dots, colour, name in ((covered, ACCENT, "within"), (~covered, WRONG, "outside")):
            text = f"label {name} the interval"
            axes.scatter(labels[dots], estimates[dots], area, colour, alpha=0.55, lw=0, label=text)
        axes.set_xlabel(f"{upper_first(short_name(target))} as labelled", fontsize=10)
        axes.set_ylabel(f"{upper_first(short_name(target))} as estimated", fontsize=10)
        axes.tick_params(labelsize=9, labelcolor=MUTED)
        axes.grid(linewidth=0.6)
        axes.legend(loc="upper left", frameon=False, fontsize=9, handletextpad=0)
        return as_svg(figure) if as_vectors else as_webp(figure)


def ranking_plot(ranking: Sequence[Importance]) -> Picture:
    """Draw a bar for each feature's importance, from the top down."""
    names = [f"{of.phrase} “{of.example}”…" if of.example else of.phrase for of in ranking]
    lines = [fill(upper_first(short_name(name, 120)), 64) for name in names]
    with new_figure(480, 40 + 22 * len(names)) as figure:
        figure.set_layout_engine("constrained")
        axes = figure.add_subplot(xlabel="Importance")
        axes.barh(range(len(names)), [each.effect for each in ranking], 0.6, color=ACCENT)
        axes.set_yticks(range(len(names)), lines)
        axes.invert_yaxis()
        axes.xaxis.set_major_formatter(PercentFormatter(1))
        axes.spines[["top", "right"]].set_visible(False)
        return as_svg(figure)


def confusion_plot(matrix: Confusion) -> Picture:
    """Draw the counts, shaded by their share of the row."""
    names, places = list(map(short_name, matrix.names)), range(len(matrix.counts))
    shades = np.sqrt(matrix.counts / matrix.counts.sum(axis=1, keepdims=True))
    side = 150 + 22 * len(names)
    with new_figure(side, side) as figure:
        figure.set_layout_engine("constrained")
        axes = figure.add_subplot(xlabel="Taken for", ylabel="Labelled")
        colours = LinearSegmentedColormap.from_list("", ["white", ACCENT])
        axes.pcolormesh(places, places, shades, cmap=colours, vmin=0, vmax=1)
        for row, column in np.argwhere(matrix.counts):
            colour = "white" if shades[row, column] > 0.62 else INK
            count = str(matrix.counts[row, column])
            axes.text(column, row, count, color=colour, ha="center", va="center")
        axes.set_xticks(places, names, rotation=90, color=INK)
        axes.set_yticks(places, names)
        axes.invert_yaxis()
        return as_svg(figure)

"""Pictures of all scores, or all features, at once."""

from collections.abc import Mapping, Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.lines import Line2D
from numpy.typing import NDArray

from scorestyle.extraction.value_names import upper_first
from scorestyle.report.plots.canvas import Picture, as_svg, as_webp, new_figure, short_name
from scorestyle.report.plots.colours import ACCENT, GREY, INK, WRONG
from scorestyle.report.statistics import Components, Values
from scorestyle.report.wording import percent

MAX_POINTS = 5000
#: From a correlation of −1 to +1; ``report.css`` shades table cells alike.
_CORRELATION_COLOURS = (WRONG, "#ffffff", ACCENT)


def map_plot(places: Values, colours: Sequence[str], *, is_small: bool) -> Picture:
    """Draw the map without words, for the page to frame."""
    with new_figure(*((150, 105) if is_small else (500, 350))) as figure:
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        _draw_dots(axes, places, colours, is_small=is_small)
        return as_webp(figure)


def labelled_map_plot(
    components: Components, colours: Sequence[str], legend: Mapping[str, str]
) -> Picture:
    """Draw the map with axes and a legend, to stand alone."""
    with new_figure(560, 350) as figure:
        axes = figure.add_axes((0.07, 0.1, 0.68, 0.88))
        _draw_dots(axes, components.places, colours, is_small=False)
        axes.set_xlabel(f"First principal component ({percent(components.shares[0])})")
        axes.set_ylabel(f"Second principal component ({percent(components.shares[1])})")
        if legend:
            dots = [Line2D([], [], marker="o", linestyle="", color=c) for c in legend.values()]
            names = list(map(short_name, legend))
            axes.legend(dots, names, loc="upper left", bbox_to_anchor=(1, 1), frameon=False)
        return as_svg(figure)


def _draw_dots(axes: Axes, places: Values, colours: Sequence[str], *, is_small: bool) -> None:
    """Draw a dot per score, coloured ones above the grey."""
    drawn = drawn_rows(len(places))
    is_grey = np.array(colours)[drawn] == GREY
    for dots, alpha in ((drawn[is_grey], 0.3 if is_small else 0.7), (drawn[~is_grey], 0.8)):
        # Fewer dots are larger, so that a small class stands out.
        area = np.interp(len(dots), [100, 1000], [9, 3] if is_small else [36, 12])
        x, y = places[dots].T
        faces = [colours[at] for at in dots]
        axes.scatter(x, y, s=area, facecolors=faces, alpha=alpha, linewidths=0)


def drawn_rows(count: int) -> NDArray[np.intp]:
    """Return the scores that get a dot, in random order: all, or ``MAX_POINTS`` of them."""
    return np.random.default_rng(0).permutation(count)[:MAX_POINTS]


def correlation_plot(matrix: pd.DataFrame) -> Picture:
    """Draw all correlations, in a block for each pair of families."""
    families = {name: len(list(of)) for name, of in groupby(f.family for f in matrix.columns)}
    sizes = np.array(list(families.values()))
    ends, names = sizes.cumsum() - 0.5, list(map(upper_first, families))
    is_crowded = len(families) > 4 or sizes.min() < sizes.sum() / 8
    with new_figure(400, 350) as figure:
        axes = figure.add_axes((0.16, 0.01, 0.7, 0.8) if is_crowded else (0.06, 0.01, 0.8, 0.93))
        colours = LinearSegmentedColormap.from_list("", _CORRELATION_COLOURS)
        image = axes.imshow(matrix.to_numpy(), cmap=colours, vmin=-1, vmax=1, interpolation="none")
        for end in ends[:-1]:
            axes.axhline(end, color=INK, linewidth=0.5)
            axes.axvline(end, color=INK, linewidth=0.5)
        axes.tick_params(labeltop=True, labelbottom=False, labelcolor=INK)
        axes.tick_params(labelsize=6 if is_crowded else 10)
        axes.set_xticks(ends - sizes / 2, names, rotation=90 if is_crowded else 0)
        axes.set_yticks(ends - sizes / 2, names, rotation=0 if is_crowded else 90, va="center")
        scale = figure.colorbar(image, figure.add_axes((0.89, 0.25, 0.025, 0.45)))
        scale.set_ticks([-1, 0, 1], labels=["−1", "0", "+1"], fontsize=10)
        return as_svg(figure)

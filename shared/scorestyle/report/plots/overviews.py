"""Pictures of all scores, or all features, at once."""

from collections.abc import Sequence
from itertools import groupby

import numpy as np
import pandas as pd
from matplotlib.colors import LinearSegmentedColormap

from scorestyle.extraction.value_names import upper_first
from scorestyle.report.plots.canvas import new_figure, svg_address, webp_address
from scorestyle.report.plots.colours import ACCENT, GREY, INK
from scorestyle.report.statistics import Values

MAX_POINTS = 5000
#: From a correlation of −1 to +1; ``report.css`` shades table cells alike.
_CORRELATION_COLOURS = ("#b5532a", "#ffffff", ACCENT)


def map_plot(places: Values, colours: Sequence[str], *, is_small: bool) -> str:
    """Draw a dot per score, coloured ones above the grey. Too many are thinned at random."""
    drawn = np.random.default_rng(0).permutation(len(places))[:MAX_POINTS]
    is_grey = np.array(colours)[drawn] == GREY
    size, grey_alpha = ((150, 105), 0.3) if is_small else ((500, 350), 0.7)
    with new_figure(*size) as figure:
        axes = figure.add_axes((0, 0, 1, 1))
        axes.set_axis_off()
        for dots, alpha in ((drawn[is_grey], grey_alpha), (drawn[~is_grey], 0.8)):
            # Fewer dots are larger, so that a small class stands out.
            area = np.interp(len(dots), [100, 1000], [9, 3] if is_small else [36, 12])
            faces = [colours[at] for at in dots]
            x, y = places[dots].T
            axes.scatter(x, y, s=area, facecolors=faces, alpha=alpha, linewidths=0)
        return webp_address(figure)


def correlation_plot(matrix: pd.DataFrame) -> str:
    """Draw all correlations, in a block for each pair of families."""
    families = {name: len(list(of)) for name, of in groupby(f.family for f in matrix.columns)}
    sizes = np.array(list(families.values()))
    ends, names = sizes.cumsum() - 0.5, list(map(upper_first, families))
    with new_figure(400, 350) as figure:
        axes = figure.add_axes((0.06, 0.01, 0.8, 0.93))
        colours = LinearSegmentedColormap.from_list("", _CORRELATION_COLOURS)
        image = axes.imshow(matrix.to_numpy(), cmap=colours, vmin=-1, vmax=1, interpolation="none")
        for end in ends[:-1]:
            axes.axhline(end, color=INK, linewidth=0.5)
            axes.axvline(end, color=INK, linewidth=0.5)
        axes.set_xticks(ends - sizes / 2, names)
        axes.set_yticks(ends - sizes / 2, names, rotation=90, va="center")
        axes.tick_params(labeltop=True, labelbottom=False, labelsize=10, labelcolor=INK)
        scale = figure.colorbar(image, figure.add_axes((0.89, 0.25, 0.025, 0.45)))
        scale.set_ticks([-1, 0, 1], labels=["−1", "0", "+1"], fontsize=10)
        return svg_address(figure)

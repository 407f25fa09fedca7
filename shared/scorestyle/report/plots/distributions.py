"""A small plot for each feature: its histogram, and its values class by class."""

from collections.abc import Mapping, Sequence
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import PathPatch
from matplotlib.path import Path
from matplotlib.ticker import MaxNLocator

from scorestyle.extraction.value_names import PITCHES, value_name
from scorestyle.report.plots.canvas import Picture, as_svg, new_figure, short_name
from scorestyle.report.plots.colours import GREY, INK, MUTED
from scorestyle.report.statistics import Distribution, Values, is_amount

_ALL_SCORES_ROW = -1.3  # classes count down from 0
_MAX_BINS = 30
_WHISKERS = (5, 95)  # percentiles


def distribution_plots(
    distributions: Sequence[Distribution], colours: Mapping[str, str]
) -> dict[str, Picture]:
    """Draw each feature's histogram, above a box plot for each class that has a colour."""
    names = [short_name(label) for label in colours]
    row_points = 14 if len(names) <= 8 else 10.5
    histogram_rows = 48 / row_points
    width, height = 240, 66 + row_points * len(names)
    margin = max([42, *(4.2 * len(name) + 16 for name in names)]) if names else 10
    plots = {}
    # Building axes costs more than drawing them, so all features share one.
    with new_figure(width, height) as figure:
        axes = figure.add_axes(
            (margin / width, 16 / height, 1 - (margin + 12) / width, 1 - 18 / height)
        )
        axes.set(ylim=(len(names) - 0.5, -0.5 - histogram_rows), yticks=[])
        axes.spines[["left", "top", "right"]].set_visible(False)
        axes.grid(axis="x", linewidth=0.6)
        write_beside = partial(
            axes.text, -0.03, ha="right", va="center", transform=axes.get_yaxis_transform()
        )
        for row, name in enumerate(names):
            write_beside(row, name)
        if names:
            write_beside(_ALL_SCORES_ROW, "all scores", color=MUTED)
        for distribution in distributions:
            _draw_feature(axes, distribution, colours, most_ticks=5 if margin < 70 else 4)
            plots[distribution.feature.name] = as_svg(figure)
            for patch in list(axes.patches):
                patch.remove()
    return plots


def _draw_feature(
    axes: Axes, distribution: Distribution, colours: Mapping[str, str], most_ticks: int
) -> None:
    rows = [
        (row, distribution.by_class[label], colour)
        for row, (label, colour) in enumerate(colours.items())
        if label in distribution.by_class
    ]
    if distribution.feature.kind == "flag":
        _draw_shares(axes, [(_ALL_SCORES_ROW, distribution.values, GREY), *rows])
    else:
        edges = _set_scale(axes, distribution, most_ticks)
        _draw_bars(axes, distribution.values, edges, -0.7, -0.8 - axes.get_ylim()[1], GREY)
        for row, values, colour in rows:
            if is_amount(distribution.feature):
                _draw_box(axes, values, row, colour)
            else:
                _draw_bars(axes, values, edges, row + 0.42, 0.84, colour)


def _set_scale(axes: Axes, distribution: Distribution, most_ticks: int) -> Values:
    """Fit the axis to a feature, less its freak values, and return the histogram's edges."""
    feature, values = distribution.feature, distribution.values
    ends = [np.percentile(part, _WHISKERS) for part in distribution.by_class.values()]
    low, high = np.sort(np.concatenate([np.percentile(values, [1, 99]), *ends]))[[0, -1]]
    if np.isclose(low, high) or not is_amount(feature) or len(values) < 100:
        low, high = values.min(), values.max()
    is_whole = feature.kind != "share" and bool((values % 1 == 0).all())
    if is_whole:
        low, high = np.floor(low), np.ceil(high)
        step = np.ceil((high - low + 1) / _MAX_BINS)
        edges = np.arange(low, high + step + 0.5, step) - 0.5
    else:
        edges = np.linspace(low, high, min(2 * int(np.sqrt(len(values))) + 4, _MAX_BINS) + 1)
    if not is_amount(feature):
        choices, counts = np.unique(values, return_counts=True)
        ticks = _spaced(choices[np.argsort(-counts)], gap=(high - low + 1) / (2 * most_ticks))
    elif feature.name in PITCHES:
        semitones = next(n for n in (1, 2, 6, 12, 24, 48) if n * most_ticks > high - low)
        ticks = np.arange(0, 128, semitones, dtype=float)
    else:
        locator = MaxNLocator(most_ticks, steps=[1, 2, 5, 10], integer=is_whole)
        ticks = np.round(locator.tick_values(low, high), 10)
    pad = (edges[-1] - edges[0]) / 60
    ticks = ticks[(ticks >= edges[0] - pad) & (ticks <= edges[-1] + pad)]
    axes.set_xticks(ticks, [value_name(tick, feature) for tick in ticks])
    axes.set_xlim(edges[0] - pad, edges[-1] + pad)
    return edges


def _spaced(candidates: Values, gap: float) -> Values:
    """Keep each candidate that is not too close to an earlier one."""
    kept: list[float] = []
    for candidate in candidates:
        if all(abs(candidate - other) >= gap for other in kept):
            kept.append(candidate)
    return np.array(kept)


def _draw_bars(
    axes: Axes, values: Values, edges: Values, base: float, height: float, colour: str
) -> None:
    counts, gap = np.histogram(values, edges)[0], (edges[1] - edges[0]) / 16
    bars = [
        (edges[at] + gap, edges[at + 1] - gap, base, base - height * counts[at] / counts.max())
        for at in np.flatnonzero(counts)
    ]
    _fill(axes, bars, colour)


def _draw_shares(axes: Axes, rows: Sequence[tuple[float, Values, str]]) -> None:
    axes.set_xticks([0, 0.5, 1], ["0%", "50%", "100%"])
    axes.set_xlim(-0.02, 1.02)
    for row, values, colour in rows:
        _fill(axes, [(0, values.mean(), row - 0.28, row + 0.28)], colour)


def _draw_box(axes: Axes, values: Values, row: int, colour: str) -> None:
    low, high, lower, upper, median = np.percentile(values, [*_WHISKERS, 25, 75, 50])
    half = np.ptp(axes.get_xlim()) / 240
    line, box = (low, high, row - 0.04, row + 0.04), (lower, upper, row - 0.28, row + 0.28)
    _fill(axes, [line, box], colour)
    _fill(axes, [(median - half, median + half, row - 0.36, row + 0.36)], INK)


def _fill(axes: Axes, rectangles: Sequence[tuple[float, float, float, float]], colour: str) -> None:
    """Add rectangles, each given as two x and two y, as one shape."""
    corners = [[(a, c), (b, c), (b, d), (a, d)] for a, b, c, d in rectangles]
    shape = Path.make_compound_path_from_polys(np.array(corners))
    axes.add_artist(PathPatch(shape, facecolor=colour, linewidth=0, clip_on=False))

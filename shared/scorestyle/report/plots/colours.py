"""The colours of the plots, which are those of the web page."""

from collections.abc import Sequence

from matplotlib.colors import LinearSegmentedColormap, to_hex

from scorestyle.report.period_colours import PERIOD_COLOURS

ACCENT, WRONG, GREY = "#27496d", "#b5532a", "#b9b4a9"
INK, MUTED, LINE = "#24211c", "#655f54", "#e2ddd2"
_FEW = ("#2f7bbf", "#d9772b", "#1b9577", "#b8478f", "#8c9a22", "#8465b3", "#7a5c3e")
_RAINBOW = ("#6b4fa3", "#2f7bbf", "#1b9577", "#8c9a22", "#d4940f", "#c8485c")


def class_colours(classes: Sequence[str], *, are_spans: bool = False) -> dict[str, str]:
    """Give each period its own colour. Spans, and many classes, get a rainbow in their order."""
    if set(classes) <= set(PERIOD_COLOURS):
        return {label: PERIOD_COLOURS[label] for label in classes}
    if len(classes) <= len(_FEW) and not are_spans:
        return dict(zip(classes, _FEW, strict=False))
    ramp = LinearSegmentedColormap.from_list("", _RAINBOW, len(classes))
    return {label: to_hex(ramp(at)) for at, label in enumerate(classes)}

"""A figure in the report's style, and its way into the page."""

import base64
import io
import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import matplotlib.style
from matplotlib.figure import Figure

from scorestyle.report.plots.colours import INK, LINE, MUTED

_STYLE = {
    "font.size": 8,
    "font.sans-serif": ["Helvetica", "Arial", "DejaVu Sans"],
    "svg.fonttype": "none",  # text stays text, so that the browser finds a font for any script
    "svg.hashsalt": "",
    "text.parse_math": False,
    "text.color": INK,
    "axes.edgecolor": LINE,
    "xtick.color": MUTED,
    "xtick.major.size": 0,
    "ytick.major.size": 0,
    "grid.color": LINE,
    "axes.axisbelow": True,
}
_NO_METADATA = dict.fromkeys(("Creator", "Date", "Format", "Type"))


@dataclass(frozen=True)
class Picture:
    """The bytes of an image file."""

    data: bytes
    media_type: str

    @property
    def data_url(self) -> str:
        """The ``src`` of an ``img``."""
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"


@contextmanager
def new_figure(width_points: float, height_points: float) -> Iterator[Figure]:
    """Give a figure to draw and save within the block. A user's matplotlibrc changes nothing."""
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        yield Figure((width_points / 72, height_points / 72), dpi=200)


def as_svg(figure: Figure) -> Picture:
    """Save a figure as vectors and text."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="svg", metadata=_NO_METADATA)
    return Picture(buffer.getvalue(), "image/svg+xml")


def as_webp(figure: Figure) -> Picture:
    """Save a figure of thousands of dots, which would make a large and slow page as SVG."""
    buffer = io.BytesIO()
    figure.savefig(buffer, format="webp", pil_kwargs={"quality": 85})
    return Picture(buffer.getvalue(), "image/webp")


def short_name(label: str, longest: int = 24) -> str:
    """Fit a name beside a plot. XML cannot hold control characters."""
    name = "".join(letter if letter.isprintable() else " " for letter in label)
    half = longest // 2
    return name if len(name) <= longest else f"{name[: half - 1]}…{name[-half:]}"

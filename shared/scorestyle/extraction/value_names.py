"""Numbers as a musician reads them."""

import math

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.tonality import CLASS_NAMES

#: Features that are MIDI pitches.
PITCHES = ("p_min", "p_max", "p_mean")
_INTERVALS = ("P1", "m2", "M2", "m3", "M3", "P4", "TT", "P5", "m6", "M6", "m7", "M7", "P8")


def number(value: float) -> str:
    """Give about three significant digits, and never an exponent."""
    if math.isnan(value):
        return "–"
    text = f"{value:,.0f}" if abs(value) >= 100 else f"{float(f'{value:.3g}'):.4f}".rstrip("0")
    return text.rstrip(".").replace("-", "−")


def amount(value: float, feature: Feature) -> str:
    """Write a mean, a spread or a quartile. The mean of yes and no is a share."""
    if feature.kind in ("share", "flag") and not math.isnan(value):
        return f"{number(100 * value)}%"
    return number(value)


def value_name(value: float, feature: Feature) -> str:
    """Write a value that a score may have: a note, an interval, yes or no, or an amount."""
    if math.isnan(value):
        return number(value)
    if feature.name in PITCHES:
        octave, pitch_class = divmod(round(value), 12)
        return f"{CLASS_NAMES[pitch_class]}{octave - 1}"
    if feature.kind == "category":
        return _INTERVALS[round(value)]
    if feature.kind == "flag":
        return "yes" if value else "no"
    return amount(value, feature)


def upper_first(text: str) -> str:
    return text[:1].upper() + text[1:]

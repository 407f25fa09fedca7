"""Putting a trait's part in a decision into words."""

import math

from scorestyle.extraction.feature import Feature
from scorestyle.extraction.value_names import upper_first, value_name
from scorestyle.learning.classifier import Reason

MAX_REASONS = 5


def word_reason(
    feature: Feature,
    value: float,
    usual: float,
    effect: float,
    label: str,
    *,
    rival: tuple[str, float] | None = None,
) -> Reason:
    """Set a score's value beside the one that is usual for ``label``; NaN is undefined.

    ``rival`` is another class and its usual value.
    """
    text = (
        f"{upper_first(feature.phrase)}: {_shown(value, feature)} here; "
        f"{_shown(usual, feature)} is usual for {label}"
    )
    if rival:
        text += f", {_shown(rival[1], feature)} for {rival[0]}"
    return Reason(
        feature=feature.name,
        trait=feature.phrase,
        value=None if math.isnan(value) else float(value),
        usual=None if math.isnan(usual) else float(usual),
        effect=float(effect),
        text=f"{text}.",
    )


def _shown(value: float, feature: Feature) -> str:
    if math.isnan(value):
        return "none"
    # Two decimals of a percentage are all that a rare pattern's share can bear.
    return value_name(round(float(value), 4) if feature.kind == "share" else value, feature)

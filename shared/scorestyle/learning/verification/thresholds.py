"""From held-out margins to a verdict, and how often such a verdict is wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from scorestyle.learning.evaluation.metrics import accuracy_interval

Floats = NDArray[np.float64]
Verdict = Literal["supported", "rejected", "undecided"]

#: The shares of impostors' scores, and of the composer's own, that may get the wrong verdict.
_FALSE_ACCEPTANCE = 0.04
_FALSE_REJECTION = 0.05
#: Where impostors are far away, beating them is easy: a piece must also earn this share of the
#: composer's median margin.
_LEAST_SHARE_OF_USUAL = 0.3


class GroupedMargins(NamedTuple):
    """Margins of scores that the model had not seen, and the group that was held out with each."""

    margins: Floats
    groups: np.ndarray

    def without(self, group: object) -> "GroupedMargins":
        kept = self.groups != group
        return GroupedMargins(self.margins[kept], self.groups[kept])


class ErrorRate(NamedTuple):
    rate: float
    interval: tuple[float, float]  # 95%


@dataclass(frozen=True)
class Thresholds:
    """A margin above ``support`` is supported, and one below ``reject`` is rejected."""

    support: float
    reject: float

    @classmethod
    def between(cls, own: GroupedMargins, impostors: GroupedMargins) -> "Thresholds":
        """Set them from the composer's works and the impostors, both held out.

        >>> own = GroupedMargins(np.linspace(1, 3), np.arange(50))
        >>> others = GroupedMargins(np.linspace(0, 2), np.arange(50))
        >>> thresholds = Thresholds.between(own, others)
        >>> [thresholds.verdict(margin) for margin in (0.5, 1.5, 2.5)]
        ['rejected', 'undecided', 'supported']
        """
        # Weibull's quantile is the one that a new value passes with the stated probability.
        support = max(
            np.quantile(impostors.margins, 1 - _FALSE_ACCEPTANCE, method="weibull"),
            _LEAST_SHARE_OF_USUAL * np.median(own.margins),
        )
        reject = min(np.quantile(own.margins, _FALSE_REJECTION, method="weibull"), support)
        return cls(float(support), float(reject))

    def verdict(self, margin: float) -> Verdict:
        if margin > self.support:
            return "supported"
        return "rejected" if margin < self.reject else "undecided"


def error_rates(own: GroupedMargins, impostors: GroupedMargins) -> tuple[ErrorRate, ErrorRate]:
    """Return the rates of false acceptance and of false rejection.

    Each impostor and each work is judged by thresholds that were set without it.
    """
    return (
        _rate(impostors, "supported", lambda rest: Thresholds.between(own, rest)),
        _rate(own, "rejected", lambda rest: Thresholds.between(rest, impostors)),
    )


def _rate(
    tested: GroupedMargins, wrong: Verdict, set_from: Callable[[GroupedMargins], Thresholds]
) -> ErrorRate:
    thresholds = {group: set_from(tested.without(group)) for group in set(tested.groups)}
    pairs = zip(tested.margins, tested.groups, strict=True)
    errors = np.array([thresholds[group].verdict(margin) == wrong for margin, group in pairs])
    return ErrorRate(float(errors.mean()), accuracy_interval(errors, tested.groups))

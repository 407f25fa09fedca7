"""What every fitted model offers, whatever its recipe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture


@dataclass  # not frozen, which would triple the time to make the hundreds in an answer
class Place:
    """One occurrence of a trait."""

    bar: int
    """The printed number of the bar in which it starts."""
    staff: int
    """The staff on which it starts, from 1 at the top."""
    notes: list[int]
    """Its notes, as rows of the score's note table."""


@dataclass(frozen=True)
class Reason:
    """A trait that moved a decision towards the predicted class."""

    feature: str
    """A named feature, or the name of a block of patterns."""
    trait: str
    """The trait in musical words."""
    value: float | None
    """Its value in this score."""
    usual: float | None
    """Its usual value in the predicted class's training scores."""
    effect: float
    """How far it moved the decision."""
    text: str
    """The reason as a sentence."""
    count: int = 0
    """How often it occurs in the score; 0 for a measure of the whole, in the studies' recipes."""
    places: list[Place] = field(default_factory=list)
    """Its first occurrences, up to 40, in order."""


@dataclass(frozen=True)
class Prediction:
    """A model's answer for one score."""

    label: str
    """The likeliest class; for a numeric target, `value` as text."""
    probabilities: dict[str, float]
    """By class, largest first; empty for a numeric target."""
    confident: bool
    """True when there are no doubts."""
    doubts: list[str]
    """A sentence for each cause of doubt."""
    reasons: list[Reason]
    """The traits that did most for the answer, strongest first."""
    familiarity: float | None = None
    """From 0 to 1, how like the class's training scores this one is; under 0.2 is a doubt."""
    in_training: bool = False
    """The model learned from this piece, in some edition, so this is no independent opinion."""
    unfamiliar: bool = False
    """No class fits the score, and `label` is only the nearest: "in the manner of"."""
    value: float | None = None
    """The estimate, for a numeric target."""
    interval: tuple[float, float] | None = None
    """For a numeric target, the range that holds the truth four times in five."""


class Classifier(Protocol):
    """A fitted model, of classes or of a number."""

    @property
    def classes(self) -> Sequence[str]:
        """The labels, sorted; none for a numeric target."""

    @property
    def reads(self) -> Mapping[str, int]:
        """The version of each family and array group that the model needs in a profile."""

    def probabilities(self, profiles: Sequence[Profile]) -> NDArray[np.float64]:
        """Return a row per score and a column per class."""

    def answers(self, profiles: Sequence[Profile]) -> list[Prediction]:
        """Return what :meth:`predict` would for each score, without the reasons."""

    def predict(
        self, profile: Profile, texture: Texture | None = None, *, against: str | None = None
    ) -> Prediction:
        """Classify one score, and say why.

        Parameters
        ----------
        profile
            The score's features; at least those in ``reads``.
        texture
            The score's notes. Without them, reasons have no places.
        against
            The class that the reasons argue against, in place of the runner-up.
        """

    def to_bytes(self) -> bytes:
        """Serialise without pickle."""

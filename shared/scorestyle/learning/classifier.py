"""What every fitted model offers, whatever its recipe."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.profile import Profile
from scorestyle.extraction.texture import Texture


@dataclass(frozen=True)
class Place:
    """One occurrence of a trait."""

    bar: int  # the printed number of the bar in which it starts
    staff: int  # from 1, top to bottom
    notes: list[int]  # rows of ``Score.notes``


@dataclass(frozen=True)
class Reason:
    """A trait that moved a decision towards the predicted class."""

    feature: str  # a named feature, or the name of a block of patterns
    trait: str  # in musical words
    value: float | None  # in this score
    usual: float | None  # in the predicted class's training scores
    effect: float  # how far it moved the decision
    text: str  # the above as one sentence
    count: int = 0  # how often it occurs in the score
    #: The first occurrences, in order; given when ``predict`` has the score's notes.
    places: list[Place] = field(default_factory=list)


@dataclass(frozen=True)
class Prediction:
    """A model's answer for one score."""

    label: str  # for a numeric target, ``value`` as text
    probabilities: dict[str, float]  # largest first; empty for a numeric target
    confident: bool
    doubts: list[str]  # sentences on why ``confident`` is false
    reasons: list[Reason]
    #: From 0 to 1, how like the class's training scores this one is; the default recipe gives it.
    familiarity: float | None = None
    #: The model learned from this piece, in some edition, so this is no independent opinion.
    in_training: bool = False
    #: No class fits the score, and ``label`` is only the nearest: "in the manner of".
    unfamiliar: bool = False
    #: For a numeric target: the estimate, and the range that holds the truth four times in five.
    value: float | None = None
    interval: tuple[float, float] | None = None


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

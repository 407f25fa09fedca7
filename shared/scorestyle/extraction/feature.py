"""How features are declared: a family of named values, or a group of arrays."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Generic, Literal, TypeVar, cast, get_args

import numpy as np
from numpy.typing import NDArray

from scorestyle.extraction.texture import Texture

#: A share is from 0 to 1, a flag is 0 or 1, and a category is a number of semitones.
Kind = Literal["share", "number", "count", "flag", "category"]
#: Named numeric arrays, stored with safetensors.
Arrays = Mapping[str, np.ndarray]
Survey = TypeVar("Survey")


@dataclass(frozen=True)
class Feature:
    """One named value of a score."""

    name: str  # also its SQL column
    family: str
    description: str
    phrase: str  # a few musical words, for reasons and plots
    kind: Kind
    unit: str = ""  # such as "semitones"; the kind itself for a share, a count or a flag


class Family(Generic[Survey]):
    """Named features that are computed, stored and versioned together.

    Parameters
    ----------
    name
        Also the end of its SQL view, ``features_NAME``.
    survey
        Computes, once per score, what the formulas share.
    version
        Changes whenever any value does. Versions are compared for equality, never for order.
    needs_marks
        Whether the score must be read with its dynamics, words and other marks.
    abridged
        Whether it reads ``Texture.abridged``, which bounds its memory for a huge score.

    Examples
    --------
    >>> size = Family("size", len)
    >>> size.define("s_notes", "count", "notes", "Number of notes.", float)
    >>> size.names
    ('s_notes',)
    """

    def __init__(
        self,
        name: str,
        survey: Callable[[Texture], Survey],
        *,
        version: int = 1,
        needs_marks: bool = False,
        abridged: bool = False,
    ) -> None:
        self.name = name
        self.version = version
        self.needs_marks = needs_marks
        self.abridged = abridged
        self.features: list[Feature] = []
        self._survey = survey
        #: Each formula, and whether it gives several values.
        self._formulas: list[tuple[Callable, bool]] = []

    @property
    def names(self) -> tuple[str, ...]:
        """The features' names, in the order of their values."""
        return tuple(feature.name for feature in self.features)

    def define(
        self,
        name: str,
        unit: str,
        phrase: str,
        description: str,
        formula: Callable[[Survey], float],
    ) -> None:
        """Add a feature. Its formula gives NaN where the feature is undefined.

        The unit is ``share``, ``count``, ``flag``, ``category``, or free words for any other.
        """
        self.declare(name, unit, phrase, description)
        self._formulas.append((formula, False))

    def define_several(
        self,
        declarations: Iterable[tuple[str, str, str, str]],
        formula: Callable[[Survey], Sequence[float]],
    ) -> None:
        """Add features that one formula gives together: each a name, unit, phrase, description."""
        for declaration in declarations:
            self.declare(*declaration)
        self._formulas.append((formula, True))

    def measure(self, texture: Texture) -> NDArray[np.float64]:
        """Return the family's values in the order of ``features``; NaN where undefined."""
        survey = self._survey(texture)
        values: list[float] = []
        for formula, several in self._formulas:
            if several:
                values += formula(survey)
            else:
                values.append(formula(survey))
        return np.array(values, np.float64)

    def declare(self, name: str, unit: str, phrase: str, description: str) -> None:
        """Add a feature whose value the last formula gives, after those that it has already."""
        kind = cast(Kind, unit if unit in get_args(Kind) else "number")
        unit = "semitones" if kind == "category" else unit
        self.features.append(Feature(name, self.name, description, phrase, kind, unit))


@dataclass(frozen=True)
class Group:
    """Arrays that are computed, stored and versioned together, and have no SQL columns."""

    name: str
    extract: Callable[[Texture], Arrays]
    version: int = 1
    needs_marks: bool = False
    #: False stores the plain bytes, so that the database can search them.
    compressed: bool = True
    #: False leaves it out of ingestion; it is still computed for a model that reads it.
    ingested: bool = True
    #: As for a family.
    abridged: bool = False

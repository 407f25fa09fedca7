"""Ways to fit a model. Each module here is a recipe, under its name with dashes.

A recipe's module has:

- ``NEEDS``: the families and array groups that it reads;
- ``fit(dataset, **settings)`` and ``load(data)``, which both return a ``Classifier``;
- if it has settings, ``OPTIONS``: the values that each may take, the default first;
- ``TAKES_FAMILIES = True`` if the user chooses its families, which ``fit`` gets as ``families``;
- ``TAKES_NUMBERS = True`` if it also learns numeric targets;
- ``MAX_SCORES = None`` if its time and memory grow no faster than the number of scores.
"""

import pkgutil
import warnings
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from importlib import import_module
from types import ModuleType
from typing import Any

from scorestyle.errors import UsageError
from scorestyle.extraction.registry import choose_families
from scorestyle.learning.classifier import Classifier
from scorestyle.learning.dataset import Dataset

DEFAULT_RECIPE = "default"
#: The recipe for families that the user names.
FAMILY_RECIPE = "named-svm"
#: A kernel SVM's time grows with the square of the scores, and columns of tokens take 33 kB each.
_MAX_SCORES = 30_000


@dataclass(frozen=True)
class Recipe:
    """A recipe with its settings; get one from :func:`parse_recipe`."""

    name: str
    #: Only those that differ from the default, in the order of the recipe's options.
    settings: tuple[tuple[str, str], ...] = ()
    #: In alphabetical order, for a recipe that takes families.
    families: tuple[str, ...] = ()

    @property
    def spec(self) -> str:
        """The text that :func:`parse_recipe` reads back; equal for equal recipes."""
        families = [("family", "+".join(self.families))] if self.families else []
        settings = ",".join(f"{option}={value}" for option, value in (*families, *self.settings))
        return f"{self.name}:{settings}" if settings else self.name

    @property
    def options(self) -> Mapping[str, Sequence[str]]:
        """The values that each setting may take, the default first."""
        return getattr(self._module, "OPTIONS", {})

    @property
    def needs(self) -> frozenset[str]:
        """The families and array groups that the recipe reads."""
        return frozenset((*self._module.NEEDS, *self.families))

    @property
    def takes_families(self) -> bool:
        """Whether the user chooses the families that it reads."""
        return getattr(self._module, "TAKES_FAMILIES", False)

    @property
    def takes_numbers(self) -> bool:
        """Whether it can learn a numeric target."""
        return getattr(self._module, "TAKES_NUMBERS", False)

    @property
    def max_scores(self) -> int | None:
        """The most scores that it learns from, if there is a limit."""
        return getattr(self._module, "MAX_SCORES", _MAX_SCORES)

    def fit(self, dataset: Dataset) -> Classifier:
        """Return a model of all these scores."""
        settings: dict[str, Any] = {option: values[0] for option, values in self.options.items()}
        if self.families:
            settings["families"] = self.families
        with warnings.catch_warnings():
            # scikit-learn suspects a number behind many small classes, such as composers.
            warnings.filterwarnings("ignore", "The number of unique classes")
            return self._module.fit(dataset, **(settings | dict(self.settings)))

    def load(self, data: bytes) -> Classifier:
        """Return the model that ``Classifier.to_bytes`` stored."""
        return self._module.load(data)

    @property
    def _module(self) -> ModuleType:
        return _recipe_module(self.name)


def recipe_names() -> list[str]:
    """Return the names of all recipes."""
    return [module.name.replace("_", "-") for module in pkgutil.iter_modules(__path__)]


def parse_recipe(spec: str, families: str | Iterable[str] | None = None) -> Recipe:
    """Read a recipe's name with optional settings.

    Parameters
    ----------
    spec
        ``NAME`` or ``NAME:OPTION=VALUE,...``.
    families
        Families to learn from. They turn the default recipe into ``named-svm``.

    Examples
    --------
    >>> parse_recipe("token-svm:n=2,kernel=rbf").spec
    'token-svm:n=2'
    >>> parse_recipe("default", ["pitch", "melody"]).spec
    'named-svm:family=melody+pitch'
    """
    name, _, text = (part.strip() for part in spec.lower().partition(":"))
    settings = [_split_setting(setting) for setting in text.split(",") if setting.strip()]
    if families:
        name = FAMILY_RECIPE if name == DEFAULT_RECIPE else name
        settings += [("family", family) for family in choose_families(families)]
    if not Recipe(name).takes_families:
        if families and (len(choose_families(families)) > 1 or name != "thesis"):
            raise UsageError(f"recipe {name} cannot learn from these families; {FAMILY_RECIPE} can")
        return Recipe(name, _checked(name, settings))
    named = [value.replace("+", ",") for option, value in settings if option == "family"]
    others = [setting for setting in settings if setting[0] != "family"]
    return Recipe(name, _checked(name, others), tuple(sorted(choose_families(named))))


def _recipe_module(name: str) -> ModuleType:
    if name not in recipe_names():
        raise UsageError(f"there is no recipe {name!r}: choose from {', '.join(recipe_names())}")
    return import_module(f"{__name__}.{name.replace('-', '_')}")


def _split_setting(setting: str) -> tuple[str, str]:
    option, _, value = setting.partition("=")
    return option.strip(), value.strip()


def _checked(name: str, settings: Iterable[tuple[str, str]]) -> tuple[tuple[str, str], ...]:
    """Return the settings that differ from the recipe's defaults."""
    options = Recipe(name).options
    given: dict[str, str] = {}
    for option, value in settings:
        if option not in options:
            known = f"its settings are {', '.join(options)}" if options else "it takes none"
            raise UsageError(f"recipe {name} has no setting {option!r}: {known}")
        if value not in options[option]:
            choices = ", ".join(options[option])
            raise UsageError(f"{name}:{option} cannot be {value!r}: choose from {choices}")
        if given.setdefault(option, value) != value:
            raise UsageError(f"{name}:{option} is given twice, as {given[option]} and {value}")
    changed = [option for option in options if given.get(option) in options[option][1:]]
    return tuple((option, given[option]) for option in changed)

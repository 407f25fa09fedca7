"""Every family of named features and every group of arrays, by name.

A module of ``families/`` holds a ``FAMILY`` and one of ``groups/`` a ``GROUP``, under the
module's own name. Each is imported when first wanted. Users add families with
:func:`scorestyle.family`, in the running program or in a plugin (see ``plugins``).
"""

import pickle
import pkgutil
from collections.abc import Iterable
from functools import cache, lru_cache
from importlib import import_module
from pathlib import Path
from typing import Any, cast

from scorestyle.errors import UsageError
from scorestyle.extraction.feature import Family, Feature, Group
from scorestyle.extraction.plugins import load_plugins

#: The 117 features of Martínez Gallardo (2018).
THESIS_FAMILIES = ("rhythm", "pitch", "melody", "harmony")

#: Users' families by name, each with the module that defined it.
_added: dict[str, tuple[Family[Any], str]] = {}


def built_in_names() -> tuple[str, ...]:
    """Return the families that come with scorestyle, those of the thesis first."""
    return tuple(dict.fromkeys(THESIS_FAMILIES + _modules("families")))


def family_names() -> tuple[str, ...]:
    """Return all families: the built-in ones, then users' own in alphabetical order."""
    load_plugins()
    return built_in_names() + tuple(sorted(_added))


def group_names() -> tuple[str, ...]:
    """Return all groups of arrays."""
    return _modules("groups")


def ingested_names() -> tuple[str, ...]:
    """Return the families and groups that ingestion stores."""
    return family_names() + tuple(name for name in group_names() if get_group(name).ingested)


def get_family(name: str) -> Family[Any]:
    """Return a family, or raise a UsageError that lists them.

    >>> len(get_family("pitch").features)
    25
    """
    if isinstance(found := _built_in(name), Family):
        return found
    if name not in _added and name not in family_names():
        raise UsageError(
            f"there is no feature family {name!r}; choose from {', '.join(family_names())}. "
            "For one of your own, name its file or module in SCORESTYLE_FAMILIES"
        )
    return _added[name][0]


def get_group(name: str) -> Group:
    """Return one of ``group_names()``."""
    return cast(Group, _built_in(name))


def lookup(name: str) -> Family[Any] | Group:
    """Return the family or the group of this name."""
    return _built_in(name) or get_family(name)


def choose_families(given: str | Iterable[str] | None) -> tuple[str, ...]:
    """Return the families that a user means: names, lists with commas, or ``all``.

    >>> choose_families(["Pitch, melody", "pitch"])
    ('pitch', 'melody')
    >>> choose_families(None) == THESIS_FAMILIES
    True
    """
    text = given if isinstance(given, str) else ",".join(given or ())
    chosen: list[str] = []
    for name in text.lower().replace(",", " ").split():
        chosen += family_names() if name == "all" else [get_family(name).name]
    return tuple(dict.fromkeys(chosen)) or THESIS_FAMILIES


def features_of(families: Iterable[str]) -> tuple[Feature, ...]:
    """Return these families' features, in the order of ``Profile.vector``."""
    return tuple(feature for name in families for feature in get_family(name).features)


def versions(names: Iterable[str]) -> dict[str, int]:
    """Return the version of each of these families and groups.

    >>> versions(["pitch", "tokens"])
    {'pitch': 1, 'tokens': 1}
    """
    return {name: lookup(name).version for name in names}


def needs_marks(names: Iterable[str]) -> bool:
    """Return whether any of these families and groups needs ``read_score(marks=True)``."""
    return any(lookup(name).needs_marks for name in names)


def register(family: Family[Any], module: str) -> None:
    """Add a user's family. Its own module may define it again, and so may a notebook."""
    load_plugins()  # first, so that none replaces this one later
    if family.name in (*built_in_names(), *group_names(), "all"):
        raise UsageError(f"the name {family.name!r} belongs to scorestyle; choose another")
    earlier = _added[family.name][1] if family.name in _added else module
    if earlier != module and "__main__" not in (earlier, module):
        raise UsageError(f"both {earlier} and {module} define a family {family.name!r}")
    others = [name for name in (*built_in_names(), *_added) if name != family.name]
    for feature in features_of(others):
        if feature.name in family.names:
            raise UsageError(
                f"the family {family.name!r} cannot have a value {feature.name!r}: "
                f"the family {feature.family!r} has one"
            )
    _added[family.name] = family, module


def unregister(name: str) -> None:
    """Forget a user's family in this process."""
    _added.pop(name, None)


def snapshot() -> bytes:
    """Return this process's own families, for :func:`restore` in a child that it starts.

    A spawned child cannot import what a notebook defined, so such code travels by value. These
    bytes are code: hand them to children only, never to a database or a broker.
    """
    if not _added:
        return b""
    import cloudpickle

    try:
        return cloudpickle.dumps(_added)
    except (pickle.PicklingError, TypeError) as error:
        raise UsageError(
            f"a family among {', '.join(_added)} uses something that cannot be sent to other "
            f"processes ({error}); define it in a module of its own"
        ) from None


def restore(families: bytes) -> None:
    """Take over the families of the parent process; the initializer of a process pool."""
    if families:
        load_plugins()
        _added.update(pickle.loads(families))


@cache
def _modules(folder: str) -> tuple[str, ...]:
    return tuple(
        found.name for found in pkgutil.iter_modules([str(Path(__file__).parent / folder)])
    )


@lru_cache(256)
def _built_in(name: str) -> Family[Any] | Group | None:
    for folder, member in (("families", "FAMILY"), ("groups", "GROUP")):
        if name in _modules(folder):
            return getattr(import_module(f"{__package__}.{folder}.{name}"), member)
    return None

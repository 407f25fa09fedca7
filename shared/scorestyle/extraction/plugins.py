"""Importing the modules in which users define families, so that every process finds them.

A plugin is an entry point of the group ``scorestyle.families``, or a module or ``.py`` file named
in ``SCORESTYLE_FAMILIES``. Importing it runs its decorators.
"""

import os
import sys
from collections.abc import Callable
from functools import partial
from importlib import import_module
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from threading import RLock

from scorestyle.errors import UsageError

ENTRY_POINT_GROUP = "scorestyle.families"
VARIABLE = "SCORESTYLE_FAMILIES"

_lock = RLock()
#: The values of the variable whose plugins are loaded, or are being loaded.
_loaded: set[str] = set()


def load_plugins() -> None:
    """Import every plugin once, or raise a UsageError that names the one that fails."""
    setting = os.environ.get(VARIABLE, "")
    with _lock:
        if setting in _loaded:
            return
        _loaded.add(setting)
        for name, load in _plugins(setting):
            try:
                load()
            except Exception as error:
                _loaded.discard(setting)
                raise UsageError(f"{name} cannot be loaded: {describe_error(error)}") from error


def describe_error(error: Exception) -> str:
    """Word an exception of a user's own code, for its author."""
    return str(error) if isinstance(error, UsageError) else f"{type(error).__name__}: {error}"


def _plugins(setting: str) -> list[tuple[str, Callable[[], object]]]:
    from importlib.metadata import entry_points

    plugins: list[tuple[str, Callable[[], object]]] = [
        (f"the entry point {point.name!r} of {ENTRY_POINT_GROUP}", point.load)
        for point in entry_points(group=ENTRY_POINT_GROUP)
    ]
    for name in filter(None, map(str.strip, setting.replace(os.pathsep, ",").split(","))):
        load = _import_file if name.endswith(".py") else import_module
        plugins.append((f"{name!r} in {VARIABLE}", partial(load, name)))
    return plugins


def _import_file(name: str) -> None:
    """Import a file under its own name, so that a later ``import`` gives the same module."""
    path = Path(name).expanduser().resolve()
    if not path.is_file():
        raise UsageError(f"there is no file {path}")
    for known in (path.stem, "__main__"):
        file = getattr(sys.modules.get(known), "__file__", None)
        if file and Path(file).resolve() == path:
            return
    if path.stem in sys.modules:
        raise UsageError(f"another module is called {path.stem!r}; rename the file")
    spec = spec_from_file_location(path.stem, path)
    assert spec and spec.loader
    module = sys.modules[path.stem] = module_from_spec(spec)
    try:
        spec.loader.exec_module(module)
    except Exception:
        del sys.modules[path.stem]
        raise

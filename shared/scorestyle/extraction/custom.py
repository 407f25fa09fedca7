"""The decorator with which users add a family of their own."""

import inspect
import math
import re
import zlib
from collections.abc import Callable, Iterable, Mapping
from functools import partial
from typing import Any, TypeVar

from scorestyle.errors import ScoreError, UsageError
from scorestyle.extraction.feature import Family
from scorestyle.extraction.plugins import describe_error
from scorestyle.extraction.registry import register
from scorestyle.extraction.texture import Texture
from scorestyle.score.tables import Score

Function = TypeVar("Function", bound=Callable[[Score], Any])

#: A Postgres row must fit a page of 8 kB, and a value takes 8 bytes.
MAX_VALUES = 900
#: Postgres cuts identifiers at 63 bytes, and a family's name follows a prefix.
_MAX_FAMILY_NAME, _MAX_VALUE_NAME = 40, 63
#: Columns that stand beside features in tables, and words that SQLite or Postgres reserves.
_RESERVED = re.compile(
    """file|score_id|sha256|version|part|part_name|first_bar|last_bar|id|corpus|path|title|composer
    |period|work|year|format|note_count|instrumentation|tableoid|xmin|xmax|cmin|cmax|ctid
    |add|all|alter|analy[sz]e|and|any|array|as|asc|asymmetric|authorization|autoincrement|between
    |binary|both|case|cast|check|collate|collation|column|commit|concurrently|constraint|create
    |cross|current_[a-z]+|default|deferrable|delete|desc|distinct|do|drop|else|end|escape|except
    |exists|false|fetch|for|foreign|freeze|from|full|grant|group|having|ilike|in|index|initially
    |inner|insert|intersect|into|is|isnull|join|lateral|leading|left|like|limit|localtime
    |localtimestamp|natural|not|nothing|notnull|null|offset|on|only|or|order|outer|overlaps|placing
    |primary|raise|references|returning|right|select|session_user|set|similar|some|symmetric
    |system_user|table|tablesample|then|to|trailing|transaction|true|union|unique|update|user|using
    |values|variadic|verbose|when|where|window|with""",
    re.VERBOSE,
)


def family(
    name: str, values: Mapping[str, str | tuple[str, str]], *, version: int | None = None
) -> Callable[[Function], Function]:
    """Make a function of a score into a family of named features.

    Parameters
    ----------
    name
        What ``--family`` calls it; its SQL view is ``features_NAME``.
    values
        Each value's name, with its description or with a pair of description and unit.
    version
        Change it when the values change, and stored scores are measured again. By default it
        follows the function's text, and the constants and functions above it that it uses.

    The function returns a dict by name, a sequence in the order of ``values``, or a lone number.
    None, NaN and infinity mean undefined. If it raises, that score fails, and others go on.

    Examples
    --------
    >>> @family("bass", {"bass_offset": ("Lowest pitch less middle C.", "semitones")})
    ... def bass(score):
    ...     return min(score.sounding_notes["midi"] - 60, default=None)
    >>> from scorestyle.extraction import registry
    >>> registry.get_family("bass").names
    ('bass_offset',)
    >>> registry.unregister("bass")
    """
    _check_name(name, "a family", _MAX_FAMILY_NAME)
    declarations = _declarations(name, values)
    if version is not None and not (isinstance(version, int) and 0 < version < 2**31):
        raise UsageError(f"the version of the family {name!r} must be a whole number from 1")

    def decorate(function: Function) -> Function:
        if not inspect.isfunction(inspect.unwrap(function)):
            raise UsageError(f"the family {name!r} needs a plain function of a score")
        survey = partial(_call, name, tuple(values), function)
        number = version or _text_version(function, values)
        defined = Family(name, survey, version=number, needs_marks=True)
        defined.define_several(declarations, list)
        # A spawned child imports its parent's script under another name.
        register(defined, function.__module__.replace("__mp_main__", "__main__"))
        return function

    return decorate


def _check_name(name: object, what: str, longest: int) -> None:
    if not isinstance(name, str) or not re.fullmatch(rf"[a-z][a-z0-9_]{{,{longest - 1}}}", name):
        raise UsageError(
            f"{name!r} cannot name {what}: give up to {longest} small letters, digits and "
            "underscores, starting with a letter"
        )


def _declarations(name: str, values: object) -> list[tuple[str, str, str, str]]:
    if not isinstance(values, Mapping) or not 0 < len(values) <= MAX_VALUES:
        raise UsageError(
            f"the family {name!r} needs a dict of 1 to {MAX_VALUES} names and their descriptions"
        )
    declarations = []
    for value, words in values.items():
        _check_name(value, f"a value of the family {name!r}", _MAX_VALUE_NAME)
        if _RESERVED.fullmatch(value):
            raise UsageError(
                f"{value!r} cannot name a value of the family {name!r}: SQL or one of "
                f"scorestyle's tables uses that word; try '{name}_{value}'"
            )
        match (words, "number") if isinstance(words, str) else words:
            case (str(description), str(unit)) if description.strip():
                declarations.append((value, unit, value.replace("_", " "), description))
            case _:
                raise UsageError(
                    f"{value!r} of the family {name!r} needs a description, or a pair of "
                    "description and unit"
                )
    return declarations


def _text_version(function: Callable, names: Iterable[str]) -> int:
    """Return a checksum of the function and the names, which fits an SQL integer."""
    text = " ".join([*names, *_text(inspect.unwrap(function), set()).split()])
    return zlib.crc32(text.encode()) % (2**31 - 1) + 1


def _text(function: Any, seen: set[Any]) -> str:
    """Return a function's text, with the constants and the functions of its module that it uses."""
    seen.add(function)
    codes = [function.__code__]
    for code in codes:
        codes += filter(inspect.iscode, code.co_consts)
    try:
        texts = [inspect.getsource(function)]
    except OSError:  # typed at a prompt
        constants = [one for code in codes for one in code.co_consts if not inspect.iscode(one)]
        texts = [repr([(code.co_code, code.co_names) for code in codes]), repr(constants)]
    for used in (function.__globals__.get(name) for code in codes for name in code.co_names):
        if inspect.isfunction(used):
            if used.__module__ == function.__module__ and used not in seen:
                texts.append(_text(used, seen))
        elif _is_constant(used):
            texts.append(repr(used))
    return " ".join(texts)


def _is_constant(value: object) -> bool:
    if isinstance(value, tuple):
        return all(map(_is_constant, value))
    return isinstance(value, int | float | str)


def _call(name: str, names: tuple[str, ...], function: Callable, texture: Texture) -> list[float]:
    try:
        return _numbers(function(texture.score), names)
    except Exception as error:
        raise ScoreError(f"the family {name!r} failed: {describe_error(error)}") from error


def _numbers(result: Any, names: tuple[str, ...]) -> list[float]:
    if result is None:
        result = [None] * len(names)
    elif hasattr(result, "keys"):
        if set(result.keys()) != set(names):
            gave = ", ".join(map(str, result.keys())) or "nothing"
            raise UsageError(f"it declares {', '.join(names)} but gave {gave}")
        result = [result[name] for name in names]
    elif not isinstance(result, Iterable):
        result = [result]
    numbers = [math.nan if value is None else float(value) for value in result]
    if len(numbers) != len(names):
        raise UsageError(f"it declares {len(names)} values but gave {len(numbers)}")
    return [number if math.isfinite(number) else math.nan for number in numbers]

"""The page's ES modules as one script, which a browser loads far sooner than some forty files.

It knows the two forms that they use: ``import { a, b } from "./x.js";``, and ``export`` before a
declaration.
"""

import posixpath
import re
from functools import cache
from pathlib import Path

_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";', re.MULTILINE)
_EXPORT = re.compile(r"^export (?=(?:async function|function|class|const) (\w+))", re.MULTILINE)


@cache
def bundle(folder: Path, entry: str) -> str:
    """Return a module and all that it imports, each in a scope of its own, after what it needs."""
    scopes: dict[str, str] = {}

    def include(path: str) -> str:
        def imported(match: re.Match[str]) -> str:
            other = posixpath.normpath(posixpath.join(posixpath.dirname(path), match[2]))
            return f"const {match[1]} = {include(other)};"

        name = "$" + re.sub(r"\W", "_", path)
        if name not in scopes:
            source = (folder / path).read_text(encoding="utf-8")
            body = _EXPORT.sub("", _IMPORT.sub(imported, source))
            exports = ", ".join(_EXPORT.findall(source))
            scopes[name] = f"const {name} = (() => {{\n{body}return {{ {exports} }};\n}})();\n"
        return name

    include(entry)
    return "\n".join(scopes.values())

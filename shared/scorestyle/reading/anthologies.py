"""Files that hold several scores: Humdrum segments and ABC tune books."""

import re
from collections import Counter
from hashlib import sha256
from itertools import pairwise

_SEGMENT = re.compile(r"^!!!!SEGMENT[^:\n]*:?(.*)", re.MULTILINE)
_TUNE = re.compile(r"^[ \t]*X:([^%\n]*)", re.MULTILINE)
#: The fields above a book's first tune that hold for every tune.
_BOOK_FIELD = re.compile(r"^[CLM]:.*\n", re.MULTILINE)
#: Directives and symbols that change the notes. A tune's own come later, and so count for more.
_BOOK_SETTING = re.compile(r"^(?:U:|(?:%%|I:) ?propagate-accidentals).{0,80}\n", re.MULTILINE)
_MAX_BOOK_SETTINGS = 40
_TITLE = re.compile(r"^(?:T|!!!OTL[^:\n]{0,9}):([^%\n]{0,80})", re.MULTILINE)
_NOT_IN_NAME = re.compile(r"[^\w.]+")


def split_segments(text: str) -> list[tuple[str, str]]:
    """Return the name and the text of each ``!!!!SEGMENT`` that has music."""
    pieces = [piece for piece in _cut(text, _SEGMENT) if "**" in piece[1]]
    return pieces or [("", text)]


def split_tunes(text: str) -> list[tuple[str, str]]:
    """Return the number and the text of each tune."""
    if text.count("X:") < 2:
        return [("", text)]
    (_, preamble), *tunes = _cut(text, _TUNE)
    if len(tunes) < 2:
        return [("", text)]
    if re.search(r"^K:", preamble, re.MULTILINE):  # a first tune without its number
        return [("", preamble), *tunes]
    shared = {line[0]: line[:200].rstrip() + "\n" for line in _BOOK_FIELD.findall(preamble)}
    settings = "".join(_BOOK_SETTING.findall(preamble)[-_MAX_BOOK_SETTINGS:])

    def completed(tune: str) -> str:
        lacking = (line for tag, line in shared.items() if f"\n{tag}:" not in tune)
        return settings + "".join(lacking) + tune

    return [(number, completed(tune)) for number, tune in tunes]


def name_pieces(labels: list[str], texts: list[str]) -> list[str]:
    r"""Return distinct names that stay the same when other pieces are added or moved.

    A piece keeps its label if it alone has it. Otherwise its title, and then a digest of its
    text, tell it from the others.

    >>> name_pieces(["1", "1", "2"], ["T:The Reel\n", "T:A Jig\n", "T:Air\n"])
    ['1-The-Reel', '1-A-Jig', '2']
    """
    names = labels
    for describe in (_title, _digest):
        uses = Counter(names)
        names = [
            name if name and uses[name] == 1 else f"{name}-{describe(text)}".strip("-")
            for name, text in zip(names, texts, strict=True)
        ]
    seen: Counter[str] = Counter()
    distinct = []
    for name in names:  # only copies of one piece are still alike
        seen[name] += 1
        distinct.append(name if seen[name] == 1 else f"{name}-{seen[name]}")
    return distinct


def _title(text: str) -> str:
    match = _TITLE.search(text)
    return _NOT_IN_NAME.sub("-", match[1]).strip("-.") if match else ""


def _digest(text: str) -> str:
    return sha256(text.strip().encode()).hexdigest()[:8]


def _cut(text: str, opening: re.Pattern[str]) -> list[tuple[str, str]]:
    """Cut the text before each opening. The first piece is what comes before them all."""
    marks = [("", 0), *((match[1].strip(), match.start()) for match in opening.finditer(text))]
    return [(name, text[at:end]) for (name, at), (_, end) in pairwise([*marks, ("", len(text))])]

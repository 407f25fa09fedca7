"""XML documents and the values in them.

This is the only module that imports the parser, pugixml by way of pygixml. It skips a DOCTYPE:
it fetches nothing and leaves declared entities as written. It knows no namespaces, so a prefix is
part of a name.
"""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from functools import cache
from xml.parsers import expat

import numpy as np
from pygixml import ParseFlags, XMLDocument, XMLNode, XPathQuery

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.text import decode_text
from scorestyle.score.limits import MAX_SCORE_BYTES, MAX_XML_DEPTH, MIB

#: An element. Readers use its ``name``, ``children()``, ``child(name)``, ``child_value(name)``,
#: ``attribute(name).value``, ``parent`` and ``next_sibling``. A missing element is false.
Node = XMLNode
#: An offset in a document's bytes, and the names of the elements open there, from the root down.
Cut = tuple[int, Sequence[str]]

#: In one tree. Scores spend 20 bytes or more on a tag, and denser XML would take many times its
#: size in memory. A document that is read in pieces may have twice as many.
MAX_TAGS = MAX_SCORE_BYTES // 16
#: A tree of this much XML stays in the processor's cache.
PIECE_BYTES = 2**16
MAX_PIECE_BYTES = 16 * MIB
_CONTINUED = "scorestyle-continued"

# Embedding saves a node per value. ``child_value`` and an XPath that ends at the element see such
# text; ``value`` and the string of an ancestor do not.
_PARSE_FLAGS = ParseFlags.ESCAPES | ParseFlags.CDATA | ParseFlags.EMBED_PCDATA
_DECLARED_CODE_PAGE = re.compile(
    rb"""\s*<\?xml[^>]{1,80}encoding\s*=\s*["']"""
    rb"((?:iso|windows|cp|latin|mac|koi|shift|euc|gb|big)[\w-]*)",
    re.IGNORECASE,
)
#: MuseScore 2 and 3 export an arpeggio bracket as a tag without a name.
_NAMELESS_TAG = re.compile(r"< (?:default|relative)-[xy]=[^<>]{0,200}/>")
_TOO_DEEP = XPathQuery("/*" * (MAX_XML_DEPTH + 1))
_NESTING = f"the XML is nested deeper than the limit of {MAX_XML_DEPTH} levels"
#: Summaries are cached, so none may be large.
_MAX_SUMMARY = 2000
_NUMBER = re.compile(r"\s*([-+]?(?=[.,]?\d)\d{0,18})(?:[.,](\d{0,30})|/(0*[1-9]\d{0,17}))?\s*")

_compiled = cache(XPathQuery)


@contextmanager
def open_xml(data: bytes) -> Iterator[Node]:
    """Give the root element. Nodes point into the document, so none may outlive the block."""
    with open_at_cuts(data, ()) as pieces:
        yield next(pieces)


def cuts_after(data: bytes, path: Sequence[str], glue: str = "") -> Iterator[Cut]:
    """Yield cuts that divide a document into pieces of a handy size.

    Parameters
    ----------
    data
        The whole document.
    path
        The names from the root down to the elements, such as measures, after which it may be cut.
    glue
        The name of an element whose holder stays in one piece with the one before.
    """
    start, end_tag, glue_tag = 0, f"</{path[-1]}>".encode(), f"<{glue}>".encode()
    while (found := data.find(end_tag, start + PIECE_BYTES)) >= 0:
        while (later := data.find(end_tag, found + 1)) >= 0 and glue_tag in data[found:later]:
            found = later
        if found - start > MAX_PIECE_BYTES:
            return
        yield (start := found + len(end_tag)), path[:-1]


def open_pieces(
    data: bytes, path: Sequence[str], glue: str = ""
) -> AbstractContextManager[Iterator[Node]]:
    """Give a document in pieces, at the cuts that :func:`cuts_after` finds."""
    return open_at_cuts(data, cuts_after(data, path, glue))


@contextmanager
def open_at_cuts(data: bytes, cuts: Iterable[Cut]) -> Iterator[Iterator[Node]]:
    """Give a document as several small ones, which takes far less memory and time.

    Each piece opens the elements that the cut left open; see :func:`is_continued`.

    Yields
    ------
    Iterator[Node]
        The root of each piece. The first lasts to the end of the block, the others until the next.
    """
    _check_tags(data, 2 * MAX_TAGS)
    alive: list[XMLDocument] = []

    def roots() -> Iterator[Node]:
        for document in _pieces(data, cuts):
            alive[1:] = [document]  # the first and the latest
            yield document.root

    try:
        yield roots()
    except UnicodeError:
        raise ScoreError("the XML is damaged: it holds a character that does not exist") from None


def is_continued(element: Node) -> bool:
    """Tell whether an element began in an earlier piece."""
    return bool(element.attribute(_CONTINUED))


def check_depth(root: Node) -> None:
    """Refuse a tree that is nested too deeply. The last piece of a document has been checked."""
    if _TOO_DEEP.evaluate_boolean(root):
        raise LimitError(_NESTING)


def _pieces(data: bytes, cuts: Iterable[Cut]) -> Iterator[XMLDocument]:
    encoding, start, opening = _encoding(data), 0, ""
    for end, names in cuts:
        closing = "".join(f"</{name}>" for name in reversed(names))
        # A cut that leaves something else open, such as a comment, makes the rest one piece.
        if (document := _parse(f"{opening}{_decode(data[start:end], encoding)}{closing}")) is None:
            break
        start, opening = end, "".join(f'<{name} {_CONTINUED}="">' for name in names)
        yield document
    _check_tags(rest := data[start:], MAX_TAGS)
    if (document := _parse(opening + _decode(rest, encoding))) is None:
        raise ScoreError(f"the XML is damaged: {_syntax_error(_decode(data, encoding))}")
    check_depth(document.root)
    yield document


def _parse(text: str) -> XMLDocument | None:
    document = XMLDocument()
    if not document.load_string(text, _PARSE_FLAGS):
        text, repairs = _NAMELESS_TAG.subn("", text)
        if not repairs or not document.load_string(text, _PARSE_FLAGS):
            return None
    if document.root.next_element_sibling:
        raise ScoreError("the XML is damaged: a second document follows the first")
    return document


def _check_tags(data: bytes, limit: int) -> None:
    """Refuse, before a tree is built, a flood of tags or a long run of them that never close."""
    tags = 0
    for start in range(MIB, len(data), MIB):
        block = np.frombuffer(data, np.uint8, MIB, start - MIB)
        opened = int(np.count_nonzero(block == ord("<")))
        tags += opened
        if opened - 2 * np.count_nonzero(block == ord("/")) > MIB // 64:
            raise LimitError(_NESTING)
        if tags > limit:
            raise LimitError(f"the XML has more than the limit of {limit:,} tags")


def _encoding(data: bytes) -> str:
    """Return the encoding that XML demands: by the declaration, or else by the first bytes."""
    declared = _DECLARED_CODE_PAGE.match(data)
    return declared[1].decode() if declared else json.detect_encoding(data)


def _decode(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except (LookupError, UnicodeError):
        return decode_text(data)


def _syntax_error(text: str) -> str:
    """Find the fault with the slower parser that counts lines."""
    parser = expat.ParserCreate()
    parser.UseForeignDTD()  # so that an undeclared entity is no fault; nothing is fetched
    try:
        parser.Parse(_NAMELESS_TAG.sub("", text).lstrip(), True)
    except expat.ExpatError as error:
        causes = {
            expat.errors.XML_ERROR_TAG_MISMATCH: "a closing tag does not match the opening one",
            expat.errors.XML_ERROR_NO_ELEMENTS: "it is cut short",
            expat.errors.XML_ERROR_UNCLOSED_TOKEN: "it is cut short",
            expat.errors.XML_ERROR_PARTIAL_CHAR: "it is cut short",
        }
        cause = causes.get(expat.errors.messages[error.code], "something is no tag or plain text")
        return f"{cause} (line {error.lineno:,})"
    return "its tags do not fit together"


def select(node: Node, path: str) -> list[Node]:
    """Return the elements on an XPath."""
    return [found.node for found in _compiled(path).evaluate_node_set(node)]


def text_of(node: Node, path: str = ".") -> str:
    """Return the text of the first leaf element or attribute on an XPath, trimmed, if any."""
    return (_compiled(path).evaluate_string(node) or "").strip()


def query(*paths: str) -> Callable[[Node], str]:
    """Return a function that sums a node up in one call: the values on these XPaths, joined."""
    return XPathQuery("concat(" + ",'|',".join(paths) + ")").evaluate_string


def any_of(*paths: str) -> str:
    """Return a value for :func:`query`: the names of what these XPaths find, run together."""
    return ",".join(f"name({path})" for path in paths)


def holds(*paths: str) -> Callable[[Node], bool]:
    """Return a function that tells whether any of these XPaths finds something in a node."""
    return XPathQuery(" or ".join(paths)).evaluate_boolean


def split_summary(summary: str, count: int) -> list[str]:
    """Return the values that a :func:`query` has joined, with blanks to make up the count."""
    values = summary.split("|")
    if len(values) > count or len(summary) > _MAX_SUMMARY:
        raise ScoreError(f"stray text stands where a value should: {summary[:60]!r}")
    return [value.strip() for value in values] + [""] * (count - len(values))


def parse_fraction(text: str | None, what: str) -> tuple[int, int]:
    """Return the numerator and denominator of ``3``, ``1.5`` or ``3/2``."""
    if text and len(text) < 19 and text.isdecimal():
        return int(text), 1
    match = _NUMBER.fullmatch(text or "")
    if not match:
        raise ScoreError(f"{what} is {text[:30]!r}, not a number" if text else f"{what} is missing")
    whole, decimals, denominator = match.groups("")
    decimals = decimals.rstrip("0")
    return int(f"{whole}{decimals}0") // 10, int(denominator or 10 ** len(decimals))


def integer(text: str | None, what: str, default: int | None = None) -> int:
    """Return a whole number, or the default if there is one and the text is blank."""
    if default is not None and (not text or text.isspace()):
        return default
    numerator, denominator = parse_fraction(text, what)
    if numerator % denominator:
        raise ScoreError(f"{what} is {text!r}, not a whole number")
    return numerator // denominator


def positive(text: str | None, what: str, default: int | None = None) -> int:
    """Return a whole number above 0."""
    number = integer(text, what, default)
    if number <= 0:
        raise ScoreError(f"{what} is {number}, but must be above 0")
    return number

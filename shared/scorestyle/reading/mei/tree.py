"""An MEI document with its copies written out and one editorial reading chosen."""

from collections.abc import Iterator

from scorestyle.errors import LimitError, ScoreError
from scorestyle.reading.xml_document import Node, select, text_of
from scorestyle.score.limits import MAX_XML_DEPTH

#: Copies of copies multiply, so a small file could stand for any number of notes.
MAX_COPIED_ELEMENTS = 500_000

_EDITORIAL = "//app | //rdgGrp | //choice | //ossia | //del[not(ancestor::restore)]"
#: The editor's own reading, or an ossia's main text.
_PREFERRED = "lem | rdgGrp[lem] | corr | reg | expan | staff[@n] | layer[@n]"
_CHOICES = "*[not(self::annot or self::oStaff or self::oLayer)]"
_MAY_BE_SHARED = ("note", "chord", "rest", "beam", "tuplet", "layer")
_REFERENCES = ("xml:id", "startid", "endid", "plist")
#: Elements that only hold others, with the editorial ones that are left once a reading is chosen.
WRAPPERS = frozenset(
    {"app", "lem", "rdg", "rdgGrp", "choice", "corr", "sic", "reg", "orig", "expan", "abbr"}
    | {"subst", "add", "del", "restore", "supplied", "unclear", "damage", "ossia"}
    | {"section", "ending"}
)


def simplify(root: Node, copy_count: int) -> int:
    """Rewrite a piece of a document in place, and add the elements that it copies to the count."""
    if prefix := root.name[: root.name.find(":") + 1]:
        for element in select(root, "//*"):
            element.set_name(element.name.removeprefix(prefix))
    if pointers := select(root, "//*[@copyof or @sameas][not(ancestor::meiHead)]"):
        copy_count = _Copier(root, copy_count).write_out(pointers)
    # Inner elements go first, since a removed element takes its descendants with it.
    for element in sorted(select(root, _EDITORIAL), key=_depth, reverse=True):
        _choose_reading(element)
    return copy_count


def content(parent: Node) -> Iterator[tuple[str, Node]]:
    """Yield the name of each child with the child, looking through :data:`WRAPPERS`."""
    for child in parent.children():
        name = child.name
        if name in WRAPPERS:
            yield from content(child)
        else:
            yield name, child


def attribute(element: Node, name: str) -> str:
    """Return an attribute's value, trimmed; empty if it is missing."""
    return (element.attribute(name).value or "").strip()


def attributes(element: Node) -> dict[str, str]:
    """Return all of an element's attributes."""
    found, each = {}, element.first_attribute()
    while each:
        found[each.name] = (each.value or "").strip()
        each = each.next_attribute
    return found


def target(reference: str) -> str:
    """Return the id to which a reference such as ``#n1`` points."""
    return reference.rpartition("#")[2]


def words(element: Node, *, without: tuple[str, ...] = ()) -> str:
    """Return the text in an element and its descendants, but for those named, on one line."""
    children = select(element, "node()")
    texts = [child.value for child in children if child.type != "element"]
    # The parser keeps an element's opening text in the element itself.
    opening = element.child_value() or ""
    pieces = [] if texts[:1] == [opening] else [opening]
    for child in children:
        if child.type != "element":
            pieces.append(child.value or "")
        elif child.name not in (*without, "annot"):
            pieces.append(words(child, without=without))
    return " ".join(" ".join(pieces).split())


def _depth(element: Node) -> int:
    return int(text_of(element, "count(ancestor::*)"))


def _choose_reading(element: Node) -> None:
    if element.name == "del":
        element.parent.remove_child(element)
        return
    chosen = [each.mem_id for each in select(element, _PREFERRED) or select(element, _CHOICES)]
    if element.name != "ossia" or not select(element, "oStaff | oLayer"):
        del chosen[1:]
    for child in list(element.children()):
        if child.mem_id not in chosen:
            element.remove_child(child)


class _Copier:
    """Fills each element that has ``copyof`` or ``sameas`` from the one that it points to."""

    def __init__(self, root: Node, count: int) -> None:
        self._elements = {attribute(each, "xml:id"): each for each in select(root, "//*[@xml:id]")}
        self._count = count

    def write_out(self, pointers: list[Node]) -> int:
        for element in pointers:
            self._fill(element, _depth(element))
        return self._count

    def _fill(self, element: Node, depth: int) -> None:
        own = attributes(element)
        reference = own.get("copyof") or own.get("sameas")
        element.remove_attribute(element.attribute("copyof"))
        element.remove_attribute(element.attribute("sameas"))
        if not reference:
            return
        source = self._elements.get(target(reference))
        if source is None:
            if "copyof" in own and _lacks_music(element):
                raise ScoreError(f"a <{element.name}> copies {reference[:40]}, which is missing")
            return
        self._check(depth)
        self._fill(source, depth + 1)
        for name, value in attributes(source).items():
            if name not in own and name != "xml:id":
                element.append_attribute(name).set_value(value)
        if not element.first_child() and not element.child_value():
            inner = {attribute(each, "xml:id") for each in select(source, ".//*[@xml:id]")}
            self._copy_children(source, element, depth, inner, f"~{self._count}")
        if "copyof" not in own and _shares_notes(element, source):
            for each in select(element, "descendant-or-self::note"):
                each.remove_attribute(each.attribute("cue"))
                each.append_attribute("cue").set_value("true")

    def _copy_children(self, source: Node, copy: Node, depth: int, ids: set[str], tag: str) -> None:
        """Copy a subtree. Its ids, and its references to them, get the tag at their end."""
        self._check(depth)
        if not source.first_child() and (text := source.child_value()):
            copy.set_value(text)
        for child in list(source.children()):
            self._fill(child, depth + 1)
            twin = copy.append_child(child.name)
            for name, value in attributes(child).items():
                if name in _REFERENCES:
                    value = " ".join(each + tag * (target(each) in ids) for each in value.split())
                twin.append_attribute(name).set_value(value)
            self._copy_children(child, twin, depth + 1, ids, tag)

    def _check(self, depth: int) -> None:
        self._count += 1
        if depth > MAX_XML_DEPTH:
            raise ScoreError("an element is a copy of itself, or of one that holds it")
        if self._count > MAX_COPIED_ELEMENTS:
            raise LimitError(f"copies make more than the limit of {MAX_COPIED_ELEMENTS:,} elements")


def _lacks_music(element: Node) -> bool:
    holds_notes = element.name in (*_MAY_BE_SHARED, "staff", "measure", "section")
    return holds_notes and not select(element, "self::*[* or @pname or self::rest[@dur]]")


def _shares_notes(element: Node, source: Node) -> bool:
    """Tell whether ``sameas`` shows one staff's notes in a second layer, where they sound once."""
    if element.name not in _MAY_BE_SHARED or select(source, "descendant-or-self::*[@cue='true']"):
        return False
    path = "ancestor-or-self::layer[not(ancestor::app or ancestor::choice)]"
    layers = [*select(element, path), *select(source, path)]
    if len(layers) != 2 or layers[0].mem_id == layers[1].mem_id:
        return False
    return bool(layers[0].parent.mem_id == layers[1].parent.mem_id)

"""Tell whether text in a header's composer field can be the name of an unknown composer.

Score editors and optical recognition put there whatever is printed at the top right of the page.
"""

import re

from scorestyle.labels.names import name_words

_MOST_WORDS = 7
_NAME_WORD = re.compile(
    r"(?:[^\W\d_]|[\u0300-\u036f])(?:[^\W\d_]|[\u0300-\u036f.,'’·・-])*|[&/+;]|\d\d?"
)
_NICKNAME = re.compile(r' ["“]\w+["”] ')
#: A capital inside a word, as in "LrVlO", except after a prefix such as "Mc" or "De".
_STRAY_CAPITAL = re.compile(r"(?<![^\W\d_])[^\W\d_]*[a-z][A-Z](?![a-z])|\b[a-z]{3,}[A-Z]")
#: Surnames of poets who were often set to music, and which no composer of note shares.
_POETS = frozenset(
    """
    alighieri ariosto baudelaire byron celiano chamisso chiabrera eichendorff geibel goethe guarini
    heine keats klopstock lenau longfellow mallarme metastasio mickiewicz morike petrarca petrarch
    pushkin rinuccini ronsard ruckert sannazaro schiller shakespeare tasso tennyson uhland verlaine
    """.split()  # noqa: SIM905
)


def may_be_composer(name: str) -> bool:
    """Tell a possible composer from a well-known poet, a heading or garbled text.

    Examples
    --------
    >>> [may_be_composer(name) for name in ("Jane Doe", "Torquato Tasso", "V.tl. vuanTII")]
    [True, False, False]
    """
    words = _NICKNAME.sub(" ", name).split()
    if len(words) > _MOST_WORDS or not all(map(_NAME_WORD.fullmatch, words)):
        return False
    has_lower_surname = words[-1].islower() and not name.islower() and "," not in name
    is_generation = name_words(words[-1]) in (("junior",), ("senior",))
    if _STRAY_CAPITAL.search(name) or (has_lower_surname and not is_generation):
        return False
    return _POETS.isdisjoint(name_words(name.partition(",")[0])[-1:])

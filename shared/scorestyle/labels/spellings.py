"""Tell when two spellings are one label value, and choose the spelling to show."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from functools import cache, lru_cache

from scorestyle.labels.composers import PERIODS, Composer, composers, match_exactly
from scorestyle.labels.names import fold, name_words

#: In these labels "c" is C minor and "C" is C major.
_KEY_LABEL = re.compile(r"(?<![a-z])(?:key|tonality|tonic|tonart)(?![a-z])")
_NOTE_NAME = re.compile(r"[A-Ha-h](?:[#b♯♭-]|[ie]?s)?:?")
#: "Beethoven (late)", "Josquin?" and "Mozart II" are classes of the user's own.
_BARE_NAME = re.compile(r"(?:[^\W\d]|[ .,'’-])+")
_PERIOD_SPELLINGS = {"mediaeval": "medieval"}


@lru_cache(maxsize=65536)
def label_key(name: str, value: str) -> str:
    """Return a key that is equal for all spellings of one value of a label.

    Letter case, accents and spacing do not count. For a composer in the table, neither do
    word order, initials and the table's other spellings.

    Parameters
    ----------
    name
        The label, such as ``composer``.
    value
        Its value as written.

    Examples
    --------
    >>> label_key("period", " baroque") == label_key("period", "Baroque")
    True
    >>> label_key("composer", "Chopin, Frederic")
    'frederic chopin'
    """
    if _KEY_LABEL.search(name) and _NOTE_NAME.fullmatch(value.strip()):
        return value.strip()
    if name == "composer" and (composer := _composer_called(value)):
        return fold(composer.name)
    key = fold(value)
    return _PERIOD_SPELLINGS.get(key, key) if name == "period" else key


def canonical_label(name: str, value: str) -> str:
    """Return a composer or period as the table spells it, if only case, accents or spacing differ.

    Any other value is returned as it is.

    Examples
    --------
    >>> canonical_label("composer", "frederic  chopin"), canonical_label("composer", "Chopin")
    ('Frédéric Chopin', 'Chopin')
    """
    return _table_spellings().get((name, fold(value)), value)


def merge_spellings(name: str, values: Iterable[str] | Mapping[str, int]) -> dict[str, str]:
    """Map each value of a label to the one spelling that stands for it.

    That is the table's spelling if it is among the values. Otherwise accents come first, then
    mixed letter case, then the count. ``values`` may map each to its count.

    Examples
    --------
    >>> merge_spellings("genre", ["Étude", "etude", "etude"])
    {'Étude': 'Étude', 'etude': 'Étude'}
    """
    counts = Counter(values)
    groups = defaultdict(list)
    for value in counts:
        groups[label_key(name, value)].append(value)

    def rank(value: str) -> tuple[bool, bool, int, str]:
        return value.isascii(), value.isupper() or value.islower(), -counts[value], value

    merged = {}
    for group in groups.values():
        listed = (_table_spellings().get((name, fold(value))) for value in group)
        chosen = next(filter(None, listed), min(group, key=rank))
        merged.update(dict.fromkeys(group, chosen))
    return merged


@lru_cache(maxsize=65536)
def composer_sort_key(name: str) -> str:
    """Return a key that sorts composers by surname, then by given names.

    Examples
    --------
    >>> sorted(["Anton Webern", "Ludwig van Beethoven", "Doe, Jane"], key=composer_sort_key)
    ['Ludwig van Beethoven', 'Doe, Jane', 'Anton Webern']
    """
    if composer := _composer_called(name):
        return f"{fold(composer.surname)}\t{fold(composer.name)}"
    words = re.sub(r"\(.*", "", name).split()
    surnames = [word for word in words if set(name_words(word)) - {"junior", "senior"}]
    surname = name.partition(",")[0] if "," in name or not surnames else surnames[-1]
    return f"{fold(surname)}\t{fold(name)}"


def _composer_called(value: str) -> Composer | None:
    if not _BARE_NAME.fullmatch(fold(value)):
        return None
    match = match_exactly(name_words(value))
    return match.composer if match else None


@cache
def _table_spellings() -> dict[tuple[str, str], str]:
    spellings = {("composer", fold(composer.name)): composer.name for composer in composers()}
    return spellings | {("period", fold(period)): period for period in PERIODS}

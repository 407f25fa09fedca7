"""The table of composers, and who a name may mean.

``composers.tsv`` is model-labelled. A name matches only if every one of its words is accounted
for, so that a stranger with a famous surname matches nobody.
"""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from scorestyle.labels.names import name_words, sound_of

Words = tuple[str, ...]

#: In order of time.
PERIODS = ("Medieval", "Renaissance", "Baroque", "Classical", "Romantic", "Modern")

_AGE_OF_FLOURISHING = 35
_LONGEST_NAME = 8
_LONGEST_SURNAME = 3
_LONGEST_ABBREVIATION = 4


@dataclass(frozen=True, eq=False)
class Composer:
    """One row of the table. The dates of early composers are approximate."""

    name: str
    #: Estimated where the table knows only when they flourished.
    born: int
    died: int | None
    #: Empty for a little-known composer near the border of two periods.
    period: str
    surname: str
    #: Whether the surname alone is commonly taken to mean this person.
    surname_suffices: bool
    #: Each spelling of the surname, its words run together.
    surnames: frozenset[str]
    #: Each way of giving the other names.
    given_names: frozenset[Words]


@dataclass(frozen=True)
class Match:
    """The composers that a name may mean."""

    candidates: tuple[Composer, ...] = ()
    #: False for a bare surname that does not suffice, even if only one composer has it.
    is_specific: bool = True

    @property
    def composer(self) -> Composer | None:
        """The one composer meant, if that is clear."""
        return self.candidates[0] if self.is_specific and len(self.candidates) == 1 else None


@cache
def composers() -> tuple[Composer, ...]:
    """Return the table.

    Examples
    --------
    >>> next(composer.period for composer in composers() if composer.surname == "Machaut")
    'Medieval'
    """
    with Path(__file__).with_name("composers.tsv").open(encoding="utf-8", newline="") as table:
        return tuple(map(_composer, csv.DictReader(table, delimiter="\t")))


def match_name(words: Words) -> Match:
    """Match a whole name, in any word order, allowing for other spellings and slips."""
    if match := match_exactly(words):
        return match
    for near in (_sounding_like, _mistyped_as):
        if match := _best([pair for split in _splits(words) for pair in near(*split)]):
            return match
    return Match()


def match_exactly(words: Words) -> Match | None:
    """Match a whole name whose surname is spelt as in the table."""
    index, splits = _by_surname(), list(_splits(words))
    if len(words) == 1:  # initials run into the surname, as in "jsbach"
        splits += [(words[0][length:], (words[0][:length],)) for length in (2, 3)]
    return _best([(c, given) for name, given in splits for c in index.get(name, ())])


def _composer(row: dict[str, str]) -> Composer:
    surnames, given_names = set(), set()
    stated_surname = name_words(row["surname"])
    for spelling in filter(None, [row["name"], *row["spellings"].split(";")]):
        words = name_words(spelling)
        surname = stated_surname or name_words(spelling.split()[-1])
        surnames.add("".join(surname))
        given_names.add(tuple(word for word in words if word not in surname))
    return Composer(
        row["name"],
        int(row["born"].removeprefix("fl")) - _AGE_OF_FLOURISHING * row["born"].startswith("fl"),
        int(row["died"]) if row["died"] else None,
        row["period"],
        row["surname"] or re.sub(r" (?:I+|[JS]r\.?)$", "", row["name"]).split()[-1],
        row["surname_suffices"] == "yes",
        frozenset(surnames),
        frozenset(given_names - {()}),
    )


@cache
def _by_surname() -> dict[str, list[Composer]]:
    index: dict[str, list[Composer]] = defaultdict(list)
    for composer in composers():
        for surname in sorted(composer.surnames):
            index[surname].append(composer)
    return dict(index)


@cache
def _by_sound() -> dict[str, list[Composer]]:
    index: dict[str, list[Composer]] = defaultdict(list)
    for surname, bearers in _by_surname().items():
        index[sound_of(surname)] += bearers
    return dict(index)


def _splits(words: Words) -> Iterator[tuple[str, Words]]:
    """Yield each way of taking a surname out of a name, with the words that remain."""
    for start in range(len(words) if len(words) <= _LONGEST_NAME else 0):
        for end in range(start + 1, min(start + _LONGEST_SURNAME, len(words)) + 1):
            yield "".join(words[start:end]), words[:start] + words[end:]


def _sounding_like(surname: str, given: Words) -> list[tuple[Composer, Words]]:
    sound = sound_of(surname)
    if len(sound) < (4 if given else 6):
        return []
    return [(composer, given) for composer in _by_sound().get(sound, ())]


def _mistyped_as(surname: str, given: Words) -> list[tuple[Composer, Words]]:
    """Allow one slip in a surname, if the rest of the name leaves no doubt."""
    has_given_name = any(len(word) > 3 for word in given)
    if len(surname) < (5 if has_given_name else 7):
        return []
    sound, index = sound_of(surname), _by_sound()
    near = [
        other
        for other in index
        if other[0] == sound[0]
        and _is_within_one_edit(sound, other)
        and _is_slip(sound, other, has_given_name)
    ]
    return [(composer, given) for other in near for composer in index[other]]


def _is_within_one_edit(first: str, second: str) -> bool:
    """Tell whether words differ by at most a letter added, dropped or changed, or two swapped."""
    while first and first[0] == second[:1]:
        first, second = first[1:], second[1:]
    is_swap = first[:2] == second[1::-1] and first[2:] == second[2:]
    return is_swap or first[1:] in (second, second[1:]) or first == second[1:]


def _is_slip(typed: str, surname: str, has_given_name: bool) -> bool:
    """A changed letter or ending often makes another name: Schubart, Clement, Robert Frank."""
    is_changed_letter = len(typed) == len(surname) and sorted(typed) != sorted(surname)
    if has_given_name:
        return not is_changed_letter or len(surname) > 5
    return not is_changed_letter and typed[-1] == surname[-1]


def _best(pairs: list[tuple[Composer, Words]]) -> Match | None:
    """Choose among composers, each with the words that would have to be their given names."""
    named = [(composer, given) for composer, given in pairs if given]
    for fits in (_is_listed, _is_compatible):
        if fitting := dict.fromkeys(c for c, given in named if fits(given, c)):
            return Match(tuple(fitting))
    bearers = tuple(dict.fromkeys(composer for composer, given in pairs if not given))
    if known := tuple(composer for composer in bearers if composer.surname_suffices):
        return Match(known)
    return Match(bearers, is_specific=False) if bearers else None


def _is_listed(given: Words, composer: Composer) -> bool:
    return given in composer.given_names


def _is_compatible(given: Words, composer: Composer) -> bool:
    """Tell whether these are a composer's first given name and any later ones, in order."""
    readings = [tuple(sorted(given, key=lambda word: word in ("junior", "senior")))]
    if len(given) == 1 and len(given[0]) <= 3:
        readings.append(tuple(given[0]))  # initials run together
    for first, *others in readings:
        for names in composer.given_names:
            later = iter(names[1:])
            if _stands_for(first, names[0]) and all(
                word == "v" or any(_stands_for(word, name) for name in later) for word in others
            ):
                return True
    return False


def _stands_for(word: str, name: str) -> bool:
    if word == name or (len(word) <= _LONGEST_ABBREVIATION and name.startswith(word)):
        return True
    if min(len(word), len(name)) < 4:
        return False
    if min(len(word), len(name)) < 6:
        return sound_of(word) == sound_of(name)
    return _is_within_one_edit(sound_of(word), sound_of(name))

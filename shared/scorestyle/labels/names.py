"""Reduce a name to words that compare equal however it was written."""

import re
import unicodedata
from functools import lru_cache

_PARTICLES = frozenset("da de del della der des di du la le of sir the van von".split())  # noqa: SIM905
_GENERATIONS = {
    **dict.fromkeys(("ii", "jr", "jun", "sohn", "younger", "fils"), "junior"),
    **dict.fromkeys(("sr", "sen", "vater", "elder"), "senior"),
}
#: Letters that Unicode does not take apart into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ł": "l", "ø": "o", "đ": "d", "æ": "ae", "œ": "oe", "ı": "i", "’": "'"}
)
_ACCENTS = re.compile("[\u0300-\u036f]")
_INNER_CAPITAL = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_ELIDED_PARTICLE = re.compile(r"\b[dl]'")
_WORD = re.compile(r"[^\W\d_]+")

#: Spellings of one sound in the languages and transliterations that scores come in.
_SOUNDS = [
    (re.compile(spellings), sound)
    for spellings, sound in (
        ("ts?ch", "ch"),
        ("sch", "sh"),
        ("ph", "f"),
        ("ck|c(?![hei])", "k"),
        ("w|ff$", "v"),
        ("(?<=.)[yj]", "i"),
        ("x", "ks"),
        ("(?<=[aou])e(?=[^aeiou])", ""),
        (r"(?<=(.))\1", ""),
    )
]


def fold(text: str) -> str:
    """Return text in lower case, without accents, and with single spaces.

    Examples
    --------
    >>> fold(" Antonín  DVOŘÁK")
    'antonin dvorak'
    """
    plain = _ACCENTS.sub("", unicodedata.normalize("NFKD", text.casefold()))
    return " ".join(plain.casefold().translate(_PLAIN_LETTERS).split())


def name_words(text: str) -> tuple[str, ...]:
    """Return a name's words in lower case, without accents and particles such as "van"."""
    text = _INNER_CAPITAL.sub(" ", _ACCENTS.sub("", unicodedata.normalize("NFKD", text)))
    text = _ELIDED_PARTICLE.sub("", fold(text))
    return tuple(_GENERATIONS.get(w, w) for w in _WORD.findall(text) if w not in _PARTICLES)


@lru_cache(maxsize=8192)
def sound_of(word: str) -> str:
    """Return one spelling for words such as "rachmaninoff" and "rachmaninow"."""
    for spellings, sound in _SOUNDS:
        word = spellings.sub(sound, word)
    return word

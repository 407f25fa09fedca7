"""Checking the names that users give to corpora and instrumentations."""

from scorestyle.errors import UsageError
from scorestyle.labels.instrumentation import INSTRUMENTATIONS

MAX_CORPUS_NAME = 200


def checked_corpus(name: str) -> str:
    """Return a corpus name that can be stored.

    >>> checked_corpus(" quartets ")
    'quartets'
    """
    if not 0 < len(name.strip()) <= MAX_CORPUS_NAME or not name.isprintable():
        raise UsageError(f"a corpus name has 1 to {MAX_CORPUS_NAME} printable characters")
    return name.strip()


def checked_instrumentation(name: str | None) -> str | None:
    """Return the known instrumentation that the name spells.

    >>> checked_instrumentation("Solo keyboard")
    'solo-keyboard'
    """
    spelt = name and "-".join(name.lower().split())
    if spelt and spelt not in INSTRUMENTATIONS:
        raise UsageError(f"{name!r} is not one of: {', '.join(INSTRUMENTATIONS)}")
    return spelt or None

"""Walking the sources of an ingestion, and checking what it asks for."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorestyle.errors import LabelError, ScoreError, SourceError, UsageError
from scorestyle.labels.instrumentation import INSTRUMENTATIONS
from scorestyle.sources import Access, redact, walk
from scorestyle.sources.found import Found, ScoreFile, Unreadable, require_scores
from scorestyle.store.database import Database
from scorestyle.store.entries import origin_of
from scorestyle.store.turns import reserve_turn

MAX_CORPUS_NAME = 200


def source_access(database: Database, *, restricted: bool) -> Access:
    """Return what a job may reach, with delays per host that hold across all workers."""

    def reserve(host: str, delay: float) -> float:
        with database.write() as connection:
            return reserve_turn(connection, f"host {host}", delay)

    settings = database.settings
    return Access(
        restricted=restricted,
        allowed_folders=settings.allowed_folders,
        allowed_hosts=settings.allowed_hosts,
        cache_folder=settings.home / "downloads",
        reserve_turn=reserve,
        crawl_delay=settings.crawl_delay,
        mirrors=dict(settings.mirrors),
    )


def walk_sources(sources: Sequence[str], access: Access, errors: list[str]) -> Iterator[Found]:
    """Walk each source in turn, giving its scores their origin. See :func:`surviving`."""
    for source in sources:
        origin = origin_of(source)
        for thing in surviving(redact(source), walk(source, access=access), errors):
            yield replace(thing, origin=origin) if isinstance(thing, ScoreFile) else thing


def surviving(name: str, found: Iterator[Found], errors: list[str]) -> Iterator[Found]:
    """Pass a walk on. If it fails or holds no score, add to ``errors`` and yield a failure.

    >>> errors = []
    >>> [file.path for file in surviving("empty.zip", iter([]), errors)], len(errors)
    (['empty.zip'], 1)
    """
    try:
        yield from require_scores(name, found)
    except (SourceError, LabelError, ScoreError) as error:
        errors.append(str(error))
        yield Unreadable(name, str(error))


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

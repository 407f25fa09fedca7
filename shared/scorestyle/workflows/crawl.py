"""Walking the sources of an ingestion."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import replace

from scorestyle.errors import LabelError, ScoreError, SourceError
from scorestyle.sources import Access, default_corpus, redact, walk
from scorestyle.sources.found import Found, ScoreFile, Unreadable, require_scores
from scorestyle.store.columns import storable
from scorestyle.store.database import Database
from scorestyle.store.turns import reserve_turn


def origin_of(source: str) -> str:
    """Return what identifies a source: a hash, since a URL may hold a secret, and its name."""
    return f"{hashlib.sha256(storable(source).encode()).hexdigest()[:16]} {default_corpus(source)}"


def source_name_of(origin: str | None) -> str:
    """Return the name within what :func:`origin_of` gave.

    >>> source_name_of(origin_of("scores/quartets.zip"))
    'quartets'
    """
    return (origin or "").partition(" ")[2]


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
    """Walk each source in turn, giving its scores their origin. See :func:`catch_failure`."""
    for source in sources:
        origin = origin_of(source)
        for thing in catch_failure(redact(source), walk(source, access=access), errors):
            yield replace(thing, origin=origin) if isinstance(thing, ScoreFile) else thing


def catch_failure(name: str, found: Iterator[Found], errors: list[str]) -> Iterator[Found]:
    """Pass a walk on. If it fails or holds no score, add to ``errors`` and yield a failure.

    >>> errors = []
    >>> [file.path for file in catch_failure("empty.zip", iter([]), errors)], len(errors)
    (['empty.zip'], 1)
    """
    try:
        yield from require_scores(name, found)
    except (SourceError, LabelError, ScoreError) as error:
        errors.append(str(error))
        yield Unreadable(name, str(error))

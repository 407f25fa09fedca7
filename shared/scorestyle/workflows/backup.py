"""Saving the whole library, and putting it back into either kind of database."""

from dataclasses import dataclass
from pathlib import Path
from typing import IO

from sqlalchemy import Connection, delete, func, select, update

from scorestyle.errors import ConflictError, NotFoundError, UsageError
from scorestyle.store.columns import database_now
from scorestyle.store.database import Database
from scorestyle.store.entries import lock_entries
from scorestyle.store.schema.jobs import job_records, source_records
from scorestyle.store.schema.models import model_records
from scorestyle.store.schema.scores import entries
from scorestyle.workflows.saving import replacing


@dataclass(frozen=True)
class Holdings:
    """How much a library holds."""

    scores: int
    """In all corpora."""
    models: int
    """Of the user's own, published or not."""
    jobs: int
    """Finished or not."""
    sources: int
    """Those that are crawled on a schedule."""

    def __bool__(self) -> bool:
        return bool(self.scores or self.models or self.sources)

    def __str__(self) -> str:
        counts = ((name, count) for name, count in vars(self).items() if count or name == "scores")
        return ", ".join(
            f"{count:,} {name[: -1 if count == 1 else None]}" for name, count in counts
        )


def back_up(database: Database, target: Path | IO[bytes]) -> Holdings:
    """Write the library as it is at one moment; the services may run meanwhile.

    A library that is missing or empty is an error, as the settings then probably name the wrong
    one. A file at ``target`` is replaced only once the new one is complete.
    """
    from scorestyle.store.backups import write_backup  # loads Arrow

    file = _sqlite_file(database)
    if file and not file.is_file():
        raise NotFoundError(f"there is no library at {file}; check SCORESTYLE_HOME")
    if isinstance(target, Path):
        if file and target.exists() and target.samefile(file):
            raise UsageError(f"{target}: this is the library itself; give another name")
        with replacing(target, private=True) as stream:
            return back_up(database, stream)
    with database.snapshot() as connection:
        if not (holdings := _holdings(connection)):
            raise NotFoundError(
                f"the library at {file or database.engine.url.database} is empty, so nothing was "
                "saved; check SCORESTYLE_HOME and SCORESTYLE_DATABASE_URL"
            )
        write_backup(connection, target)
    return holdings


def restore_backup(
    database: Database,
    source: Path | IO[bytes],
    *,
    name: str = "the backup",
    replace: bool = False,
    restricted: bool = False,
) -> Holdings:
    """Load a backup, whole or not at all, and return what the library then holds.

    Parameters
    ----------
    database
        The library to fill.
    source
        A file of :func:`back_up`, from either kind of database.
    name
        What messages call a stream.
    replace
        Whether to discard scores, models and scheduled sources that the library has.
    restricted
        Whether the file came over HTTP. It may then reach no more than a job started that way,
        so its jobs become restricted, and its scheduled sources are left out.
    """
    from scorestyle.store.backups import load_backup

    if isinstance(source, Path):
        if not source.is_file():
            raise NotFoundError(f"{source}: there is no such file")
        with source.open("rb") as stream:
            return restore_backup(
                database, stream, name=str(source), replace=replace, restricted=restricted
            )
    with database.rewrite() as connection:
        lock_entries(connection)
        if not replace and (holdings := _holdings(connection)):
            raise ConflictError(
                f"the library is not empty ({holdings}); restore into a new one, or give "
                f"{'`replace`' if restricted else '--replace'} to discard what it holds"
            )
        load_backup(connection, source, name)
        if restricted:
            _restrict(connection)
        # Servers that run meanwhile must see a new revision.
        last = select(func.max(entries.c.id)).scalar_subquery()
        touched = update(entries).where(entries.c.id == last)
        connection.execute(touched.values(changed_at=database_now()))
        return _holdings(connection)


def _holdings(connection: Connection) -> Holdings:
    tables = (entries, model_records, job_records, source_records)
    counts = (select(func.count()).select_from(table).scalar_subquery() for table in tables)
    return Holdings(*connection.execute(select(*counts)).one())


def _sqlite_file(database: Database) -> Path | None:
    url = database.engine.url
    return Path(url.database or "").absolute() if url.get_backend_name() == "sqlite" else None


def _restrict(connection: Connection) -> None:
    connection.execute(delete(source_records))
    for job in connection.execute(select(*job_records.c["id", "request"])).all():
        if "restricted" in job.request:
            request = {**job.request, "restricted": True, "has_local_files": False}
            connection.execute(update(job_records).filter_by(id=job.id).values(request=request))

"""A job's first step: walk its sources, and put their files into the database."""

import hashlib
import time
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from sqlalchemy import Connection, Row, delete, insert, select

from scorestyle.errors import LabelError, ScoreError, SourceError
from scorestyle.jobs.broker import wake_workers
from scorestyle.jobs.claims import Claim, confirm
from scorestyle.jobs.records import NO_LEASE, update_job
from scorestyle.jobs.settling import Item, recount, settle
from scorestyle.labels.tables import read_label_table
from scorestyle.score.limits import MIB
from scorestyle.sources import Access, apply_labels, redact, walk, walk_upload
from scorestyle.sources.found import Found, Notice, ScoreFile, Unreadable, require_scores
from scorestyle.store.columns import storable
from scorestyle.store.contents import compress_contents, known_contents, save_contents
from scorestyle.store.database import Database, chunks
from scorestyle.store.entries import origin_of
from scorestyle.store.profiles import is_current
from scorestyle.store.schema.jobs import job_files, job_items
from scorestyle.store.schema.scores import profiles
from scorestyle.store.turns import reserve_turn

_CHUNK_FILES = 400
_CHUNK_BYTES = 32 * MIB
_CHUNK_SECONDS = 0.25
_MAX_NOTICES = 200
#: Stands in for the size of a stored score, which only decides how many share a batch.
_USUAL_SIZE = MIB // 4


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


def list_sources(database: Database, claim: Claim) -> None:
    """Record every file of the job's sources. A second run adds only what the first missed."""
    with database.write() as connection:
        job = confirm(connection, claim)
        unreadable = connection.execute(delete(job_items).filter_by(job_id=job.id, sha256=None))
        recount(connection, job.id, Counter(failed=-unreadable.rowcount), error=None)
        earlier = select(*job_items.c["origin", "path", "sha256"]).filter_by(job_id=job.id)
        recorder = _Recorder(database, claim, connection.execute(earlier).all())
        attached = connection.execute(select(job_files).filter_by(job_id=job.id))
        files = {file.role: file for file in attached}

    errors: list[str] = []
    found = _walk_all(database, job, files.get("upload"), errors)
    if labels := files.get("labels"):
        found = apply_labels(found, read_label_table(labels.data, labels.name))
    notices = []
    for thing in found:
        if isinstance(thing, Notice):
            notices.append(thing.message)
        else:
            recorder.add(thing)
    recorder.flush()
    with database.write() as connection:
        confirm(connection, claim)
        error = "; ".join(errors) or None
        _end_listing(connection, job.id, notices=notices[:_MAX_NOTICES], error=error)


def list_outdated(database: Database, claim: Claim) -> None:
    """Record every content whose features are of another version."""
    with database.write() as connection:
        job = confirm(connection, claim)
        outdated = connection.execute(select(*profiles.c["file_name", "sha256"]).where(~is_current))
        items = [Item(None, name, sha256, _USUAL_SIZE, {}) for name, sha256 in outdated]
        for chunk in chunks(items):
            _insert(connection, job.id, chunk)
        _end_listing(connection, job.id)


def _end_listing(connection: Connection, job_id: int, **values: object) -> None:
    update_job(connection, job_id, listed=True, attempts=0, **NO_LEASE, **values)


def _insert(connection: Connection, job_id: int, items: Iterable[Item]) -> None:
    rows = [{**vars(item), "job_id": job_id} for item in items]
    connection.execute(insert(job_items), rows)
    recount(connection, job_id, Counter(row["state"] for row in rows), attempts=1)


def _walk_all(
    database: Database, job: Row, upload: Row | None, errors: list[str]
) -> Iterator[Found]:
    """Walk each source in turn. One that fails is a failure, and the next is still walked."""
    access = source_access(database, restricted=job.request["restricted"])
    for source in job.request["sources"] or [None]:
        name = upload.name if upload else redact(source)
        origin = source and origin_of(source)
        try:
            found = walk_upload(name, upload.data) if upload else walk(source, access=access)
            for thing in require_scores(name, found):
                yield replace(thing, origin=origin) if isinstance(thing, ScoreFile) else thing
        except (SourceError, LabelError, ScoreError) as error:
            errors.append(str(error))
            yield Unreadable(name, str(error))


class _Recorder:
    """Writes found files in chunks. Those whose content was read before are settled at once."""

    def __init__(self, database: Database, claim: Claim, earlier: Iterable[Row]) -> None:
        self._database = database
        self._claim = claim
        self._earlier = {(row.origin, row.path): row.sha256 for row in earlier}
        self._hashes = set(self._earlier.values())
        self._start_chunk()

    def add(self, file: ScoreFile | Unreadable) -> None:
        if isinstance(file, Unreadable):
            self._items.append(Item(None, file.path, None, 0, {}, "failed", file.reason))
        elif (file.origin, storable(file.path)) not in self._earlier:
            sha256 = hashlib.sha256(file.data).hexdigest()
            item = Item(file.origin, file.path, sha256, len(file.data), dict(file.labels))
            if sha256 in self._hashes:
                item.state = "duplicates"
            else:
                self._hashes.add(sha256)
                self._data[sha256] = file.data
                self._bytes += item.size
            self._items.append(item)
        is_full = len(self._items) >= _CHUNK_FILES or self._bytes >= _CHUNK_BYTES
        if is_full or time.monotonic() > self._due:
            self.flush()

    def flush(self) -> None:
        if self._items:
            with self._database.read() as connection:
                known = known_contents(connection, list(self._data))
            new = compress_contents({k: data for k, data in self._data.items() if k not in known})
            if new:
                with self._database.write() as connection:
                    save_contents(connection, new)
            with self._database.write() as connection:
                settle(connection, confirm(connection, self._claim), self._items)
                _insert(connection, self._claim.job_id, self._items)
            if any(item.state == "pending" for item in self._items):
                wake_workers(self._database)
        self._start_chunk()

    def _start_chunk(self) -> None:
        self._items: list[Item] = []
        self._data: dict[str, bytes] = {}
        self._bytes = 0
        self._due = time.monotonic() + _CHUNK_SECONDS

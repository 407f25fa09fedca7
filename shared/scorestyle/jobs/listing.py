"""A job's first task: walk its sources, and put their files into the database."""

import hashlib
import time
from collections import Counter, deque
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any

from pebble import concurrent
from sqlalchemy import delete, insert, select, update

from scorestyle.jobs.batches import add_batches
from scorestyle.jobs.broker import send_tasks
from scorestyle.jobs.runs import Run
from scorestyle.labels.tables import read_label_table
from scorestyle.score.limits import MIB
from scorestyle.sources import apply_labels, is_remote, walk_upload
from scorestyle.sources.found import Notice, ScoreFile, Skipped, Unreadable
from scorestyle.store.columns import database_now, storable
from scorestyle.store.contents import save_contents
from scorestyle.store.jobs import add_to_counts, update_job
from scorestyle.store.schema.jobs import job_files, job_items
from scorestyle.workflows.crawl import catch_failure, origin_of, source_access, walk_sources
from scorestyle.workflows.extract import outdated_contents

#: The first chunks are small, so that reading starts soon.
_FIRST_CHUNK_FILES, _MAX_CHUNK_FILES = 64, 768
_CHUNK_BYTES, _CHUNK_SECONDS = 16 * MIB, 0.25
#: So many chunks may be on their way into the database while the walk goes on.
_CHUNKS_AT_ONCE = 3
_MAX_NOTICES = 200

_items = job_items.c


def list_files(run: Run) -> None:
    """Record the job's files and the tasks that read them.

    A later run adds what an earlier one missed, and fetches afresh the files that had failed.
    """
    findings = _list_sources(run) if run.job.kind == "ingest" else {}
    with run.write() as connection:
        if run.job.kind == "refresh" and not run.job.listed:
            outdated = [_item(run, name, sha256) for sha256, name in outdated_contents(connection)]
            if outdated:
                connection.execute(insert(job_items), outdated)
            add_to_counts(connection, run.job_id, {"pending": len(outdated)})
        not_refetched = update(job_items).filter_by(
            job_id=run.job_id, state="pending", task_id=None
        )
        connection.execute(not_refetched.values(reason=None))  # their stored bytes are tried
        add_batches(connection, run.job_id)
        update_job(connection, run.job_id, listed=True, **findings)
        run.complete(connection)


def _list_sources(run: Run) -> dict[str, Any]:
    """Walk the sources, and return the job's ``notices`` and ``error``."""
    recorder = _Recorder(run)
    sources = run.request["sources"]
    if run.job.listed:  # a retry, which looks again only at files that the user can have mended
        origins = {origin for origin, _ in recorder.failed}
        sources = [s for s in sources if origin_of(s) in origins and not is_remote(s)]
    with run.database.read() as connection:
        attached = connection.execute(select(job_files).filter_by(job_id=run.job_id))
        files = {file.role: file for file in attached}
    errors: list[str] = []
    notices = []
    access = source_access(run.database, restricted=run.request["restricted"])
    found = walk_sources(sources, access, errors)
    if (upload := files.get("upload")) and not run.job.listed:
        found = catch_failure(run.job.description, walk_upload(upload.name, upload.data), errors)
    if labels := files.get("labels"):
        table = read_label_table(labels.data, labels.name)
        found = apply_labels(found, table, several_sources=len(run.request["sources"]) > 1)
    for thing in found:
        if isinstance(thing, Notice):
            notices.append(thing.message)
        else:
            recorder.add(thing)
    recorder.finish()
    if run.job.listed:
        return {}
    return {"notices": notices[:_MAX_NOTICES], "error": "; ".join(errors) or None}


def _item(run: Run, path: str, sha256: str | None, **others: object) -> dict[str, Any]:
    """Return a row of ``job_items``."""
    row = {"job_id": run.job_id, "path": path, "sha256": sha256, "asked_at": 0.0}
    defaults = {"origin": None, "size": 0, "state": "pending", "reason": None}
    return {**row, **defaults, "labels": {}, "corrections": {}, **others}


@dataclass
class _Chunk:
    """Files that are recorded in one transaction."""

    files_before: int
    rows: list[dict[str, Any]] = field(default_factory=list)
    #: The ids of failed items whose files have changed.
    replaced: list[int] = field(default_factory=list)
    data: dict[str, bytes] = field(default_factory=dict)
    size: int = 0
    began: float = field(default_factory=time.monotonic)

    def is_due(self) -> bool:
        return (
            len(self.rows) >= min(_FIRST_CHUNK_FILES + self.files_before, _MAX_CHUNK_FILES)
            or self.size >= _CHUNK_BYTES
            or time.monotonic() > self.began + _CHUNK_SECONDS
        )


class _Recorder:
    """Gathers found files into chunks, which threads compress and store while the walk goes on."""

    def __init__(self, run: Run) -> None:
        self._run = run
        with run.write() as connection:
            if not run.job.listed:  # files without bytes will be found again
                unfetched = delete(job_items).filter_by(job_id=run.job_id, sha256=None)
                states = Counter(connection.scalars(unfetched.returning(_items.state)))
                add_to_counts(connection, run.job_id, {name: -n for name, n in states.items()})
            query = select(*_items["id", "origin", "path", "sha256", "state", "reason"])
            rows = connection.execute(query.filter_by(job_id=run.job_id)).all()
            self._now = connection.execute(select(database_now())).scalar_one()
        self._earlier = {(row.origin, row.path) for row in rows}
        #: The items that a retry has put back, by origin and path.
        self.failed = {(r.origin, r.path): r for r in rows if r.state == "pending" and r.reason}
        self._chunk = _Chunk(files_before=len(rows))
        self._storing: deque[Future] = deque()

    def add(self, file: ScoreFile | Unreadable | Skipped) -> None:
        chunk, storing = self._chunk, self._storing
        if isinstance(file, ScoreFile):
            self._add_score(file)
        elif not self._run.job.listed:
            state = "skipped" if isinstance(file, Skipped) else "failed"
            chunk.rows.append(_item(self._run, file.path, None, state=state, reason=file.reason))
        if chunk.rows and chunk.is_due():
            while storing and (storing[0].done() or len(storing) == _CHUNKS_AT_ONCE):
                storing.popleft().result()
            storing.append(concurrent.thread(self._store)(chunk, list(storing)))
            self._chunk = _Chunk(chunk.files_before + len(chunk.rows))

    def finish(self) -> None:
        """Return once every file is recorded."""
        self._store(self._chunk, list(self._storing))

    def _add_score(self, file: ScoreFile) -> None:
        key, chunk = (file.origin, storable(file.path)), self._chunk
        failed = self.failed.get(key)
        if not failed and (self._run.job.listed or key in self._earlier):
            return
        sha256 = hashlib.sha256(file.data).hexdigest()
        if failed and failed.sha256 == sha256:
            return
        row = _item(self._run, file.path, sha256, origin=file.origin)
        row |= {"labels": dict(file.labels), "corrections": dict(file.user_labels)}
        if failed:
            chunk.replaced.append(failed.id)
            row["asked_at"] = self._now
        chunk.rows.append(row)
        chunk.data[sha256] = file.data
        chunk.size += len(file.data)

    def _store(self, chunk: _Chunk, earlier: list[Future]) -> None:
        """Store the bytes at once, but record the files after the ``earlier`` chunks' own."""
        run = self._run
        sizes = save_contents(run.database, chunk.data)
        for future in earlier:
            future.result()
        if not chunk.rows:
            return
        changes = Counter(row["state"] for row in chunk.rows)
        changes["pending"] -= len(chunk.replaced)
        rows = [row | {"size": sizes.get(row["sha256"], 0)} for row in chunk.rows]
        with run.write() as connection:
            if chunk.replaced:
                connection.execute(delete(job_items).where(_items.id.in_(chunk.replaced)))
            connection.execute(insert(job_items), rows)
            add_to_counts(connection, run.job_id, changes)
            add_batches(connection, run.job_id, chunk.files_before)
        send_tasks(run.database)

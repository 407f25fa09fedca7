"""Grouping a job's files into batches, and the task that reads one."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import fields
from itertools import accumulate

from sqlalchemy import Connection, Row, select, update

from scorestyle.jobs.runs import Run
from scorestyle.score.limits import MIB
from scorestyle.store.jobs import add_to_counts
from scorestyle.store.schema.jobs import job_items
from scorestyle.store.tasks import LOWEST_PRIORITY, READ_BATCH, add_task
from scorestyle.workflows.extract import extract_contents
from scorestyle.workflows.ingest import Ingestion, ListedFile, admit_files

#: A job's first batches are small, to spread it over the readers. Later ones grow.
_FIRST_BATCH_FILES, _LATER_BATCH_FILES = 32, 96
#: Once compressed, so many bytes take under a second to read in any format.
_BATCH_BYTES = MIB // 2
#: The priority falls by one each time the number of earlier files doubles from this.
_URGENT_FILES = 16
#: A file is tried once in its batch, and then this often alone.
MAX_FILE_ATTEMPTS = 3

_SET_ASIDE = (
    f"set aside: in {MAX_FILE_ATTEMPTS + 1} tries, reading it killed the worker or ran past "
    "SCORESTYLE_FILE_TIME_LIMIT"
)
_items = job_items.c


def add_batches(connection: Connection, job_id: int, files_before: int = 0) -> None:
    """Add tasks that read the job's pending files which have none yet.

    The further into its job a batch lies, the lower its priority, so small jobs pass large ones.
    """
    query = select(_items.id, _items.size).filter_by(
        job_id=job_id, state="pending", task_id=None, reason=None
    )
    for ids in _batched(connection.execute(query.order_by(_items.id)).all(), files_before):
        priority = min((files_before // _URGENT_FILES).bit_length(), LOWEST_PRIORITY)
        _add_batch(connection, job_id, ids, priority)
        files_before += len(ids)


def read_batch(run: Run) -> None:
    """Extract the features of a batch of files, and give each file its outcome."""
    with run.database.read() as connection:
        query = select(job_items).filter_by(job_id=run.job_id, state="pending", task_id=run.task_id)
        items = connection.execute(query.order_by(_items.id)).all()
    if run.attempt > 1 and len(items) > 1:  # any of them may have ended the earlier run
        with run.write() as connection:
            for item in items:
                _add_batch(connection, run.job_id, [item.id], priority=0)
            run.complete(connection)
        return
    reasons: Sequence[str | None] = [_SET_ASIDE] * len(items)
    if run.attempt <= MAX_FILE_ATTEMPTS:
        reasons = extract_contents(run.database, [(item.sha256, item.path) for item in items])
    outcomes: dict[int, tuple[str, str | None]] = {
        item.id: ("failed" if reason else "stored", reason)
        for item, reason in zip(items, reasons, strict=True)
    }
    with run.write() as connection:
        if run.job.kind == "ingest":
            read = [item for item in items if outcomes[item.id][0] == "stored"]
            admitted = admit_files(connection, ingestion_of(run), list(map(listed_file, read)))
            for item, outcome in zip(read, admitted, strict=True):
                outcomes[item.id] = outcome or ("failed", "it was removed while it was read")
        groups = defaultdict(list)
        for item_id, (state, reason) in outcomes.items():
            groups[state, reason].append(item_id)
        changes = Counter(pending=-len(items))
        for (state, reason), ids in groups.items():
            settled = update(job_items).where(_items.id.in_(ids))
            connection.execute(settled.values(state=state, reason=reason))
            changes[state] += len(ids)
        add_to_counts(connection, run.job_id, changes)
        run.complete(connection)


def ingestion_of(run: Run) -> Ingestion:
    """Describe the job to the ingestion workflow."""
    return Ingestion(
        run.job.corpus, run.job.asked_at, run.request["instrumentation"], run.scheduled
    )


def listed_file(item: Row) -> ListedFile:
    """Describe a row of ``job_items`` to the ingestion workflow."""
    return ListedFile(*(getattr(item, field.name) for field in fields(ListedFile)))


def _add_batch(connection: Connection, job_id: int, ids: Sequence[int], priority: int) -> None:
    task_id = add_task(connection, job_id, READ_BATCH, priority)
    connection.execute(update(job_items).where(_items.id.in_(ids)).values(task_id=task_id))


def _batched(items: Sequence[Row], files_before: int) -> list[list[int]]:
    """Divide the items, in order, into batches of about equal work."""
    files = min(max(files_before // 4, _FIRST_BATCH_FILES), _LATER_BATCH_FILES)
    works = [max(item.size / _BATCH_BYTES, 1 / files) for item in items]
    per_batch = sum(works) / max(round(sum(works)), 1)
    batches = defaultdict(list)
    for item, work, done in zip(items, works, accumulate(works), strict=True):
        batches[(done - work / 2) // per_batch].append(item.id)
    return list(batches.values())

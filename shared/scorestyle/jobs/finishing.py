"""The last task of a job that reads files."""

from collections import defaultdict

from sqlalchemy import Connection, delete, select

from scorestyle.jobs.batches import ingestion_of, listed_file
from scorestyle.jobs.runs import Run
from scorestyle.store.jobs import end_job, has_unfetched_files, list_omissions
from scorestyle.store.linking import link_duplicates
from scorestyle.store.schema.jobs import job_files, job_items
from scorestyle.workflows.ingest import conclude_ingestion

_REASONS_NOTED, _PATHS_NOTED = 10, 5


def finish_job(run: Run) -> None:
    """Do what needs all of a job's files, and end the job."""
    job, notices = run.job, []
    if job.kind == "refresh":
        link_duplicates(run.database)
    else:
        kept = select(job_items).filter_by(job_id=job.id).order_by(job_items.c.id)
        with run.database.read() as connection:
            rows = connection.execute(kept.where(job_items.c.state.in_(["stored", "duplicates"])))
            files = list(map(listed_file, rows))
        notices = conclude_ingestion(run.database, ingestion_of(run), files)
    with run.write() as connection:
        error = job.error
        if job.failed and not (error or job.stored or job.duplicates):
            (first,) = list_omissions(connection, job.id, "failed", limit=1)
            error = f"no score could be stored; {first.path}: {first.reason}"
        notices = list(dict.fromkeys(job.notices + notices + _skip_notices(connection, job.id)))
        _drop_what_no_retry_needs(connection, run)
        end_job(connection, job.id, "failed" if error else "done", error=error, notices=notices)


def _skip_notices(connection: Connection, job_id: int) -> list[str]:
    """Say why files were skipped: a line for each of the commonest reasons."""
    by_reason = defaultdict(list)
    for file in list_omissions(connection, job_id, "skipped"):
        by_reason[file.reason].append(file.path)
    notices = []
    for reason, paths in sorted(by_reason.items(), key=lambda pair: -len(pair[1]))[:_REASONS_NOTED]:
        more = f" and {len(paths) - _PATHS_NOTED:,} more" * (len(paths) > _PATHS_NOTED)
        notices.append(f"skipped {', '.join(paths[:_PATHS_NOTED])}{more}: {reason}")
    return notices


def _drop_what_no_retry_needs(connection: Connection, run: Run) -> None:
    """Delete the records of files that went well, or a daily crawl would fill the database."""
    if has_unfetched_files(connection, run.job_id):
        return  # a retry walks the sources again, and must know what it has had
    shown = ["failed"] if run.scheduled else ["failed", "skipped"]
    items = delete(job_items).filter_by(job_id=run.job_id)
    connection.execute(items.where(job_items.c.state.not_in(shown)))
    files = delete(job_files).filter_by(job_id=run.job_id)
    connection.execute(files.filter_by(role="upload") if run.job.failed else files)

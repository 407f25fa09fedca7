"""Starting, watching, cancelling and retrying jobs."""

import io
import tarfile
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Literal

from flask import url_for
from pydantic import Field
from sqlalchemy import Connection
from werkzeug.datastructures import FileStorage

from scorestyle.jobs import records, submitting
from scorestyle.jobs.broker import send_tasks
from scorestyle.jobs.records import Attachment
from scorestyle.labels.tables import read_label_table
from scorestyle.sources import check_source
from scorestyle.sources.catalogue import CATALOGUE, Collection
from scorestyle.store.jobs import Omission, count_jobs, count_omissions, list_omissions
from scorestyle.workflows.crawl import source_access
from scorestyle_api.answers import Answer, Page, page_of
from scorestyle_api.inputs import Input, Paging, Upload, takes_body, takes_query
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint

_NAMES_SHOWN = 3

blueprint = Blueprint("jobs", __name__, tag="Jobs")


class Destination(Input):
    corpus: str | None = None
    """The corpus that the scores join. By default it is named after the source or the file."""
    instrumentation: str | None = None
    """Store only scores for these forces, such as `solo-keyboard`."""


class SourceRequest(Destination):
    source: str = Field(min_length=1, max_length=4096)
    """A name from the catalogue, or a folder or a URL that the operator allowed."""


class UploadForm(Destination):
    file: list[Upload] = Field(min_length=1)
    """Scores and zip or tar archives. Repeat the field for each."""
    labels: Upload | None = None
    """A CSV table: `path`, then any columns."""


class Job(Answer, records.Job, frozen=True):
    """A job: queued, running, done, failed or cancelled. The counts after `found` add up to it."""

    id: int
    """The same as `job`."""


class JobsQuery(Paging):
    kind: Literal["ingest", "refresh", "train", "evaluate"] | None = None
    """Only jobs of this kind."""


class JobPage(Page[Job], frozen=True):
    pass


class OmissionPage(Page[Omission], frozen=True):
    pass


class Catalogue(Answer, frozen=True):
    items: list[Collection]
    """The public corpora."""


def start(submit: Callable[[Connection], int]) -> tuple[Job, dict[str, str]]:
    """Submit a job, and return the answer: the job, and the address at which to watch it."""
    with resources.database.write() as connection:
        job = records.get_job(connection, submit(connection))
    send_tasks(resources.database)
    return _shown(job), {"Location": url_for("jobs.job_by_id", job_id=job.job)}


@blueprint.post("/jobs")
@takes_body(blueprint, form=UploadForm, json=SourceRequest)
@blueprint.output(Job, status_code=202)
def start_job(body: UploadForm | SourceRequest) -> tuple[Job, dict[str, str]]:
    """Start storing the scores of an upload or of a source.

    The `Location` header gives the address at which to watch the job.
    """
    what: dict[str, Any]
    if isinstance(body, SourceRequest):
        check_source(body.source, source_access(resources.database, restricted=True))
        what = {"sources": [body.source]}
    else:
        what = {"upload": _bundle(body.file), "labels": _label_file(body.labels)}
        what["description"] = _names(body.file)
    what |= {"corpus": body.corpus, "instrumentation": body.instrumentation, "restricted": True}
    return start(lambda connection: submitting.submit_ingest(connection, **what))


@blueprint.get("/jobs")
@takes_query(blueprint, JobsQuery)
@blueprint.output(JobPage)
def page_of_jobs(query: JobsQuery) -> dict[str, Any]:
    """List the jobs, newest first."""
    with resources.database.read() as connection:
        jobs = records.list_jobs(connection, **query.model_dump())
        total = sum(count_jobs(connection, query.kind).values())
    jobs = [replace(job, result=job.result and _without_tables(job.result)) for job in jobs]
    return page_of([_shown(job) for job in jobs], total, query)


@blueprint.get("/jobs/<int:job_id>")
@blueprint.output(Job)
def job_by_id(job_id: int) -> Job:
    """Give a job's state and counts."""
    with resources.database.read() as connection:
        return _shown(records.get_job(connection, job_id))


@blueprint.get("/jobs/<int:job_id>/failures")
@takes_query(blueprint, Paging)
@blueprint.output(OmissionPage)
def list_failures(job_id: int, query: Paging) -> dict[str, Any]:
    """List the files that a job could not fetch or read, each with the reason."""
    return _omissions(job_id, "failed", query)


@blueprint.get("/jobs/<int:job_id>/skipped")
@takes_query(blueprint, Paging)
@blueprint.output(OmissionPage)
def list_skipped(job_id: int, query: Paging) -> dict[str, Any]:
    """List the files that a job left out on purpose, each with the reason."""
    return _omissions(job_id, "skipped", query)


@blueprint.post("/jobs/<int:job_id>/cancel")
@blueprint.output(Job)
def stop_job(job_id: int) -> Job:
    """Stop a job. What it has stored stays."""
    with resources.database.write() as connection:
        return _shown(records.cancel_job(connection, job_id))


@blueprint.post("/jobs/<int:job_id>/retry")
@blueprint.output(Job, status_code=202)
def restart_job(job_id: int) -> tuple[Job, dict[str, str]]:
    """Queue again what failed or was not reached. A folder's failed files are read afresh."""
    return start(lambda connection: submitting.retry_job(connection, job_id))


@blueprint.get("/catalogue")
@blueprint.output(Catalogue)
def catalogue() -> Catalogue:
    """List the public corpora that a job can name, with their terms."""
    return Catalogue(items=list(CATALOGUE.values()))


def _shown(job: records.Job) -> Job:
    return Job(id=job.job, **vars(job))


def _without_tables(result: Mapping[str, Any]) -> dict[str, Any]:
    """Drop what can take megabytes, since the page asks for the list every second."""

    def is_table(value: Any) -> bool:
        cells = value.values() if isinstance(value, dict) else value
        is_container = isinstance(value, dict | list)
        return is_container and (len(value) > 20 or any(isinstance(c, dict) for c in cells))

    return {name: value for name, value in result.items() if not is_table(value)}


def _omissions(job_id: int, state: str, paging: Paging) -> dict[str, Any]:
    with resources.database.snapshot() as connection:
        records.get_job(connection, job_id)
        items = list_omissions(connection, job_id, state, **paging.model_dump())
        return page_of(items, count_omissions(connection, job_id, state), paging)


def _attachment(upload: FileStorage) -> Attachment:
    return Attachment(upload.filename or "", upload.read())


def _names(uploads: Sequence[FileStorage]) -> str:
    more = f" and {len(uploads) - _NAMES_SHOWN:,} more" * (len(uploads) > _NAMES_SHOWN)
    return ", ".join(upload.filename or "" for upload in uploads[:_NAMES_SHOWN]) + more


def _bundle(uploads: Sequence[FileStorage]) -> Attachment:
    """Return the one upload, or several as one archive."""
    if len(uploads) == 1:
        return _attachment(uploads[0])
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:  # a tar may hold a name twice
        for name, data in map(_attachment, uploads):
            member = tarfile.TarInfo(name)
            member.size = len(data)
            archive.addfile(member, io.BytesIO(data))
    return Attachment("uploads.tar", packed.getvalue())


def _label_file(upload: FileStorage | None) -> Attachment | None:
    """Refuse a bad table now, while the sender is there to mend it."""
    if upload is None:
        return None
    labels = _attachment(upload)
    read_label_table(labels.data, labels.name)
    return labels

"""The ``jobs`` commands."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from scorestyle_cli.options import detach_option, jobs_option, json_option, limit_option
from scorestyle_cli.output import show, show_fields, show_json, show_records

if TYPE_CHECKING:
    from sqlalchemy import Connection

_COLUMNS = "job kind state corpus found stored duplicates skipped failed pending created_at"


@click.group(invoke_without_command=True)
@limit_option
@json_option
@click.pass_context
def jobs(context: click.Context, limit: int, as_json: bool) -> None:
    """List, inspect, cancel and retry jobs."""
    if context.invoked_subcommand is None:
        context.forward(list_)


@jobs.command("list")
@limit_option
@json_option
def list_(limit: int, as_json: bool) -> None:
    """List jobs, newest first."""
    from scorestyle.jobs.records import list_jobs
    from scorestyle.store.database import open_database

    with open_database().read() as connection:
        found = list_jobs(connection, limit=limit)
    empty = "No jobs yet; `scorestyle ingest` starts one."
    show_records(found, _COLUMNS.split(), as_json=as_json, empty=empty)


@jobs.command("show")
@click.argument("job_id", metavar="ID", type=int)
@json_option
def show_(job_id: int, as_json: bool) -> None:
    """Show a job with every file that failed or was skipped."""
    from scorestyle.jobs.records import get_job
    from scorestyle.store.database import open_database
    from scorestyle.store.jobs import list_omissions

    with open_database().read() as connection:
        job = asdict(get_job(connection, job_id))
        files = {
            "failures": list_omissions(connection, job_id, "failed"),
            "skipped_files": list_omissions(connection, job_id, "skipped"),
        }
    if as_json:
        show_json(job | files)
    else:
        show_fields(job | {key: [f"{f.path}: {f.reason}" for f in files[key]] for key in files})


@jobs.command()
@click.argument("job_id", metavar="ID", type=int)
@json_option
def cancel(job_id: int, as_json: bool) -> None:
    """Stop a job; what it has stored stays."""
    from scorestyle.jobs.records import cancel_job
    from scorestyle.store.database import open_database

    with open_database().write() as connection:
        job = cancel_job(connection, job_id)
    if as_json:
        show_json(job)
    else:
        show(f"Job {job_id} cancelled.")


@jobs.command()
@click.argument("job_id", metavar="ID", type=int)
@jobs_option
@detach_option
@json_option
def retry(job_id: int, jobs: int, detach: bool, as_json: bool) -> None:
    """Do what was not reached, and read again the files that failed."""
    from scorestyle.jobs.records import get_job
    from scorestyle.jobs.submitting import retry_job
    from scorestyle.store.database import open_database
    from scorestyle_cli.following import report_job, run_job

    def submit(connection: "Connection") -> int:
        # A job whose command was killed is still running, and is taken up as it stands.
        return job_id if get_job(connection, job_id).is_active else retry_job(connection, job_id)

    database = open_database()
    job = run_job(database, submit, readers=jobs, detach=detach)
    report_job(database, job, as_json=as_json)


COMMANDS = [jobs]

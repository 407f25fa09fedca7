"""The ``ingest`` command."""

from functools import partial
from pathlib import Path

import click

from scorestyle_cli.options import (
    FILE,
    detach_option,
    instrumentation_option,
    into_corpus_option,
    jobs_option,
    json_option,
)


@click.command()
@click.argument("sources", metavar="SOURCE...", nargs=-1, required=True)
@into_corpus_option
@click.option("--labels", type=FILE, metavar="CSV", help="A table of path, then any labels.")
@instrumentation_option
@jobs_option
@detach_option
@json_option
def ingest(
    sources: list[str],
    corpus: str | None,
    labels: Path | None,
    instrumentation: str | None,
    jobs: int,
    detach: bool,
    as_json: bool,
) -> None:
    """Store scores with their features and labels.

    A SOURCE is a file, folder, archive or URL, starts with music21:, kernscores:, github: or
    musescore:, or is a name from `scorestyle sources catalogue`.

    Example: scorestyle ingest scores/ --corpus quartets --labels labels.csv
    """
    from scorestyle.jobs.records import Attachment
    from scorestyle.jobs.submitting import submit_ingest
    from scorestyle.labels.tables import read_label_table
    from scorestyle.store.database import open_database
    from scorestyle_cli.following import report_job, run_job

    table = Attachment(labels.name, labels.read_bytes()) if labels else None
    if table:
        read_label_table(table.data, table.name)  # refuse a bad table before there is a job
    submit = partial(
        submit_ingest, sources=sources, corpus=corpus, labels=table, instrumentation=instrumentation
    )
    database = open_database()
    report_job(database, run_job(database, submit, readers=jobs, detach=detach), as_json=as_json)


COMMANDS = [ingest]

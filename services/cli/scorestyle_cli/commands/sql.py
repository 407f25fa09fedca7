"""The command that queries the library."""

import sys

import click

from scorestyle.report.spreadsheets import write_csv
from scorestyle_cli.options import json_option
from scorestyle_cli.output import show_json, show_table


@click.command()
@click.argument("query")
@json_option
def sql(query: str, as_json: bool) -> None:
    """Run a read-only query; the result is CSV when piped.

    Views: scores, features, labels, duplicates, failures, jobs, models.

    Example: scorestyle sql "SELECT period, count(*) FROM scores GROUP BY period"
    """
    from scorestyle.store.database import open_database
    from scorestyle.store.query import run_query

    with run_query(open_database(), query) as (header, rows):
        if as_json:
            show_json([dict(zip(header, row, strict=True)) for row in rows])
        elif sys.stdout.isatty():
            show_table(header, rows)
        else:
            write_csv(sys.stdout, header, rows)


COMMANDS = [sql]

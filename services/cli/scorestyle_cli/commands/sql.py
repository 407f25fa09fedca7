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

    Views: scores, features, features_FAMILY, labels, duplicates, failures, jobs, models.

    Example: scorestyle sql "SELECT period, count(*) FROM scores GROUP BY period"
    """
    from scorestyle.store.database import open_database
    from scorestyle.store.query import run_query

    database = open_database()
    if "features_" in query.lower():  # a new or changed family may lack its view or its values
        from scorestyle.workflows.extract import create_views
        from scorestyle_cli.following import current_database

        create_views(database)
        database = current_database()
    with run_query(database, query) as (header, rows):
        if as_json:
            show_json([dict(zip(header, row, strict=True)) for row in rows])
        elif sys.stdout.isatty():
            show_table(header, rows)
        else:
            write_csv(sys.stdout, header, rows)


COMMANDS = [sql]

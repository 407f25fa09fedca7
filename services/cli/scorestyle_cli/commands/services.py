"""Commands that run one of the services."""

import runpy
import sys

import click

from scorestyle_cli.options import CORES, PROCESSES
from scorestyle_cli.output import say


@click.command()
@click.option("--host", default="127.0.0.1", help="Any but loopback takes a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000)
def serve(host: str, port: int) -> None:
    """Run the API and the web page."""
    _run_service("scorestyle_api", f"--host={host}", f"--port={port}")


@click.command()
@click.option("--concurrency", type=PROCESSES, default=CORES, help="Processes that read.")
def worker(concurrency: int) -> None:
    """Work off jobs, through Celery if a broker is set."""
    _run_service("scorestyle_worker", f"--concurrency={concurrency}")


@click.command()
def scheduler() -> None:
    """Crawl due sources, extract outdated features, and retrain."""
    _run_service("scorestyle_scheduler")


@click.command()
def migrate() -> None:
    """Upgrade the schema, and set up the analysts' role."""
    from scorestyle.store.analyst import grant_analyst
    from scorestyle.store.database import open_database
    from scorestyle.workflows.extract import create_views

    database = open_database()
    create_views(database)
    with database.write() as connection:
        if password := database.settings.analyst_password:
            grant_analyst(connection, password)
    say("The database is up to date.")


def _run_service(module: str, *arguments: str) -> None:
    """Run a service as ``python -m`` would, since services do not import each other."""
    sys.argv[1:] = arguments
    runpy.run_module(module, run_name="__main__")


COMMANDS = [serve, worker, scheduler, migrate]

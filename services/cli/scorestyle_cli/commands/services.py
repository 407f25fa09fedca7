"""Commands that become one of the services."""

import os
import sys
from typing import NoReturn

import click

from scorestyle.settings import load_settings
from scorestyle_cli.options import CORES, PROCESSES
from scorestyle_cli.output import say


@click.command()
@click.option("--host", default="127.0.0.1", help="Any but loopback takes a token.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000)
def serve(host: str, port: int) -> None:
    """Run the API and the web page."""
    _become("scorestyle_api", f"--host={host}", f"--port={port}")


@click.command()
@click.option("--concurrency", type=PROCESSES, default=CORES, help="Processes that read.")
def worker(concurrency: int) -> None:
    """Work off jobs, through Celery if a broker is set."""
    _become("scorestyle_worker", f"--concurrency={concurrency}")


@click.command()
def scheduler() -> None:
    """Crawl due sources, retrain, and recover lost work."""
    _become("scorestyle_scheduler")


@click.command()
def migrate() -> None:
    """Upgrade the schema, and set up the analysts' role."""
    from scorestyle.store.analyst import grant_analyst
    from scorestyle.store.database import open_database

    database = open_database()
    with database.write() as connection:
        if password := database.settings.analyst_password:
            grant_analyst(connection, password)
    say("The database is up to date.")


def _become(module: str, *arguments: str) -> NoReturn:
    """Replace this process, since services do not import each other."""
    load_settings()  # a wrong setting is reported here, plainly
    os.execv(sys.executable, [sys.executable, "-P", "-m", module, *arguments])


COMMANDS = [serve, worker, scheduler, migrate]

"""Commands that save and restore the whole library."""

from pathlib import Path

import click

from scorestyle_cli.options import FILE, json_option
from scorestyle_cli.output import say, show_json


@click.command()
@click.argument("file", type=FILE)
@json_option
def backup(file: Path, as_json: bool) -> None:
    """Save scores, labels, features, jobs and models in one file.

    Example: scorestyle backup library.backup
    """
    from scorestyle.store.database import open_database
    from scorestyle.workflows.backup import back_up

    holdings = back_up(open_database(), file)
    if as_json:
        show_json({"file": str(file), **vars(holdings)})
    else:
        say(f"Saved {holdings} to {file}")


@click.command()
@click.argument("file", type=FILE)
@click.option("--replace", is_flag=True, help="Discard what the library holds now.")
@json_option
def restore(file: Path, replace: bool, as_json: bool) -> None:
    """Load a backup into an empty library, on SQLite or Postgres.

    Example: scorestyle restore library.backup
    """
    from scorestyle.store.database import open_database
    from scorestyle.workflows.backup import restore_backup

    holdings = restore_backup(open_database(), file, replace=replace)
    if as_json:
        show_json({"file": str(file), **vars(holdings)})
    else:
        say(f"Restored {holdings} from {file}")


COMMANDS = [backup, restore]

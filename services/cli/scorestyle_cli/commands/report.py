"""The command that writes the report."""

from pathlib import Path
from typing import Any

import click

from scorestyle_cli.options import (
    FILE,
    json_option,
    lower_case,
    numeric_option,
    recipe_option,
    seed_option,
    selection_options,
)
from scorestyle_cli.output import progress_bar, say, show_json

_FOLDER = click.Path(file_okay=False, path_type=Path)


@click.command()
@click.argument("file", metavar="FILE.html", type=FILE)
@click.option("--target", callback=lower_case, help="Else period if it varies, or composer.")
@selection_options
@recipe_option
@click.option(
    "--family",
    "families",
    multiple=True,
    metavar="NAME",
    help="Describe this family of features, and learn from it alone; repeatable, or `all`.",
)
@numeric_option
@seed_option
@click.option("--figures", type=_FOLDER, metavar="FOLDER", help="Save the figures here as SVG.")
@click.option("--tables", type=_FOLDER, metavar="FOLDER", help="Save the tables here as CSV.")
@json_option
def report(file: Path, as_json: bool, **options: Any) -> None:
    """Write a corpus and model report as one HTML file.

    Example: scorestyle report report.html --target composer --figures paper --tables paper
    """
    from scorestyle.report.wording import counted
    from scorestyle.report.writing import write_report
    from scorestyle_cli.following import current_database

    database = current_database()
    with progress_bar("Report") as move:
        _, *saved = write_report(database, file, on_progress=move, **options)
    if as_json:
        show_json({"file": str(file), "saved": list(map(str, saved))})
    else:
        say(f"Wrote {file}" + (f" and {counted(len(saved), 'other file')}" if saved else ""))


COMMANDS = [report]

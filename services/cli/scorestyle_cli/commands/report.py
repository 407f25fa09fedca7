"""The command that writes the report."""

from pathlib import Path
from typing import TYPE_CHECKING

import click

from scorestyle_cli.options import (
    FILE,
    from_corpus_option,
    json_option,
    lower_case,
    recipe_option,
)
from scorestyle_cli.output import progress_bar, say, show_json

if TYPE_CHECKING:
    pass


@click.command()
@click.argument("file", metavar="FILE.html", type=FILE)
@click.option("--target", callback=lower_case, help="Else period if it varies, or composer.")
@from_corpus_option
@recipe_option
@json_option
def report(file: Path, target: str | None, corpus: str | None, recipe: str, as_json: bool) -> None:
    """Write a corpus and model report as one HTML file.

    Example: scorestyle report report.html --target composer
    """
    from scorestyle.report.writing import write_report
    from scorestyle_cli.following import current_database

    database = current_database()
    with progress_bar("Report") as move:
        write_report(database, file, target=target, corpus=corpus, recipe=recipe, on_progress=move)
    if as_json:
        show_json({"file": str(file)})
    else:
        say(f"Wrote {file}")


COMMANDS = [report]

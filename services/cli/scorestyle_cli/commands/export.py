"""The command that writes the library to files."""

from pathlib import Path

import click

from scorestyle.errors import UsageError
from scorestyle.report.wording import counted
from scorestyle.store.selection import Selection
from scorestyle_cli.options import json_option, selection_options
from scorestyle_cli.output import say, show_json


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@selection_options
@click.option("--family", multiple=True, help="A family of features, or all; repeatable.")
@click.option("--notes", is_flag=True, help="Write all notes in place of features.")
@click.option("--scores", is_flag=True, help="Write the stored files into the folder FILE.")
@json_option
def export(
    file: Path, selection: Selection, family: list[str], notes: bool, scores: bool, as_json: bool
) -> None:
    """Write the stored labels and features as .csv or .parquet; or the notes, or the files.

    Example: scorestyle export features.parquet --family all
    """
    if notes + scores + bool(family) > 1:
        raise UsageError("give only one of --family, --notes and --scores")
    from scorestyle.report.export import export_features, export_notes, export_scores
    from scorestyle.store.database import open_database
    from scorestyle_cli.following import current_database

    failures: list[str] = []
    if scores:
        count = export_scores(open_database(), file, selection)
    elif notes:
        count = export_notes(open_database(), file, selection, failures.append)
    else:
        count = export_features(current_database(), file, selection, family, say)
    for failure in failures:
        say(f"error: {failure}")
    if as_json:
        show_json({"file": str(file), "scores": count})
    else:
        say(f"Wrote {'the notes of ' * notes}{counted(count, 'score')} to {file}")
    if failures:
        raise SystemExit(1)


COMMANDS = [export]

"""The command that writes the library to files."""

from pathlib import Path

import click

from scorestyle_cli.options import FILE, from_corpus_option, json_option
from scorestyle_cli.output import say, show_json


@click.command()
@click.argument("file", type=FILE)
@from_corpus_option
@json_option
def export(file: Path, corpus: str | None, as_json: bool) -> None:
    """Write the stored labels and features as .csv or .parquet.

    Example: scorestyle export features.parquet
    """
    from scorestyle.report.export import export_scores
    from scorestyle_cli.following import current_database

    with current_database().read() as connection:
        count = export_scores(connection, file, corpus)
    if as_json:
        show_json({"file": str(file), "scores": count})
    else:
        say(f"Wrote {count:,} scores to {file}")


COMMANDS = [export]

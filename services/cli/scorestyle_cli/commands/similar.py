"""The command that lists a score's neighbours."""

from dataclasses import asdict

import click

from scorestyle.errors import ScoreError
from scorestyle.store.selection import Selection
from scorestyle_cli.options import json_option, selection_options
from scorestyle_cli.output import say, show_json, show_table


@click.command()
@click.argument("file")
@click.option("--limit", type=click.IntRange(1), default=10, help="How many to show.")
@selection_options
@json_option
def similar(file: str, limit: int, selection: Selection, as_json: bool) -> None:
    """List the stored scores nearest in style; mark duplicates.

    Example: scorestyle similar sonata.mxl
    """
    from scorestyle.workflows.files import read_one
    from scorestyle.workflows.similar import StyleIndex
    from scorestyle_cli.following import current_database

    score = read_one(file)
    try:
        nearest = StyleIndex(current_database()).similar(score, selection, count=limit)
    except ScoreError as error:
        raise ScoreError(f"{file}: {error}") from None
    neighbours = [
        {**asdict(near.score), "distance": near.distance, "duplicate": near.duplicate}
        for near in nearest
    ]
    if not neighbours:
        say("No scores are stored yet; add some with `scorestyle ingest`.")
    if as_json:
        show_json({"file": file, "neighbours": neighbours})
    elif neighbours:
        columns = ["id", "composer", "period", "corpus", "path"]
        rows = (
            [round(near["distance"], 2), *map(near.get, columns), "duplicate" * near["duplicate"]]
            for near in neighbours
        )
        show_table(["distance", *columns, ""], rows)


COMMANDS = [similar]

"""The command that lists a score's neighbours."""

from dataclasses import asdict

import click

from scorestyle.errors import ScoreError
from scorestyle_cli.options import from_corpus_option, json_option
from scorestyle_cli.output import say, show_json, show_table


@click.command()
@click.argument("file")
@click.option("--limit", type=click.IntRange(1), default=10, help="How many to show.")
@from_corpus_option
@json_option
def similar(file: str, limit: int, corpus: str | None, as_json: bool) -> None:
    """List the stored scores nearest in style; mark duplicates.

    Example: scorestyle similar sonata.mxl
    """
    from scorestyle.extraction import extract_profile
    from scorestyle.store.scores import require_corpus
    from scorestyle.workflows.files import read_one
    from scorestyle.workflows.similar import StyleIndex
    from scorestyle_cli.following import current_database

    profile = extract_profile(read_one(file))
    database = current_database()
    with database.read() as connection:
        require_corpus(connection, corpus)
    try:
        nearest = StyleIndex(database).similar(profile, count=limit, corpus=corpus)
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

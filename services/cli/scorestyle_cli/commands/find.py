"""The command that seeks a melody."""

import sys
from itertools import islice

import click

from scorestyle.store.selection import Selection
from scorestyle_cli.options import json_option, selection_options
from scorestyle_cli.output import say, show, show_json


@click.command()
@click.argument("melody", nargs=-1, required=True)
@click.option("--rhythm", help='A value for each note, as in "8. 16 4".')
@click.option("--scaled", is_flag=True, help="Also find the rhythm halved or doubled.")
@click.option("--limit", type=click.IntRange(1, 10**9), help="Stop after so many matches.")
@selection_options
@json_option
def find(
    melody: tuple[str, ...],
    rhythm: str | None,
    scaled: bool,
    limit: int | None,
    selection: Selection,
    as_json: bool,
) -> None:
    """Find a melody in the library, in any key; JSON when piped.

    Example: scorestyle find "G4 G4 G4 Eb4" --rhythm "8 8 8 2"
    """
    from scorestyle.extraction.motifs import parse_motif
    from scorestyle.workflows.find import find_motif
    from scorestyle_cli.following import current_database

    motif = parse_motif(" ".join(melody), rhythm, scaled=scaled)
    as_json = as_json or not sys.stdout.isatty()
    match = None
    for match in islice(find_motif(current_database(), motif, selection), limit):
        if as_json:
            show_json(vars(match))
        else:
            show(f"{match.score_id:>6}  {match.path}, bar {match.bar}, staff {match.staff}")
    if match is None:
        say("No stored score has this melody.")


COMMANDS = [find]

"""The command that seeks a melody."""

import json
import sys
from typing import TYPE_CHECKING

import click

from scorestyle.store.selection import Selection
from scorestyle_cli.options import json_option, selection_options
from scorestyle_cli.output import say, show

if TYPE_CHECKING:
    from scorestyle.workflows.find import MatchedScore, Place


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
    from scorestyle.workflows.find import find_by_score
    from scorestyle_cli.following import current_database

    motif = parse_motif(" ".join(melody), rhythm, scaled=scaled)
    as_json = as_json or not sys.stdout.isatty()
    shown = 0
    for score, places in find_by_score(current_database(), motif, selection):
        places = places[: limit and limit - shown]
        if as_json:
            print(_json_lines(score, places))
        else:
            for bar, staff, _ in places:
                show(f"{score.score_id:>6}  {score.path}, bar {bar}, staff {staff}")
        if (shown := shown + len(places)) == limit:
            break
    if not shown:
        say("No stored score has this melody.")


def _json_lines(score: "MatchedScore", places: list["Place"]) -> str:
    """Encode the score's fields once, since a common motif has hundreds of thousands of matches."""
    opening = json.dumps(score._asdict()).removesuffix("}")
    return "\n".join(
        f'{opening}, "bar": {bar}, "staff": {staff}, "notes": {notes}}}'
        for bar, staff, notes in places
    )


COMMANDS = [find]

"""Commands that print the notes and features of files."""

import math
import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

import click

from scorestyle.errors import UsageError
from scorestyle.report.spreadsheets import write_csv
from scorestyle_cli.options import jobs_option, json_option
from scorestyle_cli.output import say, show_json, show_table

if TYPE_CHECKING:
    from scorestyle.sources.found import Unreadable
    from scorestyle.workflows.files import Result

T = TypeVar("T")


@click.command()
@click.argument("file")
@json_option
def notes(file: str, as_json: bool) -> None:
    """Print a score's sounding notes as CSV.

    Times are in quarter notes. A file of several scores gets a last column that names each.

    Example: scorestyle notes sonata.krn
    """
    from scorestyle.score.note_list import NOTE_COLUMNS, note_rows
    from scorestyle.workflows.files import map_scores

    outcomes = list(map_scores(note_rows, [file]))
    several = len(outcomes) > 1
    header = [*NOTE_COLUMNS, *["file"] * several]
    results = _successes(outcomes)
    rows = ((*row, *[result.path] * several) for result in results for row in result.value)
    _show_rows(header, rows if several else list(rows), as_json=as_json)  # fails before the header


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1)
@jobs_option
@click.option("--list", "describe", is_flag=True, help="Describe the features.")
@json_option
def features(paths: list[str], jobs: int, describe: bool, as_json: bool) -> None:
    """Print the named features of scores as CSV.

    Example: scorestyle features scores/ > features.csv
    """
    from scorestyle.extraction import FEATURE_NAMES, FEATURES, named_features
    from scorestyle.workflows.files import map_scores

    if describe:
        header = ["name", "family", "description"]
        described = [(feature.name, feature.family, feature.description) for feature in FEATURES]
        if sys.stdout.isatty() and not as_json:
            show_table(header, described)
        else:
            _show_rows(header, described, as_json=as_json)
        return
    if not paths:
        raise UsageError("give at least one PATH, or --list")
    rows = (
        [result.path, *(None if math.isnan(value) else value for value in result.value.tolist())]
        for result in _successes(map_scores(named_features, paths, jobs=jobs))
    )
    _show_rows(["file", *FEATURE_NAMES], rows, as_json=as_json)


def _successes(outcomes: "Iterable[Result[T] | Unreadable]") -> "Iterator[Result[T]]":
    """Yield the results, name the failures, and end with status 1 if there were any."""
    from scorestyle.workflows.files import Result

    failed = False
    for outcome in outcomes:
        if isinstance(outcome, Result):
            yield outcome
        else:
            failed = True
            say(f"error: {outcome.path}: {outcome.reason}")
    if failed:
        raise SystemExit(1)


def _show_rows(header: list[str], rows: Iterable[Iterable[object]], *, as_json: bool) -> None:
    if as_json:
        for row in rows:
            show_json(dict(zip(header, row, strict=True)))
    else:
        write_csv(sys.stdout, header, rows)


COMMANDS = [notes, features]

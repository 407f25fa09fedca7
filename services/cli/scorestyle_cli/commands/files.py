"""Commands that print the notes and features of files."""

import sys
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, TypeVar

import click

from scorestyle.errors import UsageError
from scorestyle.report.spreadsheets import write_csv
from scorestyle_cli.batch import Failures, say_skipped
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

    outcomes = list(map_scores(note_rows, [file], on_skip=say_skipped))
    several = len(outcomes) > 1
    header = [*NOTE_COLUMNS, *["file"] * several]
    results = _successes(outcomes)
    rows = ((*row, *[result.path] * several) for result in results for row in result.value)
    _show_rows(header, rows if several else list(rows), as_json=as_json)  # fails before the header


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1)
@click.option(
    "--family",
    multiple=True,
    metavar="NAME",
    help="A family of features, or `all`; repeatable. By default the 117 of the thesis.",
)
@click.option(
    "--window", type=click.IntRange(1), metavar="BARS", help="A row for every run of bars."
)
@click.option("--by", type=click.Choice(["part"], case_sensitive=False), help="A row per part.")
@click.option("--patterns", is_flag=True, help="Count the default model's patterns instead.")
@jobs_option
@click.option("--list", "describe", is_flag=True, help="Describe the features.")
@json_option
def features(
    paths: list[str],
    family: list[str],
    window: int | None,
    by: str | None,
    patterns: bool,
    jobs: int,
    describe: bool,
    as_json: bool,
) -> None:
    """Print the named features of scores as CSV.

    Example: scorestyle features scores/ --family key --window 16 > keys.csv
    """
    from scorestyle.workflows.tabulate import plan_tabulation

    plan = plan_tabulation(family, window, by, patterns=patterns)
    if describe:
        _describe(plan.families, as_json=as_json)
        return
    if not paths:
        raise UsageError("give at least one PATH, or --list")
    results = _successes(plan.run(paths, jobs=jobs, on_skip=say_skipped))
    rows = ((result.path, *row) for result in results for row in result.value)
    _show_rows(["file", *plan.columns], rows, as_json=as_json)


def _describe(families: Iterable[str], *, as_json: bool) -> None:
    from scorestyle.extraction import registry

    header = ["name", "family", "description", "unit"]
    rows = [[getattr(one, field) for field in header] for one in registry.features_of(families)]
    if sys.stdout.isatty() and not as_json:
        show_table(header, rows)
        say(f"The families: {', '.join(registry.family_names())}. Choose with --family.")
    else:
        _show_rows(header, rows, as_json=as_json)


def _successes(outcomes: "Iterable[Result[T] | Unreadable]") -> "Iterator[Result[T]]":
    """Yield the results, name the failures, and end with status 1 if there were any."""
    failures = Failures()
    yield from failures.without(outcomes)
    failures.exit_if_any()


def _show_rows(header: list[str], rows: Iterable[Iterable[object]], *, as_json: bool) -> None:
    if as_json:
        from scorestyle.workflows.tabulate import row_as_json

        for row in rows:
            show_json(row_as_json(header, row))
    else:
        write_csv(sys.stdout, header, rows)


COMMANDS = [notes, features]

"""The command that verifies an attribution."""

import sys
from typing import TYPE_CHECKING

import click

from scorestyle.store.selection import Selection
from scorestyle_cli.batch import Failures, say_skipped
from scorestyle_cli.options import json_option, selection_options
from scorestyle_cli.output import show, show_json

if TYPE_CHECKING:
    from scorestyle.learning.verification.results import Verification


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--composer", required=True, metavar="NAME", help="Whose authorship to test.")
@click.option("--together", is_flag=True, help="One verdict for all, as movements of one work.")
@click.option("--work", help="A stored work to leave out of the evidence.")
@selection_options
@json_option
def verify(
    paths: list[str],
    composer: str,
    together: bool,
    work: str | None,
    selection: Selection,
    as_json: bool,
) -> None:
    """Test whether one composer wrote a piece; JSON when piped.

    It is set against that composer's stored works and against impostors of the same time.

    Example: scorestyle verify motet.krn --composer Josquin
    """
    from scorestyle.workflows.files import map_scores
    from scorestyle.workflows.verify import Attribution
    from scorestyle_cli.following import current_database

    as_json = as_json or not sys.stdout.isatty()
    failures = Failures(as_json=as_json)
    claim = Attribution(current_database(), composer, selection, work)
    pieces = failures.without(map_scores(lambda score: score, paths, on_skip=say_skipped))
    for verification in claim.verify(pieces, together=together):
        (show_json if as_json else _show_verdict)(verification)
    failures.exit_if_any()


def _show_verdict(answer: "Verification") -> None:
    show(f"{answer.file}\n  {answer.composer}: {answer.verdict}")
    if answer.supported_above is not None:
        show(
            f"  score {answer.score:.1f}; supported above {answer.supported_above:.1f}, "
            f"rejected below {answer.rejected_below:.1f}"
        )
    for name, rate, interval in [
        ("false acceptance", answer.false_acceptance, answer.false_acceptance_interval),
        ("false rejection", answer.false_rejection, answer.false_rejection_interval),
    ]:
        if interval:
            show(f"  {name} {rate:.1%} (95% interval {interval[0]:.1%} to {interval[1]:.1%})")
    for reason in answer.reasons:
        show(f"  {reason}")
    if answer.impostors:
        show(f"  impostors: {', '.join(answer.impostors)}")
    for file in dict.fromkeys(passage.file for passage in answer.passages):
        for word, agrees in (("like", True), ("unlike", False)):
            chosen = [p for p in answer.passages if (p.file, p.agrees) == (file, agrees)]
            if bars := ", ".join(f"{p.first_bar}–{p.last_bar}" for p in chosen):
                where = "" if file == answer.file else f" of {file}"
                show(f"  {word} the composer: bars {bars}{where}")


COMMANDS = [verify]

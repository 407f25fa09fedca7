"""Arguments and options that several commands share."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import click

from scorestyle.settings import core_count
from scorestyle.store.selection import Selection

CORES = core_count()
FILE = click.Path(dir_okay=False, path_type=Path)
PROCESSES = click.IntRange(1, 256)


def lower_case(_: click.Context, __: click.Parameter, name: str | None) -> str | None:
    """Spell a target as the store does."""
    return name and name.strip().lower()


def selection_options(command: Callable[..., None]) -> Callable[..., None]:
    """Add ``--corpus`` and ``--where`` to a command, which receives them as ``selection``."""

    @click.option("--corpus", multiple=True, metavar="NAME", help="Only this corpus; repeatable.")
    @click.option(
        "--where",
        multiple=True,
        metavar="NAME=VALUE",
        help="Only scores with this label; repeatable.",
    )
    @wraps(command)
    def with_selection(corpus: tuple[str, ...], where: tuple[str, ...], **others: Any) -> None:
        command(selection=Selection.of(corpus, where), **others)

    return with_selection


def _only_one(_: click.Context, option: click.Parameter, given: tuple[str, ...]) -> str | None:
    if len(set(given)) > 1:
        raise click.BadParameter("scores are added to one corpus at a time", param=option)
    return given[0] if given else None


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
jobs_option = click.option(
    "--jobs", "-j", type=PROCESSES, default=CORES, help="Processes that read."
)
target_option = click.option(
    "--target", required=True, callback=lower_case, help="period, composer, year or any label."
)
into_corpus_option = click.option(
    "--corpus",
    multiple=True,
    callback=_only_one,
    help="The corpus to add to; else the source's name.",
)
recipe_option = click.option(
    "--recipe",
    default="default",
    help="default, thesis, named-svm, token-svm, naive-bayes, lda, qda or bar-knn.",
)
numeric_option = click.option(
    "--numeric/--classes",
    default=None,
    help="Estimate the target as a number, or treat its values as classes.",
)
seed_option = click.option(
    "--seed", type=int, default=0, help="Decides which works are held out together."
)
instrumentation_option = click.option(
    "--instrumentation", help="Keep only such scores, for example solo-keyboard."
)
detach_option = click.option("--detach", is_flag=True, help="Do not wait for the job.")
limit_option = click.option(
    "--limit", type=click.IntRange(1, 10**9), default=50, help="How many to show."
)

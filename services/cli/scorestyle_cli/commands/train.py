"""The command that fits a model."""

from typing import TYPE_CHECKING

import click

from scorestyle_cli.commands.models import show_published
from scorestyle_cli.options import (
    from_corpus_option,
    json_option,
    recipe_option,
    target_option,
)
from scorestyle_cli.output import say

if TYPE_CHECKING:
    pass


@click.command()
@target_option
@from_corpus_option
@recipe_option
@json_option
def train(target: str, corpus: str | None, recipe: str, as_json: bool) -> None:
    """Fit a model on the labelled scores, and publish it.

    Example: scorestyle train --target composer --corpus quartets
    """
    from scorestyle.workflows import train as training
    from scorestyle_cli.following import current_database

    model = training.train(current_database(), training.Plan(target, corpus, recipe))
    if model.note:
        say(f"note: {model.note}")
    show_published(model, as_json=as_json)


COMMANDS = [train]

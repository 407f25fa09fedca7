"""The command that fits a model."""

from typing import TYPE_CHECKING

import click

from scorestyle_cli.commands.models import show_model
from scorestyle_cli.options import json_option
from scorestyle_cli.output import say
from scorestyle_cli.planning import plan_options

if TYPE_CHECKING:
    from scorestyle.workflows.plans import Plan


@click.command()
@plan_options
@click.option("--no-publish", is_flag=True, help="Only store it, for `classify --model ID`.")
@click.option("--pin", is_flag=True, help="Keep the scheduler from refitting it on new scores.")
@json_option
def train(plan: "Plan", no_publish: bool, pin: bool, as_json: bool) -> None:
    """Fit a model on the labelled scores, and publish it.

    Example: scorestyle train --target composer --corpus quartets
    """
    from scorestyle.workflows import train as training
    from scorestyle_cli.following import current_database

    model = training.train(current_database(), plan, publish=not no_publish, pin=pin)
    if model.note:
        say(f"note: {model.note}")
    show_model(model, as_json=as_json)


COMMANDS = [train]

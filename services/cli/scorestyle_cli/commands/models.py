"""The ``models`` commands."""

from dataclasses import asdict
from typing import TYPE_CHECKING

import click

from scorestyle.errors import UsageError
from scorestyle_cli.options import json_option, limit_option, lower_case
from scorestyle_cli.output import show, show_fields, show_json, show_records

if TYPE_CHECKING:
    from scorestyle.store.models import ModelRecord

_COLUMNS = "id target state corpus recipe scores accuracy created_at note"


@click.group(invoke_without_command=True)
@limit_option
@json_option
@click.pass_context
def models(context: click.Context, limit: int, as_json: bool) -> None:
    """List, inspect, publish and roll back models."""
    if context.invoked_subcommand is None:
        context.forward(list_)


@models.command("list")
@limit_option
@json_option
def list_(limit: int, as_json: bool) -> None:
    """List the stored models, newest first."""
    from scorestyle.store.database import open_database
    from scorestyle.store.models import list_models

    with open_database().read() as connection:
        found = list_models(connection, limit=limit)
    empty = "No models of your own yet, so the starter models answer; `scorestyle train` fits one."
    show_records(found, _COLUMNS.split(), as_json=as_json, empty=empty)


@models.command("show")
@click.argument("model", metavar="ID|period|composer")
@json_option
def show_(model: str, as_json: bool) -> None:
    """Show a model's data and metrics, or a starter model's card."""
    from scorestyle.learning.starter import starter_card
    from scorestyle.store.database import open_database
    from scorestyle.store.models import get_model

    if model.isdecimal():
        with open_database().read() as connection:
            fields = asdict(get_model(connection, int(model)))
    else:
        fields = starter_card(model.lower())
    (show_json if as_json else show_fields)(fields)


@models.command()
@click.argument("model_id", metavar="ID", type=int)
@json_option
def publish(model_id: int, as_json: bool) -> None:
    """Make a model the one that answers for its target."""
    from scorestyle.store.database import open_database
    from scorestyle.store.models import publish_model

    with open_database().write() as connection:
        model = publish_model(connection, model_id)
    show_published(model, as_json=as_json)


@models.command()
@click.argument("name", metavar="TARGET", required=False, callback=lower_case)
@click.option("--target", callback=lower_case, help="The same as TARGET.")
@json_option
def rollback(name: str | None, target: str | None, as_json: bool) -> None:
    """Return to the model that the published one replaced."""
    from scorestyle.store.database import open_database
    from scorestyle.store.models import roll_back

    chosen = name or target
    if not chosen:
        raise UsageError("name the target, as in `scorestyle models rollback period`")
    with open_database().write() as connection:
        model = roll_back(connection, chosen)
    if model:
        show_published(model, as_json=as_json)
    elif as_json:
        show_json(None)
    else:
        show(f"No model of your own is published for {chosen} now.")


@models.command()
@click.argument("model_id", metavar="ID", type=int)
def remove(model_id: int) -> None:
    """Delete a model that is not published."""
    from scorestyle.store.database import open_database
    from scorestyle.store.models import remove_model

    with open_database().write() as connection:
        remove_model(connection, model_id)
    show(f"Model {model_id} removed.")


def show_published(model: "ModelRecord", *, as_json: bool) -> None:
    """Print the model that now answers for its target."""
    if as_json:
        show_json(model)
        return
    show(
        f"Model {model.id} is published for {model.target}: {len(model.classes)} classes, "
        f"learned from {model.scores:,} scores."
    )
    if model.accuracy is not None:
        show(f"Accuracy on {model.tested_scores:,} scores of held-out works: {model.accuracy:.1%}")


COMMANDS = [models]

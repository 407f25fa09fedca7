"""The ``models`` commands."""

from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING

import click

from scorestyle.errors import UsageError
from scorestyle_cli.options import FILE, json_option, limit_option
from scorestyle_cli.output import say, show, show_fields, show_json, show_table

if TYPE_CHECKING:
    from scorestyle.store.database import Database
    from scorestyle.store.models import ModelRecord
    from scorestyle.workflows.choose import TargetStatus

_id_argument = click.argument("model_id", metavar="ID", type=int)


@click.group(invoke_without_command=True)
@limit_option
@json_option
@click.pass_context
def models(context: click.Context, limit: int, as_json: bool) -> None:
    """List, choose and share models."""
    if context.invoked_subcommand is None:
        context.forward(list_)


@models.command("list")
@limit_option
@json_option
def list_(limit: int, as_json: bool) -> None:
    """List the stored models, newest first."""
    from scorestyle.store.models import list_models
    from scorestyle.store.publishing import pinned_targets

    with _database().read() as connection:
        found, pinned = list_models(connection, limit=limit), pinned_targets(connection)
    if as_json:
        show_json(found)
        return
    if found:
        columns = ["id", "target", "state", "corpus", "recipe", "scores", "accuracy"]
        columns += ["mean_error"] * any(not model.classes for model in found)
        columns += ["created_at", "note"]
        show_table(columns, ([getattr(model, name) for name in columns] for model in found))
    else:
        say("No models of your own yet, so the starter models answer; `scorestyle train` fits one.")
    for target in pinned:
        _say_pinned(target)


@models.command("show")
@click.argument("model", metavar="ID|period|composer|year")
@click.option("--scores", is_flag=True, help="List the scores and labels that it learned instead.")
@json_option
def show_(model: str, scores: bool, as_json: bool) -> None:
    """Show a model's data and measures, or a starter model's card."""
    from scorestyle.learning.starter import starter_card
    from scorestyle.store.models import get_model, learned_scores

    if not model.isdecimal():
        if scores:
            raise UsageError("--scores needs the id of a stored model")
        (show_json if as_json else show_fields)(starter_card(model.lower()))
        return
    with _database().read() as connection:
        record = get_model(connection, int(model))
        learned = learned_scores(connection, record.id) if scores else None
    if learned is None:
        (show_json if as_json else show_fields)(asdict(record))
    elif as_json:
        show_json(learned)
    else:
        show_table(["sha256", "label", "id", "path"], (vars(score).values() for score in learned))


@models.command()
@_id_argument
@json_option
def publish(model_id: int, as_json: bool) -> None:
    """Make a model the one that answers for its target, and pin it."""
    from scorestyle.workflows import choose

    show_model(choose.publish(_database(), model_id), as_json=as_json)


@models.command()
@click.argument("name", metavar="TARGET", required=False)
@click.option("--target", help="The same as TARGET.")
@json_option
def rollback(name: str | None, target: str | None, as_json: bool) -> None:
    """Return to the model before the published one, or to the starter, and pin it."""
    from scorestyle.workflows import choose

    chosen = name or target
    if not chosen:
        raise UsageError("name the target, as in `scorestyle models rollback period`")
    status = choose.withdraw(_database(), chosen)
    if as_json:
        show_json(status.published)
    else:
        _show_status(status)


@models.command()
@click.argument("target")
@json_option
def starter(target: str, as_json: bool) -> None:
    """Let the starter model answer for a target, and pin it."""
    from scorestyle.workflows import choose

    (show_json if as_json else _show_status)(choose.use_starter(_database(), target))


@models.command()
@click.argument("target")
@json_option
def release(target: str, as_json: bool) -> None:
    """Unpin a target, so that the scheduler may publish a better model."""
    from scorestyle.workflows import choose

    status = choose.release(_database(), target)
    if as_json:
        show_json(status)
    else:
        show(f"{status.target} is not pinned: the scheduler may publish a better model.")


@models.command()
@_id_argument
def remove(model_id: int) -> None:
    """Delete a model that is not published."""
    from scorestyle.workflows import choose

    choose.discard(_database(), model_id)
    show(f"Model {model_id} removed.")


@models.command()
@_id_argument
@click.argument("file", type=FILE)
def export(model_id: int, file: Path) -> None:
    """Write a model to a file that colleagues can import."""
    from scorestyle.workflows.model_files import export_model

    file.write_bytes(export_model(_database(), model_id))
    show(f"Model {model_id} written to {file}.")


@models.command("import")
@click.argument("file", type=FILE)
@json_option
def import_(file: Path, as_json: bool) -> None:
    """Store the model of a file, without publishing it."""
    from scorestyle.workflows.model_files import import_model, read_model_bytes

    show_model(import_model(_database(), read_model_bytes(file), file.name), as_json=as_json)


def show_model(model: "ModelRecord", *, as_json: bool) -> None:
    """Print a model that was just stored or published."""
    if as_json:
        show_json(model)
        return
    state = "published" if model.state == "published" else "stored"
    kind = f"{len(model.classes)} classes" if model.classes else "estimates a number"
    show(
        f"Model {model.id} is {state} for {model.target}: {kind}, "
        f"learned from {model.scores:,} scores."
    )
    tested = f"on {model.tested_scores:,} scores of held-out works"
    if model.accuracy is not None:
        show(f"Accuracy {tested}: {model.accuracy:.1%}")
    if None not in (model.mean_error, model.baseline_error, model.coverage):
        show(
            f"Mean error {tested}: {model.mean_error:.3g} ({model.baseline_error:.3g} for always "
            f"the median); {model.coverage:.0%} of the intervals hold the truth"
        )
    if model.pinned:
        _say_pinned(model.target)
    elif state == "stored":
        say(f"Use it with `classify --model {model.id}`, or `models publish {model.id}`.")


def _show_status(status: "TargetStatus") -> None:
    if status.published:
        show_model(status.published, as_json=False)
        return
    rest = "; the starter model answers" if status.starter else ""
    show(f"No model of your own is published for {status.target} now{rest}.")
    if status.starter:
        _say_pinned(status.target)


def _say_pinned(target: str) -> None:
    say(f"{target} is pinned: the scheduler leaves it alone until `models release {target}`.")


def _database() -> "Database":
    from scorestyle.store.database import open_database

    return open_database()


COMMANDS = [models]

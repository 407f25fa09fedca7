"""Commands that put the library right."""

from dataclasses import replace

import click

from scorestyle.errors import UsageError
from scorestyle.report.wording import counted
from scorestyle.store.selection import Selection, split_label
from scorestyle_cli.options import json_option, selection_options
from scorestyle_cli.output import plain, say, show_json, show_records


@click.command()
@click.argument("ids", metavar="[ID]...", nargs=-1, type=int)
@selection_options
@click.option("--yes", "-y", is_flag=True, help="Do not ask.")
@json_option
def remove(ids: tuple[int, ...], selection: Selection, yes: bool, as_json: bool) -> None:
    """Remove scores or a corpus from the library. Your own files stay.

    Example: scorestyle remove --corpus drafts
    """
    from scorestyle.store.database import open_database
    from scorestyle.workflows.curate import preview_removal, remove_scores

    database, selection, expected = open_database(), replace(selection, ids=ids), None
    if not yes:
        preview = preview_removal(database, selection)
        question = f"Remove {_scores(preview.scores)} from {', '.join(preview.corpora)}?"
        if not _confirmed(question):
            say("Nothing was removed. To remove without being asked, add --yes.")
            raise SystemExit(1)
        expected = preview.scores
    removal = remove_scores(database, selection, expected)
    if as_json:
        show_json(removal)
    else:
        say(f"Removed {_scores(removal.scores)} from {', '.join(removal.corpora)}")


@click.command()
@click.argument("arguments", metavar="[ID]... NAME=VALUE...", nargs=-1)
@selection_options
@click.option("--reset", multiple=True, metavar="NAME", help="End your correction of this label.")
@json_option
def label(arguments: list[str], selection: Selection, reset: list[str], as_json: bool) -> None:
    """Correct labels. They stay until you change them; NAME= takes one away.

    Example: scorestyle label 12 13 composer="Roman Hoffstetter" year=1777
    """
    from scorestyle.store.database import open_database
    from scorestyle.workflows.curate import label_scores

    ids, labels = [], dict[str, str]()
    for argument in arguments:
        if argument.isdecimal():
            # After a label, a number is more likely the rest of a value that lacks its quotes.
            if labels:
                raise UsageError(f"{argument}: give ids first, and quote a value that has spaces")
            ids.append(int(argument))
            continue
        name, value = split_label(argument)
        if labels.setdefault(name, value) != value:
            raise UsageError(f"{name} is given twice, as {labels[name]!r} and {value!r}")
    changed = label_scores(open_database(), replace(selection, ids=tuple(ids)), labels, reset)
    if as_json:
        show_json({"scores": len(changed), "ids": changed})
    else:
        say(f"Labelled {_scores(len(changed))}")


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def corpora(context: click.Context, as_json: bool) -> None:
    """List the corpora, or rename one.

    Example: scorestyle corpora
    """
    if context.invoked_subcommand:
        return
    from scorestyle.store.database import open_database
    from scorestyle.workflows.curate import list_corpora

    show_records(
        list_corpora(open_database()),
        ["name", "scores", "composers", "works", "unlabelled"],
        as_json=as_json,
        empty="There is no corpus yet; add one with `scorestyle ingest`.",
    )


@corpora.command()
@click.argument("old")
@click.argument("new")
@json_option
def rename(old: str, new: str, as_json: bool) -> None:
    """Rename a corpus. Its jobs, scheduled sources and models follow.

    Example: scorestyle corpora rename uploads quartets
    """
    from scorestyle.store.database import open_database
    from scorestyle.workflows.curate import rename_corpus

    count = rename_corpus(open_database(), old, new)
    if as_json:
        show_json({"name": new.strip(), "scores": count})
    else:
        say(f"Renamed {old} to {new.strip()}: {_scores(count)}")


def _confirmed(question: str) -> bool:
    try:
        return click.confirm(plain(question), err=True)
    except click.Abort:  # Ctrl-C, or nobody there to answer
        say("")
        return False


def _scores(count: int) -> str:
    return counted(count, "score")


COMMANDS = [remove, label, corpora]

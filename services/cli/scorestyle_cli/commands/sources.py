"""The ``sources`` commands."""

import click

from scorestyle_cli.options import instrumentation_option, into_corpus_option, json_option
from scorestyle_cli.output import show, show_json, show_records

_COLUMNS = "id source corpus instrumentation every_seconds next_crawl last_job last_state"


@click.group(invoke_without_command=True)
@json_option
@click.pass_context
def sources(context: click.Context, as_json: bool) -> None:
    """List, add and remove scheduled sources."""
    if context.invoked_subcommand is None:
        context.forward(list_)


@sources.command("list")
@json_option
def list_(as_json: bool) -> None:
    """List the scheduled sources."""
    from scorestyle.store.database import open_database
    from scorestyle.workflows.subscriptions import list_subscriptions

    with open_database().read() as connection:
        found = list_subscriptions(connection)
    empty = "No source is scheduled; see `scorestyle sources catalogue` and `sources add`."
    show_records(found, _COLUMNS.split(), as_json=as_json, empty=empty)


@sources.command()
@click.argument("source")
@click.option("--every", default="1d", help="An interval such as 30m, 6h, 1d or 2w.")
@into_corpus_option
@instrumentation_option
@json_option
def add(
    source: str, every: str, corpus: str | None, instrumentation: str | None, as_json: bool
) -> None:
    """Have the scheduler crawl a source now and at intervals.

    Example: scorestyle sources add github:craigsapp/chopin-preludes --every 1w
    """
    from scorestyle.settings import parse_interval
    from scorestyle.sources import Access, check_source
    from scorestyle.store.database import open_database
    from scorestyle.workflows.subscriptions import subscribe

    seconds = parse_interval(every)
    check_source(source, Access())
    with open_database().write() as connection:
        added = subscribe(
            connection,
            source,
            every_seconds=seconds,
            corpus=corpus,
            instrumentation=instrumentation,
        )
    if as_json:
        show_json(added)
    else:
        show(f"Source {added.id}: the scheduler crawls it into {added.corpus} every {every}.")


@sources.command()
@click.argument("source", metavar="ID|SOURCE")
def remove(source: str) -> None:
    """Stop crawling a source; its scores stay."""
    from scorestyle.store.database import open_database
    from scorestyle.workflows.subscriptions import unsubscribe

    with open_database().write() as connection:
        unsubscribe(connection, source)
    show("Source removed.")


@sources.command()
@json_option
def catalogue(as_json: bool) -> None:
    """List the public corpora that `ingest` knows by name, with their terms."""
    from scorestyle.sources.catalogue import CATALOGUE

    if as_json:
        show_json(list(CATALOGUE.values()))
        return
    for collection in CATALOGUE.values():
        show(f"{collection.name}\n  {collection.description}\n  Terms: {collection.terms}")


COMMANDS = [sources]

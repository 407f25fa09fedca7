"""The ``demo`` command."""

from functools import partial

import click

from scorestyle_cli.commands.classify import show_predictions
from scorestyle_cli.options import json_option
from scorestyle_cli.output import say, show, show_json


@click.command()
@json_option
def demo(as_json: bool) -> None:
    """Ingest, train and classify on music21's corpus, offline.

    Its scores and models stay apart from yours, and its models are never published.
    """
    from dataclasses import replace

    from scorestyle.jobs.records import Attachment
    from scorestyle.jobs.submitting import submit_ingest
    from scorestyle.settings import load_settings
    from scorestyle.store.database import open_database
    from scorestyle.store.scores import DEMO_CORPUS
    from scorestyle.workflows import demo as demonstration
    from scorestyle_cli.following import current_database, report_job, run_job

    database = current_database(open_database(replace(load_settings(), broker_url=None)))
    say("1. Ingesting scores from music21's corpus")
    upload = Attachment("music21-corpus.zip", demonstration.training_archive())
    job = run_job(database, partial(submit_ingest, upload=upload, corpus=DEMO_CORPUS))
    if job.state != "done":
        report_job(database, job, as_json=as_json)
    say(f"   {job.found} scores in the corpus {DEMO_CORPUS}, {job.stored} of them new")
    say("2. Training on their periods and composers")
    models = demonstration.train_models(database)
    say("3. Classifying scores of works that were kept out of training")
    answers = demonstration.classify_held_out(models)
    if as_json:
        show_json({"job": job, "classified": answers})
        return
    for answer in answers:
        heading = f"\n{answer['file']} (by {answer['composer']})"
        show_predictions(heading, answer["predictions"], reasons=1)
    right = sum(a["predictions"]["composer"]["label"] == a["composer"] for a in answers)
    show(f"\nThe composer is right for {right} of {len(answers)}. Try next:")
    show("  scorestyle classify YOUR_SCORE\n  scorestyle serve")
    show('  scorestyle sql "SELECT composer, count(*) FROM scores GROUP BY composer"')


COMMANDS = [demo]

"""Helpers for the tests of the API and the page."""

import io
from contextlib import closing

from scorestyle.store.database import open_database
from scorestyle.workflows.plans import Plan
from scorestyle.workflows.train import train
from scorestyle_api.app import create_app
from tests.support.corpus import kern_piece

#: In no corpus, and long enough for several passages.
NEW_INVENTION = kern_piece("invention", 99, chords=600)
BROKEN = b"**kern\n4c\t4d\n*-\n"


def client_for(settings):
    return create_app(settings).test_client()


def form(*files, **fields):
    """Return a multipart body with each (name, bytes) under ``file``."""
    return {"file": [(io.BytesIO(data), name) for name, data in files], **fields}


def train_model(settings, target="period", recipe="naive-bayes"):
    """Publish a model that is quick to fit, and return its id."""
    with closing(open_database(settings)) as database:
        return train(database, Plan(target, recipe=recipe)).id

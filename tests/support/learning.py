"""Small libraries to train on, filled in the test's own process."""

from scorestyle.jobs.records import Attachment
from scorestyle.store.models import list_models
from tests.support.archives import zip_of
from tests.support.corpus import kern_piece
from tests.support.inline import ingest
from tests.support.invented_styles import STYLES


def label_by_style(style, seed):
    return style.title()


def add_pieces(database, seeds, *, corpus="pieces", **labels):
    """Store a work of each style for each seed. A label is a function of the style and the seed."""
    labels = {"work": lambda style, seed: f"{style} {seed}"} | labels
    files, rows = {}, [",".join(["path", *labels])]
    for style in STYLES:
        for seed in seeds:
            path = f"{style}-{seed}.krn"
            files[path] = kern_piece(style, seed)
            values = (str(label(style, seed)) for label in labels.values())
            rows.append(",".join([path, *values]))
    files["labels.csv"] = "\n".join(rows).encode()
    ingest(database, upload=Attachment("pieces.zip", zip_of(files)), corpus=corpus)


def stored_models(database):
    """Return all models, oldest first."""
    with database.read() as connection:
        return list_models(connection)[::-1]

"""Looking at a library as its users do."""

import pytest

from scorestyle.jobs.records import Attachment
from scorestyle.store.query import run_query

#: For a test of the fixture ``either`` whose SQL other tests already run on Postgres.
on_sqlite = pytest.mark.parametrize("either", ["sqlite"], indirect=True)


def query(database, statement):
    with run_query(database, statement) as (_, rows):
        return list(rows)


def label_table(text):
    return Attachment("fix.csv", text.encode())


def edited(piece, at=30):
    """Return a piece of ``kern_piece`` with one chord changed into another."""
    lines = piece.split(b"\n")
    at = next(at for at in range(at, len(lines)) if lines[at][:1].isdigit())
    lines[at] = lines[at].split(b" ")[0].rstrip(b"ABCDEFGabcdefg#-") + b"cccc#"
    return b"\n".join(lines)

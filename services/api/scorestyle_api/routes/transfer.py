"""Taking the library's contents out as files, and putting a backup in."""

import tempfile
from collections.abc import Callable
from contextlib import ExitStack
from typing import IO, Literal

from flask import Response, send_file

from scorestyle.errors import ScoreError
from scorestyle.extraction.registry import choose_families
from scorestyle.report.export import write_table
from scorestyle.report.score_files import write_score_zip
from scorestyle.workflows import backup, export
from scorestyle_api.answers import Answer
from scorestyle_api.inputs import Input, Upload, takes_body, takes_query
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint
from scorestyle_api.selecting import Families, Selecting

blueprint = Blueprint("transfer", __name__, tag="Export and backup")

_TYPES = {"csv": "text/csv", "parquet": "application/vnd.apache.parquet", "zip": "application/zip"}


class TableQuery(Selecting):
    format: Literal["csv", "parquet"] = "csv"
    """The kind of file."""


class FeaturesQuery(Families, TableQuery):
    pass


class Restoring(Input):
    file: Upload
    """A backup, from either kind of database."""
    replace: bool = False
    """Discard what the library holds now. Without it, the library must be empty."""


class Holdings(Answer, backup.Holdings, frozen=True):
    """What the library holds now."""


def _gives_file(description: str, *kinds: str) -> Callable:
    content: dict[str, dict] = {_TYPES[kind]: {} for kind in kinds}
    return blueprint.doc(responses={200: {"description": description, "content": content}})


@blueprint.get("/export/features")
@takes_query(blueprint, FeaturesQuery)
@_gives_file("A row per score.", "csv", "parquet")
def get_features(query: FeaturesQuery) -> Response:
    """Export labels and features.

    The header `Incomplete-Scores` counts the scores that lack a family, whose cells are empty.
    """
    families = choose_families(query.family)
    with export.feature_table(resources.database, query.selection(), families) as table:
        name = f"features.{query.format}"
        response = _download(name, lambda to: write_table(table, to, query.format))
    response.headers["Incomplete-Scores"] = str(table.incomplete)
    return response


@blueprint.get("/export/notes")
@takes_query(blueprint, TableQuery)
@_gives_file("A row per sounding note.", "csv", "parquet")
def get_notes(query: TableQuery) -> Response:
    """Export all notes."""
    with export.note_table(resources.database, query.selection(), _refuse) as table:
        return _download(f"notes.{query.format}", lambda to: write_table(table, to, query.format))


@blueprint.get("/export/scores")
@takes_query(blueprint, Selecting)
@_gives_file("The files, and `labels.csv`.", "zip")
def get_scores(query: Selecting) -> Response:
    """Export the stored files as they came."""
    with export.score_files(resources.database, query.selection()) as scores:
        return _download("scores.zip", lambda to: write_score_zip(scores, to))


@blueprint.get("/backup")
@_gives_file("The whole library.", "zip")
def get_backup() -> Response:
    """Save scores, labels, features, jobs and models in one file."""
    return _download("scorestyle.backup", lambda to: backup.back_up(resources.database, to))


@blueprint.post("/restore")
@takes_body(blueprint, form=Restoring)
@blueprint.output(Holdings)
def restore(body: Restoring) -> backup.Holdings:
    """Load a backup.

    Scheduled sources are left out, since only the command may add those.
    """
    name, stream = body.file.filename or "", body.file.stream
    return backup.restore_backup(
        resources.database, stream, name=name, replace=body.replace, restricted=True
    )


def _download(name: str, write: Callable[[IO[bytes]], object]) -> Response:
    """Write to disk first: a failure then gets its status, and a slow client holds no snapshot."""
    with ExitStack() as stack:
        file = stack.enter_context(tempfile.TemporaryFile())
        write(file)
        size = file.tell()
        file.seek(0)
        kind = _TYPES.get(name.rpartition(".")[2], _TYPES["zip"])
        response = send_file(file, kind, as_attachment=True, download_name=name)
        response.content_length = size
        stack.pop_all()  # the response closes it
    return response


def _refuse(failure: str) -> None:
    raise ScoreError(f"{failure}; remove that score, or leave it out of the selection")

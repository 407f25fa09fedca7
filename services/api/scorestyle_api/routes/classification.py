"""Questions about an uploaded score. Nothing is stored."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import PureWindowsPath
from typing import Any

from pydantic import Field
from werkzeug.datastructures import FileStorage

from scorestyle.errors import LimitError, ScoreError
from scorestyle.sources import walk_upload
from scorestyle.sources.found import ScoreFile, Unreadable
from scorestyle.workflows.files import under_name
from scorestyle_api.analysis import (
    Analysis,
    Classified,
    Models,
    Nearness,
    Neighbours,
    Target,
    analyse,
    classified,
    nearest,
)
from scorestyle_api.answers import Answer
from scorestyle_api.errors import status_of
from scorestyle_api.inputs import MAX_FILES, Input, Upload, takes_body
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint, HTTPError

blueprint = Blueprint("classification", __name__, tag="Classification")


class OneScore(Input):
    file: Upload
    """A score. The suffix of its name tells its format."""


class ScoreForm(Target, OneScore):
    pass


class BatchForm(Target):
    file: list[Upload] = Field(min_length=1)
    """Scores and zip or tar archives. Repeat the field for each."""


class SimilarForm(Nearness, OneScore):
    pass


class Refused(Answer, frozen=True):
    file: str
    error: str


class Batch(Answer, frozen=True):
    results: list[Classified | Refused]
    """One for each score, in the order given."""
    failed: int
    """How many of the results are errors."""


@blueprint.post("/classify")
@takes_body(blueprint, form=ScoreForm)
@blueprint.output(Classified)
def classify(body: ScoreForm) -> dict[str, Any]:
    """Classify one score, with reasons."""
    models = resources.shelf.models(body.target)
    with _only_score(body.file) as file:
        return classified(file, models)


@blueprint.post("/classify/batch")
@takes_body(blueprint, form=BatchForm)
@blueprint.output(Batch)
def classify_batch(body: BatchForm) -> dict[str, Any]:
    """Classify several scores, or all those in an archive.

    A score that cannot be read gets an `error` in its place, and the others are still classified.
    """
    models = resources.shelf.models(body.target)
    # Unpacking twice costs little, and refuses at once without holding all the scores.
    if any(islice(_walk(body.file), MAX_FILES, None)):
        raise LimitError(f"a batch may hold {MAX_FILES:,} scores; split it")
    results = [_result(found, models) for found in _walk(body.file)]
    return {"results": results, "failed": sum("error" in result for result in results)}


@blueprint.post("/similar")
@takes_body(blueprint, form=SimilarForm)
@blueprint.output(Neighbours)
def similar(body: SimilarForm) -> dict[str, Any]:
    """Find the stored scores that are nearest in style."""
    with _only_score(body.file) as file:
        return nearest(file, body)


@blueprint.post("/analysis")
@takes_body(blueprint, form=ScoreForm)
@blueprint.output(Analysis)
def analysis(body: ScoreForm) -> dict[str, Any]:
    """Give all that the page shows of a score: predictions, timelines, notes and neighbours."""
    models = resources.shelf.models(body.target)
    with _only_score(body.file) as file:
        return analyse(file, models)


def _walk(uploads: Sequence[FileStorage]) -> Iterator[ScoreFile | Unreadable]:
    """Yield at least one score or failure for each upload, with its name before each path."""
    for upload in uploads:
        name = PureWindowsPath(upload.filename or "").name
        upload.seek(0)
        found = walk_upload(name, upload.read(), with_labels=False)
        yield from under_name(name, found, own_name=name)


def _result(found: ScoreFile | Unreadable, models: Models) -> dict[str, Any]:
    try:
        return classified(_readable(found), models)
    except ScoreError as error:
        return {"file": found.path, "error": str(error)}


@contextmanager
def _only_score(upload: FileStorage) -> Iterator[ScoreFile]:
    """Give the one score of an upload. An error about it names the file."""
    found, *others = islice(_walk([upload]), 2)
    if others:
        message = "the file holds several scores; send it to /api/v1/classify/batch"
        raise HTTPError(422, message, extra_data={"file": upload.filename, "several": True})
    try:
        yield _readable(found)
    except ScoreError as error:
        raise HTTPError(status_of(error), str(error), extra_data={"file": found.path}) from None


def _readable(found: ScoreFile | Unreadable) -> ScoreFile:
    if isinstance(found, Unreadable):
        raise ScoreError(found.reason)
    return found

"""Questions about the style of a score, uploaded or stored. An upload is not stored."""

from typing import Any

from pydantic import Field

from scorestyle.errors import ScoreError
from scorestyle.score.tables import Score
from scorestyle.store.scores import StoredScore
from scorestyle.workflows.files import Result
from scorestyle.workflows.unusual import UnusualValue
from scorestyle_api.analysis import (
    Analysis,
    Asking,
    Classified,
    Models,
    Nearness,
    Neighbours,
    analyse,
    classified,
    neighbours,
)
from scorestyle_api.answers import Answer
from scorestyle_api.given_scores import (
    OneScore,
    Refused,
    SkippedFile,
    library_score,
    uploaded_score,
    uploaded_scores,
)
from scorestyle_api.inputs import MAX_FILES, Upload, takes_body, takes_query
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint

blueprint = Blueprint("classification", __name__, tag="Classification")


class ScoreForm(Asking, OneScore):
    pass


class BatchForm(Asking):
    file: list[Upload] = Field(min_length=1)
    """Scores and zip or tar archives. Repeat the field for each."""


class SimilarForm(Nearness, OneScore):
    pass


class Batch(Answer, frozen=True):
    results: list[Classified | Refused]
    """One for each score, in the order given."""
    failed: int
    """How many of the results are errors."""
    skipped: list[SkippedFile]
    """The archives' other files."""


class Unusual(Answer, frozen=True):
    """A score's most unusual features; none where there are too few scores to compare with."""

    library: list[UnusualValue]
    """Beside all other stored scores."""
    composer: list[UnusualValue]
    """Beside its composer's other scores."""


class StoredAnalysis(Analysis, frozen=True):
    score: StoredScore
    """The stored score that was analysed."""
    unusual: Unusual
    """What sets it apart."""


@blueprint.post("/classify")
@takes_body(blueprint, form=ScoreForm)
@blueprint.output(Classified, as_is=True)
def classify(body: ScoreForm) -> dict[str, Any]:
    """Classify one score, with reasons."""
    models, marks = body.models()
    with uploaded_score(body, marks=marks) as read:
        return classified(read.path, read.value, models)


@blueprint.post("/classify/batch")
@takes_body(blueprint, form=BatchForm)
@blueprint.output(Batch, as_is=True)
def classify_batch(body: BatchForm) -> dict[str, Any]:
    """Classify several scores, or all those in an archive.

    A score that cannot be read gets an `error` in its place, and the others are still classified.
    """
    models, marks = body.models()
    skipped: list[SkippedFile] = []
    scores = uploaded_scores(body.file, MAX_FILES, skipped, marks=marks)
    results = [_result(read, models) for read in scores]
    failed = sum(isinstance(result, Refused) for result in results)
    return {"results": results, "failed": failed, "skipped": skipped}


@blueprint.post("/similar")
@takes_body(blueprint, form=SimilarForm)
@blueprint.output(Neighbours)
def similar(body: SimilarForm) -> dict[str, Any]:
    """Find the stored scores that are nearest in style."""
    with uploaded_score(body) as read:
        return {"file": read.path, "neighbours": neighbours(read.value, body)}


@blueprint.get("/scores/<int:score_id>/similar")
@takes_query(blueprint, Nearness)
@blueprint.output(Neighbours)
def similar_to_stored(score_id: int, query: Nearness) -> dict[str, Any]:
    """Find the other stored scores that are nearest in style."""
    with library_score(score_id) as (stored, score):
        return {"file": stored.path, "neighbours": neighbours(score, query, score_id)}


@blueprint.post("/analysis")
@takes_body(blueprint, form=ScoreForm)
@blueprint.output(Analysis)
def analysis(body: ScoreForm) -> dict[str, Any]:
    """Give all that the page shows of a score: predictions, timelines, notes and neighbours."""
    models, marks = body.models()
    with uploaded_score(body, marks=marks) as read:
        return analyse(read.path, read.value, models)


@blueprint.get("/scores/<int:score_id>/analysis")
@takes_query(blueprint, Asking)
@blueprint.output(StoredAnalysis)
def analysis_of_stored(score_id: int, query: Asking) -> dict[str, Any]:
    """Give all that the page shows of a stored score, and what sets it apart."""
    models, marks = query.models()
    with library_score(score_id, marks=marks) as (stored, score):
        told = analyse(stored.path, score, models, score_id)
    return told | {"score": stored, "unusual": resources.index.unusual(stored)}


def _result(read: Result[Score] | Refused, models: Models) -> dict[str, Any] | Refused:
    if isinstance(read, Refused):
        return read
    try:
        return classified(read.path, read.value, models)
    except ScoreError as error:  # from a user's own family
        return Refused(file=read.path, error=str(error))

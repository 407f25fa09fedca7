"""The stored scores."""

import math
from typing import Any

from apiflask import APIBlueprint
from sqlalchemy import Connection

from scorestyle.extraction import FEATURE_NAMES
from scorestyle.sources.found import ScoreFile
from scorestyle.store import browsing, scores
from scorestyle.store.profiles import load_profiles
from scorestyle.store.scores import ScoreFilter, StoredScore
from scorestyle.workflows import style_map
from scorestyle_api.analysis import Analysis, Nearness, Neighbours, Target, analyse, nearest
from scorestyle_api.answers import Answer, Page, page_of
from scorestyle_api.inputs import Input, Paging, takes_query
from scorestyle_api.resources import resources

blueprint = APIBlueprint("scores", __name__, tag="Scores")


class Filters(Input):
    corpus: str = ""
    """Only this corpus."""
    composer: str = ""
    """Only this composer, named as in `/api/v1/labels`."""
    period: str = ""
    """Only this period."""
    q: str = ""
    """Only scores with this text in their title, composer or path."""

    def where(self, connection: Connection) -> ScoreFilter:
        typed = ScoreFilter(self.corpus, self.composer, self.period, self.q)
        return browsing.spelt_as_stored(connection, typed)


class ScoresQuery(Paging, Filters):
    pass


class MapQuery(Filters):
    by: browsing.Grouping = "period"
    """What to group the points by."""


class ScorePage(Page[StoredScore], frozen=True):
    pass


class ScoreWithFeatures(Answer, StoredScore, frozen=True):
    """A stored score."""

    features: dict[str, float | None]
    """The named features; null where undefined."""


class StoredAnalysis(Analysis, frozen=True):
    score: StoredScore


class LabelCounts(Answer, frozen=True):
    """How many scores bear each label."""

    corpus: dict[str, int]
    composer: dict[str, int]
    period: dict[str, int]


class StyleMap(Answer, style_map.StyleMap, frozen=True):
    """Scores on the first two principal components of all stored scores; largest group first."""


@blueprint.get("/scores")
@takes_query(blueprint, ScoresQuery)
@blueprint.output(ScorePage)
def list_scores(query: ScoresQuery) -> dict[str, Any]:
    """List the stored scores, by id."""
    with resources.database.read() as connection:
        where = query.where(connection)
        items = scores.list_scores(connection, where, limit=query.limit, offset=query.offset)
        return page_of(items, scores.count_scores(connection, where), query)


@blueprint.get("/scores/<int:score_id>")
@blueprint.output(ScoreWithFeatures)
def get_score(score_id: int) -> dict[str, Any]:
    """Give one score, with its features."""
    with resources.database.read() as connection:
        stored = scores.get_score(connection, score_id)
        (profile,) = load_profiles(connection, [stored.sha256])
    values = (None if math.isnan(value) else value for value in profile.named.tolist())
    return {**vars(stored), "features": dict(zip(FEATURE_NAMES, values, strict=False))}


@blueprint.get("/scores/<int:score_id>/similar")
@takes_query(blueprint, Nearness)
@blueprint.output(Neighbours)
def similar(score_id: int, query: Nearness) -> dict[str, Any]:
    """Find the other stored scores that are nearest in style."""
    stored, file = _stored_file(score_id)
    return nearest(file, query, score_id) | {"file": stored.path}


@blueprint.get("/scores/<int:score_id>/analysis")
@takes_query(blueprint, Target)
@blueprint.output(StoredAnalysis)
def analysis(score_id: int, query: Target) -> dict[str, Any]:
    """Give all that the page shows of a stored score."""
    stored, file = _stored_file(score_id)
    models = resources.shelf.models(query.target)
    return analyse(file, models, score_id) | {"file": stored.path, "score": stored}


@blueprint.get("/labels")
@blueprint.output(LabelCounts)
def labels() -> dict[str, Any]:
    """Count the scores of each corpus, composer and period."""
    with resources.database.read() as connection:
        return {name: scores.label_counts(connection, name) for name in LabelCounts.model_fields}


@blueprint.get("/map")
@takes_query(blueprint, MapQuery)
@blueprint.output(StyleMap)
def get_map(query: MapQuery) -> style_map.StyleMap:
    """Place the stored scores on a style map.

    A score keeps its place whatever the filters.
    """
    with resources.database.read() as connection:
        groups = browsing.score_groups(connection, query.where(connection), query.by)
    return style_map.style_map(resources.index.snapshot(), groups)


def _stored_file(score_id: int) -> tuple[StoredScore, ScoreFile]:
    """Its bytes are read afresh, so that the features are of today's version."""
    with resources.database.read() as connection:
        stored = scores.get_score(connection, score_id)
        return stored, browsing.stored_file(connection, stored.sha256)

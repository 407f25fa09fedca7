"""The stored scores."""

import math
from itertools import zip_longest
from typing import Any

from scorestyle.errors import UsageError
from scorestyle.extraction import registry
from scorestyle.store import browsing, scores
from scorestyle.store.conditions import label_names, why_unknown_label
from scorestyle.store.profiles import load_family
from scorestyle.store.scores import StoredScore
from scorestyle.store.selection import Selection
from scorestyle.workflows import style_map
from scorestyle_api.answers import Answer, Page, page_of
from scorestyle_api.inputs import Paging, takes_query
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint
from scorestyle_api.selecting import Families, Filters

blueprint = Blueprint("scores", __name__, tag="Scores")


class ScoresQuery(Paging, Filters):
    pass


class MapQuery(Filters):
    by: str = "period"
    """What to group the points by: `period`, `composer`, `corpus`, `instrumentation`, `format`
    or any other label."""


class Revised(Answer, frozen=True):
    revision: str
    """Changes whenever scores, labels or features do. Answers with the same revision agree."""


class ScorePage(Revised, Page[StoredScore], frozen=True):
    last_offset: int
    """Where the last page starts. An offset past the end gives no items."""


class ScoreWithFeatures(Answer, StoredScore, frozen=True):
    """A stored score."""

    features: dict[str, float | None]
    """The named features; null where undefined, or not yet extracted."""


class LabelCounts(Revised, frozen=True):
    """How many scores bear each label."""

    corpus: dict[str, int]
    """By name."""
    composer: dict[str, int]
    """In the order of their surnames."""
    period: dict[str, int]
    """In order of time."""
    names: list[str]
    """The further labels that any score has, for `where`."""


class MapGroup(Answer, style_map.PointGroup, frozen=True):
    """Scores with one label, or with none, as parallel lists."""

    year: list[int | None]
    """Each score's year of composition; null where unknown."""


class StyleMap(Revised, style_map.StyleMap, frozen=True):
    """Scores on the first two principal components of all stored scores."""

    groups: list[MapGroup]  # type: ignore[assignment]
    """The largest first."""


@blueprint.get("/scores")
@takes_query(blueprint, ScoresQuery)
@blueprint.output(ScorePage)
def list_scores(query: ScoresQuery) -> dict[str, Any]:
    """List the stored scores, by id."""
    selection = query.selection()
    with resources.database.snapshot() as connection:
        items = scores.list_scores(connection, selection, limit=query.limit, offset=query.offset)
        total = scores.count_scores(connection, selection)
        revision = scores.scores_revision(connection)
    last_offset = max(total - 1, 0) // query.limit * query.limit
    return page_of(items, total, query) | {"revision": revision, "last_offset": last_offset}


@blueprint.get("/scores/<int:score_id>")
@takes_query(blueprint, Families)
@blueprint.output(ScoreWithFeatures)
def get_score(score_id: int, query: Families) -> dict[str, Any]:
    """Give one score, with its features."""
    features: dict[str, float | None] = {}
    with resources.database.snapshot() as connection:
        stored = scores.get_score(connection, score_id)
        for family in registry.choose_families(query.family):
            _, values = load_family(connection, family, Selection(ids=(score_id,)))
            defined = (None if math.isnan(value) else value for value in values.ravel().tolist())
            features.update(zip_longest(registry.get_family(family).names, defined))
    return {**vars(stored), "features": features}


@blueprint.get("/labels")
@blueprint.output(LabelCounts)
def labels() -> dict[str, Any]:
    """Count the scores of each corpus, composer and period."""
    with resources.database.snapshot() as connection:
        counted = ("corpus", "composer", "period")
        return {
            **{name: scores.label_counts(connection, name) for name in counted},
            "names": label_names(connection),
            "revision": scores.scores_revision(connection),
        }


@blueprint.get("/revision")
@blueprint.output(Revised)
def get_revision() -> dict[str, Any]:
    """Tell cheaply whether the stored scores have changed."""
    with resources.database.read() as connection:
        return {"revision": scores.scores_revision(connection)}


@blueprint.get("/map")
@takes_query(blueprint, MapQuery)
@blueprint.output(StyleMap)
def get_map(query: MapQuery) -> dict[str, Any]:
    """Place the stored scores on a style map.

    A score keeps its place whatever the filters.
    """
    with resources.database.snapshot() as connection:
        if unknown := why_unknown_label(connection, query.by.lower()):
            raise UsageError(f"`by`: {unknown}")
        labels = browsing.score_groups(connection, query.selection(), query.by.lower())
        years = browsing.score_years(connection, query.selection())
        revision = scores.scores_revision(connection)
    placed = style_map.style_map(resources.index.current(), labels)
    groups = [{**vars(group), "year": list(map(years.get, group.ids))} for group in placed.groups]
    return {**vars(placed), "groups": groups, "revision": revision}

"""Putting the library right."""

from dataclasses import replace
from typing import Any

from pydantic import Field

from scorestyle.store import scores
from scorestyle.store.selection import Selection
from scorestyle.workflows import curate
from scorestyle_api.answers import Answer
from scorestyle_api.inputs import Input, takes_body
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint
from scorestyle_api.selecting import Filters

blueprint = Blueprint("curation", __name__, tag="Scores")


class Chosen(Filters):
    ids: list[int] = Field(default_factory=list, min_length=1)
    """Only these scores. This or another filter is needed, as none would mean all."""

    def selection(self) -> Selection:
        return replace(super().selection(), ids=tuple(self.ids))


class Removing(Chosen):
    dry_run: bool = False
    """Only count what would be removed."""
    expected: int | None = None
    """How many scores a dry run counted. If another number matches now, the answer is 409."""


class Corrections(Input):
    labels: dict[str, str | int | None] = Field(default_factory=dict)
    """Values by name. An empty one, or null, takes the label away."""
    reset: list[str] = Field(default_factory=list)
    """Labels whose correction ends, so that the source and the file's header count again."""


class Labelling(Chosen, Corrections):
    pass


class Renaming(Input):
    old: str
    """The corpus's present name."""
    new: str
    """A name that no corpus has."""


class Removal(Answer, curate.Removal, frozen=True):
    """What was removed, or would be."""


class Labelled(Answer, frozen=True):
    scores: int
    """How many were labelled."""
    ids: list[int]
    """Which."""


class CorrectedScore(Answer, scores.StoredScore, frozen=True):
    """The score with its new labels."""


class Corpora(Answer, frozen=True):
    items: list[curate.Corpus]
    """By name."""


class Renamed(Answer, frozen=True):
    name: str
    """The corpus's new name."""
    scores: int
    """How many it holds."""


@blueprint.delete("/scores/<int:score_id>")
@blueprint.output(Removal)
def remove_score(score_id: int) -> curate.Removal:
    """Remove one score."""
    return curate.remove_scores(resources.database, Selection(ids=(score_id,)))


@blueprint.post("/scores/remove")
@takes_body(blueprint, json=Removing)
@blueprint.output(Removal)
def remove_selected(body: Removing) -> curate.Removal:
    """Remove several scores, or whole corpora."""
    if body.dry_run:
        return curate.preview_removal(resources.database, body.selection())
    return curate.remove_scores(resources.database, body.selection(), body.expected)


@blueprint.patch("/scores/<int:score_id>")
@takes_body(blueprint, json=Corrections)
@blueprint.output(CorrectedScore)
def label_score(score_id: int, body: Corrections) -> scores.StoredScore:
    """Correct one score's labels."""
    curate.label_scores(resources.database, Selection(ids=(score_id,)), body.labels, body.reset)
    with resources.database.read() as connection:
        return scores.get_score(connection, score_id)


@blueprint.post("/scores/label")
@takes_body(blueprint, json=Labelling)
@blueprint.output(Labelled)
def label_selected(body: Labelling) -> dict[str, Any]:
    """Correct the labels of several scores."""
    ids = curate.label_scores(resources.database, body.selection(), body.labels, body.reset)
    return {"scores": len(ids), "ids": ids}


@blueprint.get("/corpora")
@blueprint.output(Corpora)
def get_corpora() -> dict[str, Any]:
    """List the corpora."""
    return {"items": curate.list_corpora(resources.database)}


@blueprint.post("/corpora/rename")
@takes_body(blueprint, json=Renaming)
@blueprint.output(Renamed)
def rename(body: Renaming) -> dict[str, Any]:
    """Rename a corpus. Its jobs, scheduled sources and models follow."""
    count = curate.rename_corpus(resources.database, body.old, body.new)
    return {"name": body.new, "scores": count}

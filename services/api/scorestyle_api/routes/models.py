"""Comparing, choosing and sharing models."""

from typing import Annotated, Any, Literal

from flask import Response
from pydantic import Field

from scorestyle.store import models
from scorestyle.store.columns import MAX_ID
from scorestyle.workflows import choose, model_files
from scorestyle_api.answers import Answer, Page, page_of
from scorestyle_api.inputs import Input, Paging, Upload, takes_body, takes_query
from scorestyle_api.resources import resources
from scorestyle_api.routing import Blueprint

blueprint = Blueprint("models", __name__, tag="Models")

ModelId = Annotated[int, Field(ge=1, le=MAX_ID)]
_BYTES = "application/octet-stream"


class Publishing(Input):
    replaces: ModelId | Literal["starter"] | None = None
    """The model that you believe to be in use. If another is, the answer is 409."""


class Target(Input):
    target: str = Field(min_length=1, max_length=1000)
    """The label that is predicted, such as `period`."""


class Withdrawal(Target):
    model: ModelId | None = None
    """The published model that is to be withdrawn. If another is published, the answer is 409."""


class ModelUpload(Input):
    file: Upload
    """A file that `models export` or `GET /models/ID/export` gave."""


class Model(Answer, models.ModelRecord, frozen=True):
    """A stored model. Its measures are those of a twin fitted without a fifth of the works."""

    usable: bool = Field(alias="is_usable")
    """False if a feature that it reads has changed since it learned."""


class ModelPage(Page[Model], frozen=True):
    pass


class LearnedScore(Answer, models.LearnedScore, frozen=True):
    """A score that a model learned from."""


class LearnedScorePage(Page[LearnedScore], frozen=True):
    pass


class TargetModels(Answer, choose.TargetStatus, frozen=True):
    published: Model | None
    """The library's own model. It answers if it is usable; otherwise the starter does."""


class Targets(Answer, frozen=True):
    items: list[TargetModels]
    """Each target that has a model."""


@blueprint.get("/models")
@takes_query(blueprint, Paging)
@blueprint.output(ModelPage)
def list_models(query: Paging) -> dict[str, Any]:
    """List the stored models, newest first."""
    with resources.database.read() as connection:
        items = models.list_models(connection, limit=query.limit, offset=query.offset)
        return page_of(items, models.count_models(connection), query)


@blueprint.get("/models/<int:model_id>")
@blueprint.output(Model)
def get_model(model_id: int) -> models.ModelRecord:
    """Give one model."""
    with resources.database.read() as connection:
        return models.get_model(connection, model_id)


@blueprint.delete("/models/<int:model_id>")
@blueprint.output(Model)
def remove_model(model_id: int) -> models.ModelRecord:
    """Delete a model that is not published, and give its record."""
    return choose.discard(resources.database, model_id)


@blueprint.get("/models/<int:model_id>/scores")
@takes_query(blueprint, Paging)
@blueprint.output(LearnedScorePage)
def list_learned_scores(model_id: int, query: Paging) -> dict[str, Any]:
    """List the scores and labels that a model learned from."""
    with resources.database.read() as connection:
        total = models.get_model(connection, model_id).scores
        items = models.learned_scores(connection, model_id, limit=query.limit, offset=query.offset)
    return page_of(items, total, query)


@blueprint.post("/models/<int:model_id>/publish")
@takes_query(blueprint, Publishing)
@blueprint.output(Model)
def publish_model(model_id: int, query: Publishing) -> models.ModelRecord:
    """Let this model answer for its target from the next request on, and pin the target."""
    return choose.publish(resources.database, model_id, replaces=query.replaces)


@blueprint.post("/models/rollback")
@takes_body(blueprint, json=Withdrawal)
@blueprint.output(TargetModels)
def roll_back(body: Withdrawal) -> choose.TargetStatus:
    """Return to the model before the published one, or to the starter, and pin the target.

    A rollback straight after another must name its `model`, so that a doubled request is refused.
    """
    return choose.withdraw(resources.database, body.target, model_id=body.model, repeatable=False)


@blueprint.post("/models/starter")
@takes_body(blueprint, json=Withdrawal)
@blueprint.output(TargetModels)
def use_starter(body: Withdrawal) -> choose.TargetStatus:
    """Let the starter model answer for a target, and pin the target."""
    return choose.use_starter(resources.database, body.target, model_id=body.model)


@blueprint.post("/models/release")
@takes_body(blueprint, json=Target)
@blueprint.output(TargetModels)
def release_target(body: Target) -> choose.TargetStatus:
    """Unpin a target, so that the scheduler may publish a model that proves itself."""
    return choose.release(resources.database, body.target)


@blueprint.get("/models/<int:model_id>/export")
@blueprint.doc(responses={200: {"description": "The model file.", "content": {_BYTES: {}}}})
def export_model(model_id: int) -> Response:
    """Give a model as a file that colleagues can import."""
    headers = {"Content-Disposition": f'attachment; filename="model-{model_id}.scorestyle"'}
    data = model_files.export_model(resources.database, model_id)
    return Response(data, mimetype=_BYTES, headers=headers)


@blueprint.post("/models/import")
@takes_body(blueprint, form=ModelUpload)
@blueprint.output(Model, status_code=201)
def import_model(body: ModelUpload) -> models.ModelRecord:
    """Store the model of a file, without publishing it. No code in the file is run."""
    name = (body.file.filename or "")[:200]
    return model_files.import_model(resources.database, body.file.read(), name)


@blueprint.get("/targets")
@blueprint.output(Targets)
def list_targets() -> dict[str, Any]:
    """Tell which model answers for each target."""
    return {"items": choose.list_targets(resources.database)}

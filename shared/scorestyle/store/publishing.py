"""Which model answers for each target: at most one published model, or else the starter.

Through ``replaced_id``, the published model heads a list of those before it. No model is in the
list twice, so rolling back ends at the starter. A choice by the user pins the target.
"""

from sqlalchemy import Connection, delete, select, update

from scorestyle.errors import ConflictError, NotFoundError
from scorestyle.learning.versions import changed_features
from scorestyle.store.database import serialize, upsert
from scorestyle.store.models import (
    ModelRecord,
    get_model,
    published_models,
    update_model,
)
from scorestyle.store.schema.models import model_files, model_pins, model_records

STARTER = "starter"


def lock_models(connection: Connection) -> None:
    """Keep others from publishing until this transaction ends."""
    serialize(connection, "models")


def pinned_targets(connection: Connection) -> dict[str, str]:
    """Return the pinned targets, each with the action by which the user chose its model."""
    return dict(connection.execute(select(model_pins.c.target, model_pins.c.action)).all())


def publish_model(
    connection: Connection, model_id: int, *, replaces: int | str | None = None
) -> ModelRecord:
    """Pin a model as the one that answers: for all music, unless it was published already.

    ``replaces`` is the id, or ``"starter"``, of the model that the caller believes to be in use.
    If another is, ConflictError is raised and nothing changes.
    """
    lock_models(connection)
    model = get_model(connection, model_id)
    if model.state != "published":
        _expect(connection, model.target, replaces)
        promote(connection, model)
        update_model(connection, model.id, automatic=False)
    set_pin(connection, model.target, "publish")
    return get_model(connection, model_id)


def promote(connection: Connection, model: ModelRecord) -> None:
    """Publish a model in place of the present one, leaving the pin as it is."""
    lock_models(connection)
    if cause := changed_features(model.reads):
        raise ConflictError(
            f"model {model.id} cannot answer, since {cause}; "
            f"run `scorestyle train --target {model.target}` instead"
        )
    _unlink(connection, model)
    present = _retire(connection, model.target)
    update_model(connection, model.id, state="published", replaced_id=present and present.id)


def roll_back(
    connection: Connection, target: str, *, withdraws: int | None = None
) -> ModelRecord | None:
    """Return to the last usable model before the published one, or to none, and pin the target.

    ``withdraws`` is the id of the model that the caller believes to be published.
    """
    lock_models(connection)
    _expect(connection, target, withdraws)
    model = _retire(connection, target)
    if model is None:
        raise NotFoundError(f"no model is published for {target!r}")
    set_pin(connection, target, "rollback")
    while model.replaced_id is not None:
        model = get_model(connection, model.replaced_id)
        if model.is_usable:
            update_model(connection, model.id, state="published")
            return get_model(connection, model.id)
    return None


def choose_starter(connection: Connection, target: str, *, withdraws: int | None = None) -> None:
    """Withdraw any published model, so that the starter answers, and pin the target."""
    lock_models(connection)
    if target in published_models(connection):
        _expect(connection, target, withdraws)
        _retire(connection, target)
    set_pin(connection, target, STARTER)


def set_pin(connection: Connection, target: str, action: str | None) -> None:
    """Note the action by which the user chose the target's model; None frees the target."""
    lock_models(connection)
    if action:
        upsert(connection, model_pins, [{"target": target, "action": action}], replace=True)
    else:
        connection.execute(delete(model_pins).filter_by(target=target))


def remove_model(connection: Connection, model_id: int) -> ModelRecord:
    """Delete a model that is not published, and return its record."""
    lock_models(connection)
    model = get_model(connection, model_id)
    if model.state == "published":
        raise ConflictError(f"model {model_id} is published; roll it back or publish another")
    _unlink(connection, model)
    connection.execute(delete(model_files).filter_by(model_id=model_id))
    connection.execute(delete(model_records).filter_by(id=model_id))
    return model


def _expect(connection: Connection, target: str, expected: int | str | None) -> None:
    present = published_models(connection).get(target)
    if expected is not None and expected != (present.id if present else STARTER):
        in_use = f"model {present.id}" if present else "no model of this library"
        raise ConflictError(
            f"{in_use} is published for {target} now, not {expected}; nothing was changed"
        )


def _retire(connection: Connection, target: str) -> ModelRecord | None:
    present = published_models(connection).get(target)
    if present:
        update_model(connection, present.id, state="retired")
    return present


def _unlink(connection: Connection, model: ModelRecord) -> None:
    """Take a model out of the order of rollbacks."""
    successors = update(model_records).filter_by(replaced_id=model.id)
    connection.execute(successors.values(replaced_id=model.replaced_id))

"""The user's choice of the model that answers. Each choice pins its target until it is released."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import Connection

from scorestyle.errors import ConflictError, NotFoundError
from scorestyle.learning.starter import STARTER_TARGETS, starter_card
from scorestyle.store import publishing
from scorestyle.store.database import Database
from scorestyle.store.models import ModelRecord, published_models


@dataclass(frozen=True)
class TargetStatus:
    """Which model answers for a target."""

    target: str
    """The label that is predicted."""
    published: ModelRecord | None
    """The library's own model. It answers if it is usable; otherwise the starter does."""
    starter: dict[str, Any] | None
    """The card of the model that comes with the package."""
    pinned: bool
    """Whether the user chose what answers, so that the scheduler changes nothing."""


def list_targets(database: Database) -> list[TargetStatus]:
    """Return the status of each target that has a model."""
    with database.read() as connection:
        names = dict.fromkeys([*STARTER_TARGETS, *published_models(connection)])
        return [_status(connection, name) for name in names]


def publish(database: Database, model_id: int, *, replaces: int | str | None = None) -> ModelRecord:
    """Let a stored model answer for its target.

    If ``replaces`` is given, as an id or ``"starter"``, that model must be the one in use.
    """
    with database.write() as connection:
        return publishing.publish_model(connection, model_id, replaces=replaces)


def withdraw(
    database: Database, target: str, *, model_id: int | None = None, repeatable: bool = True
) -> TargetStatus:
    """Roll back: return to the model before the published one, and in the end to the starter.

    Parameters
    ----------
    model_id
        If given, the model that must be the published one.
    repeatable
        If false, a rollback straight after another needs ``model_id``. A request that a network
        delivered twice then withdraws one model.
    """
    target = target.strip().lower()
    with database.write() as connection:
        publishing.lock_models(connection)
        present = published_models(connection).get(target)
        again = publishing.pinned_targets(connection).get(target) == "rollback"
        if present and again and model_id is None and not repeatable:
            raise ConflictError(
                f"{target} was rolled back to model {present.id} already; "
                f'to withdraw that one too, name it: "model": {present.id}'
            )
        publishing.roll_back(connection, target, withdraws=model_id)
        return _status(connection, target)


def use_starter(database: Database, target: str, *, model_id: int | None = None) -> TargetStatus:
    """Let the starter model answer. A published model must be ``model_id``, if that is given."""
    target = target.strip().lower()
    starter_card(target)  # refuses a target that has no starter
    with database.write() as connection:
        publishing.choose_starter(connection, target, withdraws=model_id)
        return _status(connection, target)


def release(database: Database, target: str) -> TargetStatus:
    """Unpin a target: the scheduler may again publish a model that passes its test."""
    target = target.strip().lower()
    with database.write() as connection:
        pinned = publishing.pinned_targets(connection)
        known = dict.fromkeys([*STARTER_TARGETS, *published_models(connection), *pinned])
        if target not in known:
            raise NotFoundError(f"there is no model for {target!r}, only for {', '.join(known)}")
        publishing.set_pin(connection, target, None)
        return _status(connection, target)


def discard(database: Database, model_id: int) -> ModelRecord:
    """Delete a stored model that is not published, and return its record."""
    with database.write() as connection:
        return publishing.remove_model(connection, model_id)


def _status(connection: Connection, target: str) -> TargetStatus:
    return TargetStatus(
        target=target,
        published=published_models(connection).get(target),
        starter=starter_card(target) if target in STARTER_TARGETS else None,
        pinned=target in publishing.pinned_targets(connection),
    )

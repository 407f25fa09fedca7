"""Stored models. Each target has at most one in the state ``published``."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, delete, func, insert, select, update

from scorestyle.errors import ConflictError, NotFoundError
from scorestyle.extraction import FEATURE_VERSION
from scorestyle.store.columns import MAX_ID, iso_time
from scorestyle.store.database import serialize
from scorestyle.store.schema.models import model_files, model_records


@dataclass(frozen=True)
class ModelRecord:
    """A row of the ``models`` view."""

    id: int
    target: str
    corpus: str | None
    recipe: str
    state: str  # published, retired, rejected or demo
    feature_version: int
    data_fingerprint: str
    scores: int
    classes: list[str]
    #: Of a twin that was fitted without a fifth of the works, on those works' scores.
    accuracy: float | None
    balanced_accuracy: float | None
    tested_scores: int
    versions: dict[str, str]
    note: str | None
    replaced_id: int | None
    created_at: str

    @property
    def is_usable(self) -> bool:
        """Whether it learned from features of today's version."""
        return self.feature_version == FEATURE_VERSION


_MODELS = select(*(model_records.c[field.name] for field in fields(ModelRecord)))


def save_model(
    connection: Connection, weights: bytes, learned_labels: Mapping[str, str], **columns: Any
) -> int:
    """Store a model, and return its id."""
    values = {**columns, "feature_version": FEATURE_VERSION, "created_at": datetime.now(UTC)}
    statement = insert(model_records).values(values).returning(model_records.c.id)
    model_id = connection.execute(statement).scalar_one()
    files = {"model_id": model_id, "weights": weights, "learned_labels": dict(learned_labels)}
    connection.execute(insert(model_files), files)
    return model_id


def list_models(
    connection: Connection, *, limit: int | None = None, offset: int = 0
) -> list[ModelRecord]:
    """Return models, newest first."""
    query = _MODELS.order_by(model_records.c.id.desc()).limit(limit).offset(offset)
    return _records(connection, query)


def count_models(connection: Connection) -> int:
    """Return how many models are stored."""
    return connection.execute(select(func.count()).select_from(model_records)).scalar_one()


def get_model(connection: Connection, model_id: int) -> ModelRecord:
    """Return one model."""
    if 0 < model_id <= MAX_ID:
        for model in _records(connection, _MODELS.where(model_records.c.id == model_id)):
            return model
    raise NotFoundError(f"there is no model {model_id}")


def published_models(connection: Connection) -> dict[str, ModelRecord]:
    """Return the published models by target."""
    query = _MODELS.where(model_records.c.state == "published").order_by(model_records.c.target)
    return {model.target: model for model in _records(connection, query)}


def has_learned(connection: Connection, target: str, data_fingerprint: str) -> bool:
    """Tell whether any model of the target was fitted on this very data."""
    query = select(model_records.c.id).filter_by(
        target=target, data_fingerprint=data_fingerprint, feature_version=FEATURE_VERSION
    )
    return connection.scalar(query.limit(1)) is not None


def model_weights(connection: Connection, model_id: int) -> bytes:
    """Return what the model's recipe can load."""
    query = select(model_files.c.weights).filter_by(model_id=model_id)
    return connection.execute(query).scalar_one()


def learned_labels(connection: Connection, model_id: int) -> dict[str, str]:
    """Return the labels that the model learned, by content hash."""
    query = select(model_files.c.learned_labels).filter_by(model_id=model_id)
    return connection.execute(query).scalar_one()


def lock_models(connection: Connection) -> None:
    """Keep others from publishing until this transaction ends."""
    serialize(connection, "models")


def publish_model(connection: Connection, model_id: int) -> ModelRecord:
    """Serve this model for its target from now on."""
    lock_models(connection)
    model = get_model(connection, model_id)
    if model.state != "published":
        present = published_models(connection).get(model.target)
        _replace(connection, present, model, replaced_id=present and present.id)
    return get_model(connection, model_id)


def roll_back(connection: Connection, target: str) -> ModelRecord | None:
    """Return to the model that the published one replaced, or to none if it was the first."""
    lock_models(connection)
    present = published_models(connection).get(target)
    if present is None:
        raise NotFoundError(f"no model is published for {target!r}")
    if present.replaced_id is None:
        _set(connection, present.id, state="retired")
        return None
    _replace(connection, present, get_model(connection, present.replaced_id))
    return get_model(connection, present.replaced_id)


def remove_model(connection: Connection, model_id: int) -> None:
    """Delete a model that is not published."""
    lock_models(connection)
    model = get_model(connection, model_id)
    if model.state == "published":
        raise ConflictError(f"model {model_id} is published; roll it back or publish another")
    successors = update(model_records).filter_by(replaced_id=model_id)
    connection.execute(successors.values(replaced_id=model.replaced_id))
    connection.execute(delete(model_files).filter_by(model_id=model_id))
    connection.execute(delete(model_records).filter_by(id=model_id))


def _replace(
    connection: Connection, present: ModelRecord | None, model: ModelRecord, **values: object
) -> None:
    if not model.is_usable:
        raise ConflictError(
            f"model {model.id} learned from features of version {model.feature_version}, not "
            f"{FEATURE_VERSION}; run `scorestyle train --target {model.target}` instead"
        )
    if present:
        _set(connection, present.id, state="retired")
    _set(connection, model.id, state="published", **values)


def _set(connection: Connection, model_id: int, **values: object) -> None:
    connection.execute(update(model_records).filter_by(id=model_id).values(values))


def _records(connection: Connection, query: Select) -> list[ModelRecord]:
    rows = connection.execute(query).mappings()
    return [ModelRecord(**{**row, "created_at": iso_time(row["created_at"])}) for row in rows]

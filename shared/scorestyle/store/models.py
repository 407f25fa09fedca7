"""Stored models and their records."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import Connection, Select, func, insert, select, update

from scorestyle.errors import NotFoundError
from scorestyle.learning.versions import changed_features
from scorestyle.store.columns import MAX_ID, iso_time
from scorestyle.store.database import chunks
from scorestyle.store.schema.models import model_files, model_pins, model_records
from scorestyle.store.schema.scores import entries


@dataclass(frozen=True)
class ModelRecord:
    """A stored model. Its measures are those of a twin fitted without a fifth of the works."""

    id: int
    """Its number in this library."""
    target: str
    """The label that it predicts."""
    corpus: str | None
    """The corpora that it learned from; null for all."""
    selection: dict[str, Any] | None
    """The corpora and the conditions that chose its scores; null for an imported model."""
    recipe: str
    """How it was fitted."""
    state: str
    """`published` (it answers for its target), `retired` (it did), `unpublished`, `rejected` (by
    the scheduler) or `demo`."""
    pinned: bool
    """Whether it is published by the user's choice, which the scheduler leaves alone."""
    automatic: bool
    """Whether it stands in for the starter model by the scheduler's decision. The starter then
    still answers for music outside its repertoire."""
    reads: dict[str, int]
    """The version of each feature family and array group that it reads."""
    feature_version: int
    """Always 1; `reads` has the versions."""
    data_fingerprint: str
    """A hash of its recipe, its scores and their labels."""
    seed: int
    """Decided which works were held out."""
    scores: int
    """How many scores it learned from."""
    classes: list[str]
    """The labels that it can give; none for a numeric target."""
    accuracy: float | None
    """The share of held-out scores that got their own class."""
    balanced_accuracy: float | None
    """The mean of that share over the classes."""
    mean_error: float | None
    """For a numeric target, the mean absolute error on held-out scores."""
    baseline_error: float | None
    """The mean error of always giving their median."""
    coverage: float | None
    """The share of them whose interval held the truth."""
    tested_scores: int
    """How many scores were held out."""
    versions: dict[str, str]
    """Of the programs that fitted it."""
    note: str | None
    """Why it was rejected or has no measures, and what was left out."""
    replaced_id: int | None
    """The model that a rollback returns to; null for the starter."""
    created_at: str
    """When it was stored, in ISO 8601."""

    @property
    def is_usable(self) -> bool:
        """Whether the features that it reads are as they were when it learned."""
        return not changed_features(self.reads)


@dataclass(frozen=True)
class LearnedScore:
    """A score that a model learned from."""

    sha256: str
    """The hash of its file."""
    label: str
    """The label that the model learned for it."""
    id: int | None
    """A stored score with this content; null if the library has none."""
    path: str | None
    """That score's path."""


_is_pinned = (model_records.c.state == "published") & model_records.c.target.in_(
    select(model_pins.c.target)
)
_MODELS = select(
    *(model_records.c[field.name] for field in fields(ModelRecord) if field.name != "pinned"),
    _is_pinned.label("pinned"),
)


def save_model(
    connection: Connection,
    weights: bytes,
    labels: Mapping[str, str],
    repertoire: bytes | None = None,
    **columns: Any,
) -> ModelRecord:
    """Store a model with the labels that it learned, by content hash."""
    values = {"feature_version": 1, "created_at": datetime.now(UTC), "scores": len(labels)}
    statement = insert(model_records).values(**values, **columns)
    model_id = connection.execute(statement.returning(model_records.c.id)).scalar_one()
    files = {"weights": weights, "learned_labels": dict(labels), "repertoire": repertoire}
    connection.execute(insert(model_files), {"model_id": model_id, **files})
    return get_model(connection, model_id)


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
    """Return one model, or raise NotFoundError."""
    if 0 < model_id <= MAX_ID:
        for model in _records(connection, _MODELS.where(model_records.c.id == model_id)):
            return model
    raise NotFoundError(f"there is no model {model_id}")


def published_models(connection: Connection) -> dict[str, ModelRecord]:
    """Return the published models by target."""
    query = _MODELS.where(model_records.c.state == "published").order_by(model_records.c.target)
    return {model.target: model for model in _records(connection, query)}


def has_learned(connection: Connection, target: str, data_fingerprint: str) -> bool:
    """Tell whether a usable model of this very data has been published or rejected."""
    query = _MODELS.where(
        model_records.c.target == target,
        model_records.c.data_fingerprint == data_fingerprint,
        model_records.c.state.in_(["published", "retired", "rejected"]),
    )
    return any(model.is_usable for model in _records(connection, query))


def has_rejected_refit(connection: Connection, model: ModelRecord) -> bool:
    """Tell whether the scheduler has since fitted, and rejected, a usable model of its target."""
    query = _MODELS.where(
        model_records.c.target == model.target,
        model_records.c.id > model.id,
        model_records.c.state == "rejected",
    )
    return any(later.is_usable for later in _records(connection, query))


def model_weights(connection: Connection, model_id: int) -> bytes:
    """Return what the model's recipe can load."""
    return _file(connection, model_id, "weights")


def learned_labels(connection: Connection, model_id: int) -> dict[str, str]:
    """Return the labels that the model learned, by content hash."""
    return _file(connection, model_id, "learned_labels")


def learned_scores(
    connection: Connection, model_id: int, *, limit: int | None = None, offset: int = 0
) -> list[LearnedScore]:
    """Return the scores that a model learned from, in the order of their hashes."""
    labels = learned_labels(connection, model_id)
    hashes = sorted(labels)[offset:][:limit]
    query = select(*entries.c["sha256", "id", "path"]).order_by(entries.c.id.desc())
    stored = {
        row.sha256: (row.id, row.path)
        for chunk in chunks(hashes)
        for row in connection.execute(query.where(entries.c.sha256.in_(chunk)))
    }
    return [LearnedScore(h, labels[h], *stored.get(h, (None, None))) for h in hashes]


def follow_renamed_corpus(connection: Connection, old: str, new: str) -> None:
    """Let the models of a corpus go on being retrained under its new name."""
    for model in list_models(connection):
        if model.selection and old in model.selection["corpora"]:
            names = (new if name == old else name for name in model.selection["corpora"])
            corpora = list(dict.fromkeys(names))
            selection = {**model.selection, "corpora": corpora}
            update_model(connection, model.id, selection=selection, corpus=", ".join(corpora))


def update_model(connection: Connection, model_id: int, **values: object) -> None:
    """Set columns of a model's record."""
    connection.execute(update(model_records).filter_by(id=model_id).values(values))


def _file(connection: Connection, model_id: int, column: str) -> Any:
    value = connection.scalar(select(model_files.c[column]).filter_by(model_id=model_id))
    if value is None:
        raise NotFoundError(f"there is no model {model_id}")
    return value


def _records(connection: Connection, query: Select) -> list[ModelRecord]:
    rows = connection.execute(query).mappings()
    return [ModelRecord(**{**row, "created_at": iso_time(row["created_at"])}) for row in rows]

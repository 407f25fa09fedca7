"""The tables of models."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
    false,
)

from scorestyle.store.columns import StorableText as Text
from scorestyle.store.schema.base import metadata, required

model_records = Table(
    "model_records",
    metadata,
    Column("id", Integer, primary_key=True),
    required("target", Text),
    Column("corpus", Text),
    required("recipe", Text),
    Column("state", Text, nullable=False, index=True),
    required("feature_version", Integer),
    required("data_fingerprint", Text),
    required("scores", Integer),
    required("classes", JSON),
    Column("accuracy", Double),
    Column("balanced_accuracy", Double),
    required("tested_scores", Integer),
    required("versions", JSON),
    Column("note", Text),
    Column("replaced_id", Integer),  # the model that a rollback returns to
    required("created_at", DateTime(timezone=True)),
    Column("selection", JSON(none_as_null=True)),  # NULL for an imported model
    Column("reads", JSON, nullable=False, server_default="{}"),
    Column("seed", Integer, nullable=False, server_default="0"),
    Column("mean_error", Double),
    Column("baseline_error", Double),
    Column("coverage", Double),
    Column("automatic", Boolean, nullable=False, server_default=false()),
    sqlite_autoincrement=True,
)

model_files = Table(
    "model_files",
    metadata,
    Column("model_id", ForeignKey("model_records.id"), primary_key=True),
    required("weights", LargeBinary),
    required("learned_labels", JSON),  # by content hash
    Column("repertoire", LargeBinary),  # of an automatic model
)

#: The targets whose model the user has chosen, so that the scheduler leaves them alone.
model_pins = Table(
    "model_pins",
    metadata,
    Column("target", Text, primary_key=True),
    required("action", Text),  # train, publish, rollback or starter
)

"""The tables of models."""

from sqlalchemy import (
    JSON,
    Column,
    DateTime,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    Table,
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
    sqlite_autoincrement=True,
)

model_files = Table(
    "model_files",
    metadata,
    Column("model_id", ForeignKey("model_records.id"), primary_key=True),
    required("weights", LargeBinary),
    required("learned_labels", JSON),  # by content hash
)

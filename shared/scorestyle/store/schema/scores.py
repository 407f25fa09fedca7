"""The tables of scores, their features and their labels."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
)

from scorestyle.extraction import FEATURES
from scorestyle.store.columns import StorableText as Text
from scorestyle.store.schema.base import metadata, required


def _hash_key(name: str = "sha256", parent: str = "contents") -> Column[str]:
    return Column(name, String(64), ForeignKey(f"{parent}.sha256"), primary_key=True)


contents = Table(
    "contents",
    metadata,
    Column("sha256", String(64), primary_key=True),
    required("data", LargeBinary),  # zstandard
)

#: What reading a content gave. The bulky arrays and the SQL columns have tables of their own,
#: so that a scan of one does not drag the others along.
profiles = Table(
    "profiles",
    metadata,
    _hash_key(),
    Column("feature_version", Integer, nullable=False, index=True),
    required("file_name", Text),  # its suffix chooses the reader when it is read again
    required("format", Text),
    required("note_count", Integer),
    required("instrumentation", Text),
    required("header", JSON),
)

profile_sketches = Table(
    "profile_sketches",
    metadata,
    _hash_key(parent="profiles"),
    required("named", LargeBinary),
    required("fingerprint", LargeBinary),
)

profile_arrays = Table(
    "profile_arrays",
    metadata,
    _hash_key(parent="profiles"),
    required("patterns", LargeBinary),
    required("tokens", LargeBinary),
)

feature_values = Table(
    "feature_values",
    metadata,
    _hash_key(parent="profiles"),
    *(Column(feature.name, Double) for feature in FEATURES),
)

duplicate_pairs = Table(
    "duplicate_pairs", metadata, _hash_key("first", "profiles"), _hash_key("second", "profiles")
)

#: A content's place in a corpus, with its labels.
entries = Table(
    "entries",
    metadata,
    Column("id", Integer, primary_key=True),
    required("corpus", Text),
    Column("sha256", String(64), ForeignKey("profiles.sha256"), nullable=False, index=True),
    Column("origin", Text),  # the source; NULL for an upload or a file from several sources
    required("source_name", Text),  # as the folder above its path, it may name the composer
    required("path", Text),
    Column("title", Text),
    Column("composer", Text),
    Column("period", Text),
    Column("work", Text),
    Column("linked_work", Text),  # the work of its duplicates, where none was given
    required("is_linked", Boolean),  # whether its duplicates were sought since it changed
    required("other_labels", JSON),
    required("given_labels", JSON),
    Column("label_note", Text),
    required("changed_at", Double),
    UniqueConstraint("corpus", "sha256"),
    sqlite_autoincrement=True,
)

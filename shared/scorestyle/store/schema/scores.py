"""The tables of scores and their labels. Features have tables of their own: see ``extracts``."""

from sqlalchemy import (
    JSON,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    String,
    Table,
    UniqueConstraint,
)

from scorestyle.store.columns import StorableText as Text
from scorestyle.store.schema.base import metadata, required


def _hash_key(name: str = "sha256", parent: str = "contents") -> Column[str]:
    return Column(name, String(64), ForeignKey(f"{parent}.sha256"), primary_key=True)


#: A file's bytes, kept once however many corpora hold it.
contents = Table(
    "contents",
    metadata,
    Column("sha256", String(64), primary_key=True),
    required("data", LargeBinary),  # zstandard
)

#: What reading a content gave, apart from its features.
profiles = Table(
    "profiles",
    metadata,
    _hash_key(),
    required("file_name", Text),  # its suffix chooses the reader when it is read again
    required("format", Text),
    required("note_count", Integer),
    required("instrumentation", Text),
    required("header", JSON),
)

#: What has been extracted from a content. One narrow row answers for all families at once.
extract_states = Table(
    "extract_states",
    metadata,
    _hash_key(parent="profiles"),
    required("reader_version", Integer),
    required("tags", Text),  # the ``Layout.tag`` of each stored family and group, end to end
)

#: The families and groups that have a table, each as it was last defined.
extract_layouts = Table(
    "extract_layouts",
    metadata,
    Column("name", Text, primary_key=True),
    required("version", Integer),
    required("features", JSON),  # their names; empty for a group
)

duplicate_pairs = Table(
    "duplicate_pairs",
    metadata,
    _hash_key("first", "profiles"),
    _hash_key("second", "profiles"),
    Index("ix_duplicate_pairs_second", "second"),
)

#: A content's place in a corpus, with its labels. Times are seconds on the database's clock.
entries = Table(
    "entries",
    metadata,
    Column("id", Integer, primary_key=True),
    required("corpus", Text),
    Column("sha256", String(64), ForeignKey("profiles.sha256"), nullable=False, index=True),
    Column("origin", Text),  # the source; NULL for an upload
    required("source_name", Text),  # as the folder above its path, it may name the composer
    required("path", Text),
    Column("title", Text),
    Column("composer", Text),
    Column("period", Text),
    Column("work", Text),
    Column("linked_work", Text),  # the work of its duplicates, where none was given
    required("is_linked", Boolean),  # whether its duplicates were sought since it changed
    required("other_labels", JSON),
    required("given_labels", JSON),  # "" for a label that the user took away
    Column("label_note", Text),
    Column("changed_at", Double, nullable=False, index=True),
    Column("year", Integer),
    required("name", Text, ""),  # the title with its work and movement
    required("instrumentation", Text, ""),  # as a label states it, or else as inferred
    required("search_text", Text, ""),  # all that search looks at, without case or accents
    required("label_provenance", JSON, dict),  # who gave each label, and when
    required("added_at", Double, 0.0),  # when the job that stored it was asked for
    required("listed_at", Double, 0.0),  # the same, for the latest job that found it
    UniqueConstraint("corpus", "sha256"),
    Index("ix_entries_place", "corpus", "path"),
    sqlite_autoincrement=True,
)

#: What the user removed, so that neither an older job nor a scheduled one brings it back.
removals = Table(
    "removals",
    metadata,
    Column("corpus", Text, primary_key=True),
    Column("sha256", String(64), primary_key=True),  # "" for the whole corpus
    required("removed_at", Double),
)

"""A table for each feature family and array group; years, search and the history of labels."""

import zlib
from typing import Any

import sqlalchemy as sa
from alembic import op

from scorestyle_migrations.versions.r0001_first_schema import FEATURES

revision = "0002"
down_revision = "0001"

_PREFIXES = {"rhythm": "r_", "pitch": "p_", "melody": "m_", "harmony": "h_"}
_FAMILIES = {
    family: [name for name in FEATURES if name.startswith(prefix)]
    for family, prefix in _PREFIXES.items()
}
#: The table in which each group was a column.
_GROUPS = {
    "fingerprint": "profile_sketches",
    "patterns": "profile_arrays",
    "tokens": "profile_arrays",
}

_SCORES_VIEW = """
    SELECT e.id, e.corpus, e.path, e.title, e.composer, e.period,
        coalesce(e.linked_work, e.work) AS work, p.format, p.note_count, e.instrumentation,
        e.sha256, e.label_note, 1 AS feature_version, e.year
    FROM entries e JOIN profiles p ON p.sha256 = e.sha256"""

#: Postgres has the other statistics that ``sql`` gives SQLite.
_MEDIAN = """
    CREATE FUNCTION scorestyle_median(float8[]) RETURNS float8 LANGUAGE sql IMMUTABLE
        AS 'SELECT percentile_cont(0.5) WITHIN GROUP (ORDER BY value) FROM unnest($1) AS value';
    CREATE AGGREGATE median(float8) (
        sfunc = array_append, stype = float8[], finalfunc = scorestyle_median, initcond = '{}'
    )"""


def upgrade() -> None:
    """Move every stored value; nothing has to be extracted again."""
    _extend_entries()
    _move_extracts()
    _record_extracts()
    _replace_view("scores", _SCORES_VIEW)
    columns = ", ".join(
        f"{family}.v{at} AS {name}"
        for family, names in _FAMILIES.items()
        for at, name in enumerate(names, 1)
    )
    joins = " ".join(f"JOIN extracted_{f} {f} ON {f}.sha256 = e.sha256" for f in _FAMILIES)
    _replace_view("features", f"SELECT e.id AS score_id, {columns} FROM entries e {joins}")
    for table in ("feature_values", "profile_arrays", "profile_sketches"):
        op.drop_table(table)
    op.drop_index("ix_profiles_feature_version")
    op.drop_column("profiles", "feature_version")
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":
        has_own_median = connection.scalar(sa.text("SELECT to_regprocedure('median(float8)')"))
        if not has_own_median:
            op.execute(_MEDIAN)


def _extend_entries() -> None:
    """The store fills the new texts and the year once all migrations have run."""
    op.add_column("entries", sa.Column("year", sa.Integer()))
    added: list[tuple[str, Any, str]] = [
        ("name", sa.Text(), ""),
        ("instrumentation", sa.Text(), ""),
        ("search_text", sa.Text(), ""),
        ("label_provenance", sa.JSON(), "{}"),
        ("added_at", sa.Double(), "0"),
        ("listed_at", sa.Double(), "0"),
    ]
    for name, kind, default in added:
        op.add_column("entries", sa.Column(name, kind, nullable=False, server_default=default))
    op.create_index("ix_entries_changed_at", "entries", ["changed_at"])
    op.create_index("ix_entries_place", "entries", ["corpus", "path"])
    op.create_index("ix_duplicate_pairs_second", "duplicate_pairs", ["second"])
    op.create_table(
        "removals",
        sa.Column("corpus", sa.Text(), primary_key=True),
        sa.Column("sha256", sa.String(64), primary_key=True),
        sa.Column("removed_at", sa.Double(), nullable=False),
    )


def _move_extracts() -> None:
    for family, names in _FAMILIES.items():
        _create_extract_table(family, len(names))
        packed = f"substr(s.named, {8 * FEATURES.index(names[0]) + 1}, {8 * len(names)})"
        op.execute(
            f"INSERT INTO extracted_{family} SELECT s.sha256, 1, {packed}, {', '.join(names)}"
            " FROM profile_sketches s JOIN feature_values f ON f.sha256 = s.sha256"
        )
    for group, table in _GROUPS.items():
        _create_extract_table(group, 0)
        op.execute(f"INSERT INTO extracted_{group} SELECT sha256, 1, {group} FROM {table}")


def _create_extract_table(name: str, width: int) -> None:
    op.create_table(
        f"extracted_{name}",
        sa.Column("sha256", sa.String(64), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("data", sa.LargeBinary(), nullable=False),
        *(sa.Column(f"v{at + 1}", sa.Double()) for at in range(width)),
    )


def _record_extracts() -> None:
    """The layouts are left out, so that the store adds them with the families' views."""
    op.create_table(
        "extract_layouts",
        sa.Column("name", sa.Text(), primary_key=True),
        sa.Column("version", sa.Integer(), nullable=False),
        sa.Column("features", sa.JSON(), nullable=False),
    )
    op.create_table(
        "extract_states",
        sa.Column("sha256", sa.String(64), sa.ForeignKey("profiles.sha256"), primary_key=True),
        sa.Column("reader_version", sa.Integer(), nullable=False),
        sa.Column("tags", sa.Text(), nullable=False),
    )
    tags = "".join(
        f"<{name} 1 {zlib.crc32(' '.join(_FAMILIES.get(name, ())).encode()):x}>"
        for name in sorted([*_FAMILIES, *_GROUPS])
    )
    op.execute(f"INSERT INTO extract_states SELECT sha256, 1, '{tags}' FROM profiles")


def _replace_view(name: str, query: str) -> None:
    if op.get_bind().dialect.name == "sqlite":
        op.execute(f"DROP VIEW {name}")
        op.execute(f"CREATE VIEW {name} AS {query}")
    else:  # keeps the grants, and the views that users have laid over it
        op.execute(f"CREATE OR REPLACE VIEW {name} AS {query}")

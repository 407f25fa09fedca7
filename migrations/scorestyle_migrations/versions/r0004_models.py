"""Models record what they read and how their scores were chosen; the user's choice is pinned."""

from typing import Any

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"

_VIEW = """
    SELECT id, target, corpus, recipe, state, feature_version, data_fingerprint, scores,
        classes, accuracy, balanced_accuracy, tested_scores, versions, note, replaced_id,
        created_at, selection, reads, seed, mean_error, baseline_error, coverage, automatic,
        (state = 'published' AND target IN (SELECT target FROM model_pins)) AS pinned
    FROM model_records"""

_records = sa.table(
    "model_records",
    *map(sa.column, ("id", "target", "corpus", "recipe", "state", "feature_version")),
    sa.column("replaced_id"),
    sa.column("automatic", sa.Boolean()),
    sa.column("selection", sa.JSON()),
    sa.column("reads", sa.JSON()),
)


def upgrade() -> None:
    """Add the columns, and fill them in for the stored models."""
    for column in (
        sa.Column("selection", sa.JSON()),
        sa.Column("reads", sa.JSON(), nullable=False, server_default="{}"),
        sa.Column("seed", sa.Integer(), nullable=False, server_default="0"),
        sa.Column("mean_error", sa.Double()),
        sa.Column("baseline_error", sa.Double()),
        sa.Column("coverage", sa.Double()),
        sa.Column("automatic", sa.Boolean(), nullable=False, server_default=sa.false()),
    ):
        op.add_column("model_records", column)
    op.add_column("model_files", sa.Column("repertoire", sa.LargeBinary()))
    pins = op.create_table(
        "model_pins",
        sa.Column("target", sa.Text(), primary_key=True),
        sa.Column("action", sa.Text(), nullable=False),
    )
    connection = op.get_bind()
    if connection.dialect.name == "postgresql":  # replacing a view keeps the analyst's grant
        op.execute(f"CREATE OR REPLACE VIEW models AS {_VIEW}")
    else:
        op.execute("DROP VIEW IF EXISTS models")
        op.execute(f"CREATE VIEW models AS {_VIEW}")

    models = {row.id: row for row in connection.execute(sa.select(_records).order_by("id"))}
    earlier, automatic = _without_cycles(models), _automatic(connection, models)
    for model in models.values():
        corpora = [model.corpus] if model.corpus else []
        connection.execute(
            _records.update().where(_records.c.id == model.id),
            {
                "selection": {"corpora": corpora, "where": [], "ids": [], "text": ""},
                "reads": _reads(model),
                "automatic": model.id in automatic,
                "replaced_id": earlier[model.id],
            },
        )
    # Only a user's rollback or publish can have retired the newest model that was in use.
    newest = {m.target: m for m in models.values() if m.state in ("published", "retired")}
    chosen = [target for target, model in newest.items() if model.state == "retired"]
    op.bulk_insert(pins, [{"target": target, "action": "publish"} for target in chosen])


def _reads(model: Any) -> dict[str, int]:
    recipe = model.recipe.partition(":")[0]
    groups = {"default": ["patterns"], "thesis": []}.get(recipe, ["tokens"])
    return dict.fromkeys(["rhythm", "pitch", "melody", "harmony", *groups], model.feature_version)


def _automatic(connection: sa.Connection, models: dict[int, Any]) -> set[int]:
    """Return the models that the scheduler published with no model of the user's before them."""
    jobs = sa.table("job_records", sa.column("kind"), sa.column("notices", sa.JSON()))
    query = sa.select(jobs.c.notices).where(jobs.c.kind == "train")
    notices = {notice for of_job in connection.scalars(query) for notice in of_job}
    found: set[int] = set()
    for model in models.values():
        if f"model {model.id} published" in notices and model.replaced_id in {None, *found}:
            found.add(model.id)
    return {at for at in found if models[at].target in ("period", "composer")}


def _without_cycles(models: dict[int, Any]) -> dict[int, int | None]:
    """Return each model's ``replaced_id``, cut where rolling back would meet a model twice."""
    earlier = {model.id: model.replaced_id for model in models.values()}
    for first in sorted(models.values(), key=lambda model: model.state != "published"):
        at, met = first.id, {first.id}
        while earlier[at] in models.keys() - met:
            at = earlier[at]
            met.add(at)
        earlier[at] = None
    return earlier

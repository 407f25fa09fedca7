"""The migration of the models that release 0.1.0 stored."""

import json

from alembic import command
from sqlalchemy import text

from scorestyle.store import models
from scorestyle.store.migration import alembic_config
from scorestyle.store.publishing import pinned_targets, roll_back

#: Target, recipe, state and the model replaced. Publishing 1 after 2 had made a cycle.
STORED = [
    ("period", "default", "published", 2),
    ("period", "lda:n=2", "retired", 1),
    ("composer", "default", "retired", None),
    ("composer", "default", "published", 3),
    ("style", "thesis", "published", None),
]
INSERT_MODEL = """
    INSERT INTO model_records (target, recipe, state, replaced_id, corpus, feature_version,
        data_fingerprint, scores, classes, tested_scores, versions, created_at)
    VALUES (:a, :b, :c, :d, 'mine', 1, '', 6, '["x", "y"]', 0, '{}', '2026-01-01 00:00:00')"""
INSERT_JOB = """
    INSERT INTO job_records (kind, lane, state, description, request, listed, pending, stored,
        duplicates, skipped, failed, notices, attempts, lease_until, served_at, created_at)
    VALUES ('train', 'train', 'done', '', '{}', true, 0, 0, 0, 0, 0, :notices, 0, 0, 0,
        '2026-01-01 00:00:00')"""


def test_old_records_gain_what_they_read_and_keep_the_users_choice(either):
    database = either.database
    with database.engine.begin() as connection:
        command.upgrade(alembic_config(connection), "0001")
        connection.execute(text(INSERT_MODEL), [dict(zip("abcd", m, strict=True)) for m in STORED])
        notices = [{"notices": json.dumps([f"model {at} published"])} for at in (3, 4)]
        connection.execute(text(INSERT_JOB), notices)
    with database.write() as connection:
        records = models.list_models(connection)[::-1]
        assert all(m.is_usable and m.selection["corpora"] == ["mine"] for m in records)
        assert [list(m.reads)[-1] for m in records[:2]] == ["patterns", "tokens"]
        assert [m.id for m in records if m.automatic] == [3, 4]
        assert list(pinned_targets(connection)) == ["period"]
        assert roll_back(connection, "period").id == 2
        assert roll_back(connection, "period") is None

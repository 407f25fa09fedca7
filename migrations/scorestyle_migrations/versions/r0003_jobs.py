"""Tasks that Celery delivers take the place of leases on jobs and their files."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"

_LEASE = ("lease_owner", "lease_until", "attempts")


def upgrade() -> None:
    """Change the tables in place, and give each unfinished job the task that takes it up."""
    op.drop_index("ix_job_items_queue", "job_items")
    for table, names in {
        "job_records": ("lane", "served_at", *_LEASE),
        "job_items": _LEASE,
    }.items():
        for name in names:
            op.drop_column(table, name)
        op.add_column(table, sa.Column("asked_at", sa.Double(), nullable=False, server_default="0"))
    op.add_column("job_records", sa.Column("progress", sa.Double()))
    op.add_column("job_records", sa.Column("result", sa.JSON()))
    corrections = sa.Column("corrections", sa.JSON(), nullable=False, server_default="{}")
    op.add_column("job_items", corrections)
    op.add_column("job_items", sa.Column("task_id", sa.Integer()))
    op.create_index("ix_job_items_task", "job_items", ["job_id", "state", "task_id"])
    op.create_table(
        "job_tasks",
        sa.Column("id", sa.Integer(), primary_key=True),
        sa.Column("job_id", sa.Integer(), sa.ForeignKey("job_records.id"), nullable=False),
        sa.Column("name", sa.Text(), nullable=False),
        sa.Column("priority", sa.Integer(), nullable=False),
        sa.Column("attempts", sa.Integer(), nullable=False),
        sa.Column("is_running", sa.Boolean(), nullable=False),
        sa.Column("seen_at", sa.Double()),
        sqlite_autoincrement=True,
    )
    op.create_index("ix_job_tasks_job_id", "job_tasks", ["job_id"])
    op.create_table(
        "revoked_sessions",
        sa.Column("id", sa.Text(), primary_key=True),
        sa.Column("expires_at", sa.Double(), nullable=False),
    )
    op.execute(
        """
        INSERT INTO job_tasks (job_id, name, priority, attempts, is_running)
        SELECT id, CASE kind WHEN 'train' THEN 'train' ELSE 'list_files' END, 0, 0, false
        FROM job_records WHERE state IN ('queued', 'running') ORDER BY id
        """
    )

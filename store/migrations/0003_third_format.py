"""The third format: restored cases, a first look due at time 0, and schedules made in chat."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    # A first look used to be due at the proposal's creation, which a fast clock put in the future.
    op.execute("UPDATE cases SET due_at = 0 WHERE state = 'pending' AND due_at <= created_at")
    _create_schedules(op)


def _create_schedules(op: Operations) -> None:
    op.create_table(
        "schedules",
        sa.Column("name", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("owner", "body")),
        sa.Column("stopped_at", sa.BigInteger),
    )
    op.create_table(
        "schedule_receipts",
        sa.Column("proposal", sa.Text, primary_key=True),
        *(sa.Column(name, sa.Text, nullable=False) for name in ("name", "state", "record")),
    )

"""The third format: restored cases, a first look due at time 0, chat schedules and checks."""

import sqlalchemy as sa
from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    # A first look used to be due at the proposal's creation, which a fast clock put in the future.
    op.execute("UPDATE cases SET due_at = 0 WHERE state = 'pending' AND due_at <= created_at")
    _create_schedules(op)
    _create_check_keys(op)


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


def _create_check_keys(op: Operations) -> None:
    op.create_table(
        "check_keys",
        *(sa.Column(name, sa.Text, primary_key=True) for name in ("sweep", "key")),
        sa.Column("proposal", sa.Text, nullable=False),
        sa.Column("gone", sa.BigInteger, nullable=False),
    )

"""A case's status can say that it was restored, and its first look is due at time 0."""

from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    # A first look used to be due at the proposal's creation, which a fast clock put in the future.
    op.execute("UPDATE cases SET due_at = 0 WHERE state = 'pending' AND due_at <= created_at")

"""A case's status can say that it was restored, which an older okayed would not show."""

from alembic.operations import Operations


def upgrade(op: Operations) -> None:
    """No table changes."""

"""The receipts table."""

import sqlalchemy as sa


def receipts_table(name: str, metadata: sa.MetaData) -> sa.Table:
    return sa.Table(
        name,
        metadata,
        sa.Column("proposal_id", sa.Text, primary_key=True),
        sa.Column("login", sa.Text, nullable=False),
        sa.Column("document", sa.Text, nullable=False),
        sa.Column("record", sa.Text, nullable=False),
    )

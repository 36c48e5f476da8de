"""Buying's tables, which share the store's metadata and migrations."""

import sqlalchemy as sa

from okayed.store import tables
from okayed.store.tables import number_column, text_column

METADATA = tables.METADATA
"""Every table in the store. Import it from here, or buying's tables may not be in it yet."""

# Items that sweeps must not propose, until a date or until the hold is lifted.
holds = sa.Table(
    "holds",
    METADATA,
    text_column("target", key=True),
    text_column("sku", key=True),
    text_column("reason"),
    text_column("until", null=True),
)

# For each day, a JSON list of the SKUs that were sold out.
sold_out_days = sa.Table(
    "shelf_days",
    METADATA,
    text_column("target", key=True),
    text_column("day", key=True),
    text_column("sold_out"),
)

# Files that wait for their sender to answer a question.
unfiled = sa.Table(
    "unfiled",
    METADATA,
    text_column("key", key=True),
    number_column("expires_at"),
    text_column("body"),
    sa.Column("content", sa.LargeBinary, nullable=False),
)

# The item or supplier that a name printed on a supplier's documents stands for.
matches = sa.Table(
    "matches",
    METADATA,
    text_column("target", key=True),
    text_column("supplier", key=True),
    text_column("printed", key=True),
    text_column("meaning"),
)

"""The kinds of column in the shop's tables. Each is required unless it is marked nullable."""

from typing import Any

import sqlalchemy as sa

from okayed.bot.domain.plans import QUANTITY_PLACES


def text(name: str, *references: sa.ForeignKey, **options: Any) -> sa.Column[str]:
    return sa.Column(name, sa.Text, *references, **{"nullable": False, **options})


def whole(name: str, *references: sa.ForeignKey, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.BigInteger, *references, **{"nullable": False, **options})


def quantity(name: str, **options: Any) -> sa.Column[Any]:
    """SQLite keeps a fraction in an integer column as a float, whose 15 digits are enough."""
    kind = sa.BigInteger().with_variant(sa.Numeric(22, QUANTITY_PLACES), "postgresql")
    return sa.Column(name, kind, **{"nullable": False, **options})


def parent(name: str, table: str, **options: Any) -> sa.Column[int]:
    return sa.Column(name, sa.Integer, sa.ForeignKey(f"{table}.id"), **options)

"""Telling a bill in cases from a bill that overcharges."""

from decimal import Decimal

import pytest

from okayed.bot.buying.model.cases import billed_pieces


@pytest.mark.parametrize(
    ("description", "quantity", "each", "pieces"),
    [
        ("Oat milk 12 x 1L", 4, "15.60", 48),
        ("Oat milk 1L x12", 1, "15.60", 12),
        ("Oat milk, box of 6", 2, "8.40", 12),
        ("Oat milk 6-pack", 2, "7.80", 12),
        ("Oat milk, dozen", 2, "15.60", 24),
        ("Oat milk (case)", 2, "15.60", 24),
        ("Oat milk", 4, "18.00", 48),
        ("Oat milk 12 x 1L", 1, "-15.60", 12),
        ("Oat milk 12 x 1L", 24, "1.30", 24),
        ("Oat milk 12 x 1L", 48, "15.60", 48),
        ("Oat milk, 2-pack", 10, "2.00", 10),
        ("Oat milk", 1, "13.00", 1),
        ("Oat milk", 24, "1.90", 24),
    ],
)
def test_a_line_counts_cases_only_where_that_explains_its_price(
    description, quantity, each, pieces
):
    found = billed_pieces(
        description,
        quantity=Decimal(quantity),
        amount=quantity * Decimal(each),
        awaited=Decimal(48),
        unit_cost=Decimal("1.30"),
    )

    assert found == pieces

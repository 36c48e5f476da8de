from decimal import Decimal

import pytest

from okayed.bot.domain.money import Money
from okayed.bot.domain.rules import Rule, Rulebook

LIMIT = Rule("shop.purchase_order", Decimal(5000), "EUR", approvals=2)


@pytest.mark.parametrize(
    ("amount", "rates", "covered"),
    [
        (Money(Decimal(5000), "EUR"), {}, False),
        (Money(Decimal("5000.01"), "EUR"), {}, True),
        (Money(Decimal(-6000), "EUR"), {}, True),
        (Money(Decimal(4500), "GBP"), {("GBP", "EUR"): Decimal("1.20")}, True),
        (Money(Decimal(4100), "GBP"), {("GBP", "EUR"): Decimal("1.20")}, False),
        (Money(Decimal(4100), "GBP"), {("EUR", "GBP"): Decimal("0.80")}, True),
        (Money(Decimal(1), "GBP"), {}, True),
        (None, {}, True),
    ],
)
def test_an_amount_that_cannot_be_compared_takes_the_stricter_tier(amount, rates, covered):
    assert Rulebook((LIMIT,), rates).covers(LIMIT, amount) is covered


async def test_an_amount_far_from_the_usual_is_flagged(world):
    for quantity in range(10, 15):
        assert "Look twice" not in (await world.carry_out("bea", f"order {quantity} flour")).text

    assert "4 times the usual amount" in (await world.order(what="100 flour")).text


async def test_time_to_decide_runs_from_the_first_request(world):
    card = await world.order()
    world.clock.advance(days=3)
    await world.fill("bea", card, "Edit", {"Oat milk": "96"})
    await world.press("bea", world.latest(), "Approve")

    stats = await world.ask("bea", "stats")

    assert "100% edited" in stats.text
    assert "takes 3 days" in stats.text

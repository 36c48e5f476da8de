"""What anyone who may read stock is told about it."""

from dataclasses import replace
from datetime import timedelta

import pytest

from okayed.bot.buying.reorder.assessment import StoredSupply
from okayed.bot.buying.reorder.orders import order_intents
from okayed.bot.buying.reorder.reports import imbalances, late_orders, low_stock, outlook
from tests.support.positions import (
    COSTS,
    STOCK,
    TODAY,
    Goods,
    assessed,
    open_order,
    ordered,
    position,
    simulated_goods,
)


def test_low_stock_lists_the_most_urgent_and_counts_the_rest():
    shop = assessed(*(Goods(f"S{held}", on_hand=held) for held in (9, 900, 0, 20)))

    low = low_stock(shop, most=2)

    assert [row[0] for row in low.rows] == ["S0", "S9"]
    assert (low.title, low.truncated) == (
        "3 items low on stock, of 4 checked; 1 out of stock",
        True,
    )
    assert not low_stock(shop, most=3).truncated


@pytest.mark.parametrize("priced", [True, False])
def test_an_items_card_and_its_order_agree_on_delivery_time_and_level(priced):
    shop = assessed(*simulated_goods("promotions", seed=2, items=30), priced=priced)
    reasons = {}
    for intent in order_intents(shop, "shop"):
        reasons |= intent.grounds.reasons

    low = low_stock(shop, most=99)

    assert low.sources == ((STOCK, COSTS) if priced else (STOCK,))
    assert set() < set(ordered(shop)) <= {row[0] for row in low.rows}
    for sku, reason in reasons.items():
        assert outlook(shop, sku)[0].startswith(reason.partition("\n")[0])


def test_a_draft_gives_no_cover_and_leaves_the_item_low():
    shop = assessed(Goods(), orders=[open_order(397, draft=True)])

    text, chart = outlook(shop, "OAT")

    assert "0 on order + 397 in drafts = 397. The shelf is empty" in text
    assert "PO-1 is only a draft" in text
    assert "of cover" not in text
    assert set(chart.series[1].values) == {None, 0}
    assert [row[:6] for row in low_stock(shop, most=5).rows] == [("OAT", "Oat", 0, 0, 0, 397)]
    assert ordered(shop) == {}


def test_an_empty_shelf_is_listed_with_the_day_that_its_order_lands():
    shop = assessed(Goods(), orders=[open_order(397, due_in=3)])

    assert low_stock(shop, most=5).title == "1 item low on stock, of 1 checked; 1 out of stock"
    assert "The shelf is empty" in outlook(shop, "OAT")[0]
    assert "PO-1, for 397, is due 18 Jun." in outlook(shop, "OAT")[0]


@pytest.mark.parametrize(("due_in", "days"), [(4, 29), (6, 5), (-1, 5)])
def test_a_delivery_adds_to_the_cover_only_if_it_is_due_in_time(due_in, days):
    shop = assessed(Goods(on_hand=10), orders=[open_order(48, age=3, due_in=due_in)])

    assert f"has {days} days of cover" in outlook(shop, "OAT")[0]


def test_a_warehouse_that_is_out_is_named_beside_one_that_has_stock():
    shop = assessed(Goods(on_hand={"Shop": 0, "Depot": 900}), Goods("TEA", on_hand={"Shop": 0}))

    assert imbalances(shop) == ["Oat: Shop is out, while Depot has 900."]
    assert outlook(shop, "OAT")[0].endswith("Shop is out, while Depot has 900.")


def test_a_measured_items_quantities_have_their_unit():
    order = open_order(12.5, age=9, due_in=-2)
    order = replace(order, lines=(replace(order.lines[0], unit="kg"),))
    oats = Goods(on_hand={"Shop": 0, "Depot": 2.5}, unit="kg")
    shop = assessed(oats, orders=[order], known=StoredSupply(proposed={"OAT": 4}))

    text, _ = outlook(shop, "OAT")

    assert "= 15 kg." in text
    assert "PO-1, for 12.5 kg, was due" in text
    assert "Depot has 2.5 kg. An order for 4 kg awaits" in text
    assert "with 12.5 kg of Oat to come" in late_orders(shop.table.snapshot)[0]


def test_a_draft_is_not_said_to_be_due_in_time():
    text, _ = outlook(assessed(Goods(on_hand=10), orders=[open_order(48, draft=True)]), "OAT")

    assert "The shelf has 5 days of cover" in text


def test_only_the_lines_that_are_overdue_are_called_late():
    order = open_order(48, age=9, due_in=12)
    tea = replace(order.lines[0], sku="TEA", name="Tea", due_on=TODAY - timedelta(2))

    [late] = late_orders(position(Goods(), orders=[replace(order, lines=(*order.lines, tea))]))

    assert late == "PO-1 from Northfield is 2 days overdue (due 13 Jun), with 48 of Tea to come."


def test_an_item_stays_low_while_its_order_is_only_proposed():
    shop = assessed(Goods(on_hand=4), known=StoredSupply(proposed={"OAT": 48}))

    assert [row[0] for row in low_stock(shop, most=5).rows] == ["OAT"]
    assert outlook(shop, "OAT")[0].endswith("An order for 48 awaits a decision.")


def test_an_outlook_charts_deliveries_on_their_due_day():
    _, chart = outlook(assessed(Goods(), orders=[open_order(50, due_in=3)]), "OAT")
    stock = dict(zip(chart.labels, chart.series[1].values, strict=True))

    assert (stock["17 Jun"], stock["18 Jun"], stock["19 Jun"]) == (0, 50, 48)


def test_an_item_that_never_sold_has_an_outlook_and_no_chart():
    text, chart = outlook(assessed(Goods(sales=[], on_hand=2.5, offers=[])), "OAT")

    assert (text, chart) == ("No recent sales; 2.5 on hand − 0 reserved + 0 on order = 2.5.", None)


@pytest.mark.parametrize(
    ("order", "said"),
    [
        (open_order(48, received=8, age=9, due_in=-2), "2 days overdue (due 13 Jun), with 40 of"),
        (open_order(48, age=8), "is 1 day overdue (due 14 Jun), with 48 of Oat to come"),
        (open_order(48, age=2, draft=True), "is still a draft after 2 days"),
    ],
)
def test_an_order_that_should_have_come_is_named(order, said):
    (sentence,) = late_orders(position(Goods(), orders=[order]))

    assert sentence.startswith("PO-1 from Northfield")
    assert said in sentence


@pytest.mark.parametrize(
    "order",
    [
        open_order(48, age=7),
        open_order(48, age=1, draft=True),
        open_order(48, age=30, due_in=0),
        open_order(48, age=30, received=48),
        open_order(48, age=30, closed=True),
    ],
)
def test_an_order_that_is_on_time_or_finished_is_not_late(order):
    assert late_orders(position(Goods(), orders=[order])) == []

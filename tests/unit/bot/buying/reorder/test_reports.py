"""What anyone who may read stock is told about it."""

import pytest

from okayed.bot.buying.reorder.assessment import StoredSupply
from okayed.bot.buying.reorder.reports import late_orders, low_stock, outlook
from tests.support.positions import (
    STOCK,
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
    assert (low.title, low.truncated) == ("3 items low on stock, of 4 checked", True)
    assert not low_stock(shop, most=3).truncated


def test_reports_are_the_same_with_and_without_costs():
    goods = simulated_goods("promotions", seed=2, items=30)
    priced, unpriced = assessed(*goods), assessed(*goods, priced=False)

    low = low_stock(priced, most=99)

    assert low == low_stock(unpriced, most=99)
    assert low.sources == (STOCK,)
    assert set() < {row[0] for row in low.rows} <= set(ordered(priced))
    assert all(outlook(priced, item.sku) == outlook(unpriced, item.sku) for item in goods)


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
        (open_order(48, age=8), "was ordered 8 days ago and delivery should take 7"),
        (open_order(48, age=8, draft=True), "is still a draft after 8 days"),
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
        open_order(48, age=7, draft=True),
        open_order(48, age=30, due_in=0),
        open_order(48, age=30, received=48),
        open_order(48, age=30, closed=True),
    ],
)
def test_an_order_that_is_on_time_or_finished_is_not_late(order):
    assert late_orders(position(Goods(), orders=[order])) == []

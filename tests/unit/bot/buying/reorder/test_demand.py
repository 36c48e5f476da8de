"""What counts as demand, and what the policy makes of it."""

from datetime import timedelta

import pytest

from okayed.bot.buying.reorder.assessment import StoredSupply
from okayed.bot.buying.reorder.reports import outlook
from tests.support.positions import TODAY, Goods, assessed, only_order, open_order, ordered

OLD_FAITHFUL = Goods("TEA", [1] * 364, on_hand=999)
"""Keeps a shop's records a year long."""


def said(*goods, **shop):
    return outlook(assessed(*goods, **shop), "OAT")[0]


def quantity(sales, **goods):
    return ordered(assessed(Goods(sales=sales, **goods), OLD_FAITHFUL)).get("OAT", 0)


def sold_out_for(days, *, every=1):
    return StoredSupply(
        sold_out={TODAY - timedelta(ago): ["OAT"] for ago in range(days, 0, -every)}
    )


@pytest.mark.parametrize(
    ("sales", "rate"),
    [
        ([1] * 30, "1.0"),
        ([10] + [0] * 13 + [10] + [0] * 14 + [10], "1.0"),
        ([1] * 29 + [1 - 6], "0.8"),
        ([1] * 200 + [1 - 6] + [1] * 10, "0.8"),
        ([30] + [0] * 20 + [-6] + [0] * 8, "0.8"),
    ],
)
def test_the_rate_shown_is_the_last_30_days_net_of_returns(sales, rate):
    assert said(Goods(sales=sales)).startswith(f"Sells {rate} a day")


def test_weekly_sales_are_drawn_unless_they_are_level():
    assert " ▄▄▄▄▄▄▇▇; " in said(Goods(sales=[1] * 46 + [2] * 14))
    assert said(Goods(sales=[2] * 60)).startswith("Sells 2.0 a day; ")


@pytest.mark.parametrize("days_later", [1, 9, 45])
def test_a_huge_order_cancelled_on_a_later_day_is_not_demand(days_later):
    sales = [2] * 120
    sales[-5 - days_later] += 80_995
    sales[-5] -= 80_995

    assert quantity(sales) == pytest.approx(quantity([2] * 120), abs=4)


def test_two_returns_never_reverse_the_same_sale():
    assert quantity([2] * 90 + [900, 2, 900, 2, -900, -900, 2]) < 1.5 * quantity([2] * 97)


def test_a_return_with_no_sale_on_record_makes_no_negative_demand():
    assert said(Goods(sales=[-50] + [0] * 29)).startswith("No recent sales")


def test_one_freak_day_counts_for_less_than_its_size():
    freak = quantity([5] * 300 + [3_000] + [5] * 10)

    assert quantity([5] * 311) < freak < 1_000


def test_large_orders_that_recur_are_planned_for_in_full():
    weekly_bulk = [1, 1, 1, 100, 1, 1, 1] * 30

    assert quantity(weekly_bulk, on_hand=105) > 200


def test_an_item_sold_once_is_not_restocked_on_that_evidence():
    assert quantity([500, 0, 0]) == 0


def test_a_slow_but_regular_seller_is_kept_in_stock():
    assert 1 <= quantity(([1] + [0] * 19) * 15) <= 6


def test_a_new_item_is_judged_on_the_days_since_its_launch():
    assert said(Goods(sales=[5] * 10), OLD_FAITHFUL).startswith("Sells 5.0 a day over 10 days")
    assert quantity([5] * 10) == pytest.approx(quantity([5] * 364), rel=0.1)


def test_a_dead_item_is_neither_ordered_nor_listed():
    assessment = assessed(Goods(sales=[9] * 200 + [0] * 90, offers=[]), OLD_FAITHFUL)

    assert (ordered(assessment), assessment.skipped) == ({}, [])


def test_a_dead_item_is_still_ordered_for_those_who_reserved_it():
    assert quantity([0] * 200, on_hand=1, reserved=6) == 5


def test_an_item_that_stopped_selling_is_reordered_only_when_none_is_left():
    stopped = [9] * 200 + [0] * 50

    assert quantity(stopped, on_hand=2) == 0
    assert 0 < quantity(stopped) < quantity([9] * 250) / 2


def test_months_of_cover_at_the_present_pace_are_not_topped_up():
    assert quantity([40] * 200 + [0] * 29 + [1] + [0] * 5, on_hand=30) == 0


@pytest.mark.parametrize("every", [1, 3])
def test_sold_out_days_do_not_lower_the_rate(every):
    emptied = Goods(sales=[4] * 100 + [0] * 20)

    intent = only_order(emptied, known=sold_out_for(19, every=every))

    assert "Sells 3.6 a day (not counting 19 sold-out days)" in intent.grounds.reasons["OAT"]
    assert intent.arguments["items"][0]["quantity"] == pytest.approx(quantity([4] * 120), rel=0.15)
    assert "Sells 1.3 a day" in said(emptied)


def test_a_day_with_sales_was_not_sold_out():
    assert said(Goods(), known=sold_out_for(20)) == said(Goods())


def test_todays_own_finding_does_not_change_a_repeated_sweep():
    goods = Goods(sales=[2] * 60 + [0])

    assert said(goods, known=StoredSupply(sold_out={TODAY: ["OAT"]})) == said(goods)


def test_records_that_end_early_are_noted_and_not_read_as_no_demand():
    stale = assessed(Goods(), gap=100)

    assert ordered(stale) == ordered(assessed(Goods())) != {}
    assert "end on 7 Mar 2026, 100 days ago" in stale.notes[0]


@pytest.mark.parametrize(
    ("goods", "gap", "note"),
    [
        ([Goods()], 5_000, "too old to forecast from"),
        ([Goods(sales=[])], 0, "No sales are on record"),
        ([], 0, "No sales are on record"),
        ([Goods(sales=[3], on_hand=900)], 0, "only 1 day of sales"),
    ],
)
def test_too_little_to_go_on_is_said(goods, gap, note):
    assessment = assessed(*goods, gap=gap)

    assert ordered(assessment) == {}
    assert note in assessment.notes[0]


@pytest.mark.parametrize(
    ("shop", "needed"),
    [
        ({"orders": [open_order(100)]}, False),
        ({"orders": [open_order(100, draft=True)]}, False),
        ({"orders": [open_order(100, received=98)]}, True),
        ({"orders": [open_order(100, closed=True)]}, True),
        ({"known": StoredSupply(proposed={"OAT": 100, "GONE": 5})}, False),
    ],
)
def test_goods_still_to_come_count_as_supply(shop, needed):
    assert bool(ordered(assessed(Goods(), **shop))) == needed

"""The orders that reordering proposes, and the grounds that it gives."""

from dataclasses import replace

import pytest
from pydantic import TypeAdapter

from okayed.bot.buying.model.records import PurchaseOrder
from okayed.bot.buying.reorder.assessment import StoredSupply, assess, calibrate
from okayed.bot.buying.reorder.orders import grounds_for, hand_order, order_intents
from okayed.bot.domain import limits
from okayed.bot.domain.proposals import Grounds
from tests.support.positions import (
    COSTS,
    STOCK,
    Goods,
    assessed,
    offer,
    only_order,
    ordered,
    position,
    simulated_goods,
)

STEADY, SWINGING = (12, 1.30, 0.01), (12, 1.35, 0.40)


def test_a_line_shows_its_rate_cover_run_out_date_and_the_next_best_supplier():
    offers = [offer(pack=12), offer("Valley", "1.45", pack=6)]

    intent = only_order(Goods(on_hand=14, reserved=2, offers=offers))

    assert intent.arguments == {"supplier": "Northfield", "items": [{"sku": "OAT", "quantity": 36}]}
    assert intent.grounds.summary == "Oat will run out before a delivery can come."
    assert intent.grounds.reasons["OAT"] == (
        "Sells 2.0 a day; 14 on hand − 2 reserved + 0 on order = 12, which is 6 days of "
        "cover (runs out 21 Jun), and delivery takes 7 days. Reorder level 23.\n"
        "Best price; next best is Valley, £52.20 for 36 in 7 days."
    )
    (evidence,) = intent.grounds.evidence
    figures = dict(zip(evidence.columns, evidence.rows[0], strict=True))
    assert evidence.sources == (STOCK, COSTS)
    assert figures.items() >= {"sold": 60, "days": 30, "unit_cost": "1.30", "quantity": 36}.items()


@pytest.mark.parametrize(
    ("on_hand", "shown"),
    [
        ({"Leeds": 20}, "20 on hand in Leeds − 18"),
        ({"Leeds": 15, "York": 5}, "20 on hand (15 in Leeds and 5 in York) − 18"),
    ],
)
def test_warehouses_are_pooled_and_named(on_hand, shown):
    reason = only_order(Goods(on_hand=on_hand, reserved=18)).grounds.reasons["OAT"]

    assert f"{shown} reserved + 0 on order = 2" in reason


def test_the_chart_shows_the_shelf_emptying_and_the_delivery_filling_it():
    intent = only_order(Goods(on_hand=6))
    (chart,) = intent.grounds.charts
    sales, without, with_order = (
        dict(zip(chart.labels, series.values, strict=True)) for series in chart.series
    )

    assert (sales["15 Jun"], sales["16 Jun"]) == (2, None)
    assert (without["15 Jun"], without["18 Jun"], without["22 Jun"]) == (6, 0, 0)
    assert with_order["22 Jun"] == intent.arguments["items"][0]["quantity"]


@pytest.mark.parametrize(
    ("on_hand", "offers", "why"),
    [
        (20, [offer("A", "1.40"), offer("B", "1.30")], "Best price"),
        (20, [offer("A", "1.28", paid=SWINGING), offer("B", paid=STEADY)], "Past prices"),
        (20, [offer("A", "1.25", least=600), offer("B")], "Packs and minimum"),
        (0, [offer("A", "1.25", lead=28), offer("B", lead=2)], "Delivers sooner"),
        (58, [offer("A", lead=2), offer("B", "1.25", lead=28)], "Best price"),
        (0, [offer("A", None), offer("B"), offer("C", "1.00", pack=None)], "No other supplier"),
    ],
)
def test_the_supplier_is_chosen_for_a_stated_reason(on_hand, offers, why):
    intent = only_order(Goods(on_hand=on_hand, offers=offers))

    assert intent.arguments["supplier"] == "B"
    assert why in intent.grounds.reasons["OAT"]


def test_what_cannot_be_ordered_is_listed_and_stops_nothing():
    lacking = {
        "NOBODY": [],
        "PRICELESS": [offer(cost=None)],
        "LOOSE": [offer(pack=None)],
        "BULK": [offer(least=50_000)],
    }
    assessment = assessed(
        *(Goods(sku, offers=offers) for sku, offers in lacking.items()),
        Goods("HUGE", sales=[10**8] * 60),
        Goods("HELD"),
        Goods("PLENTY", on_hand=900, offers=[]),
        Goods("OAT"),
        known=StoredSupply(holds={"HELD": "discontinued"}),
    )
    reasons = {skipped.sku: skipped.reason for skipped in assessment.skipped}

    assert (assessment.checked, list(ordered(assessment))) == (8, ["OAT"])
    assert "an order line holds at most" in reasons.pop("HUGE")
    assert reasons == {
        "NOBODY": "no supplier is on record for it",
        "PRICELESS": "no price is on record from Northfield",
        "LOOSE": "no pack size is on record from Northfield",
        "BULK": "the least that Northfield sells is 50,000, over 3 years of sales",
        "HELD": "discontinued",
    }


def test_an_unknown_lead_time_is_stated_as_assumed():
    reason = only_order(Goods(offers=[offer(lead=None)])).grounds.reasons["OAT"]

    assert "14 days (assumed: none is on record)" in reason


@pytest.mark.parametrize(("pack", "least", "expected"), [(12, 0, 48), (1, 70, 70), (25, 60, 75)])
def test_packs_and_minimums_are_respected(pack, least, expected):
    assert ordered(assessed(Goods(offers=[offer(pack=pack, least=least)]))) == {"OAT": expected}


def test_each_supplier_gets_one_order_and_the_most_urgent_comes_first():
    goods = [
        Goods("A1", on_hand=20, offers=[offer("A")]),
        *(Goods(f"B{held}", on_hand=held, offers=[offer("B")]) for held in (18, 0, 21, 9)),
    ]

    first, second = order_intents(assessed(*goods), "shop")

    assert [line["sku"] for line in first.arguments["items"]] == ["B0", "B9", "B18", "B21"]
    assert [chart.title for chart in first.grounds.charts] == ["B0 (B0)", "B9 (B9)", "B18 (B18)"]
    assert first.grounds.summary.endswith(
        "1 has run out and 1 will run out before a delivery can come."
    )
    assert second.arguments["supplier"] == "A"


def test_an_order_past_the_line_limit_is_split_and_loses_nothing():
    count = limits.LINES_PER_PROPOSAL + 100
    assessment = assessed(*(Goods(f"S{n}", sales=[2] * 14) for n in range(count)))

    sizes = [len(intent.arguments["items"]) for intent in order_intents(assessment, "shop")]

    assert sizes == [limits.LINES_PER_PROPOSAL, 100]
    assert list(ordered(assessment).values()) == [48] * count


@pytest.mark.parametrize("kind", ["slow", "promotions", "wholesale"])
def test_a_sweep_is_valid_repeatable_and_agrees_with_one_item_alone(kind):
    goods = simulated_goods(kind, seed=3, items=40)
    shop = position(*goods)
    calibration = calibrate(shop, StoredSupply(), fill_rate=0.95)
    assessment = assess(shop, StoredSupply(), calibration)
    intents, quantities = order_intents(assessment, "shop"), ordered(assessment)
    stored = TypeAdapter(Grounds)

    assert quantities
    for intent in intents:
        PurchaseOrder.model_validate(intent.arguments)
        assert stored.validate_json(stored.dump_json(intent.grounds)) == intent.grounds
    assert calibrate(shop, StoredSupply(), fill_rate=0.95) == calibration
    assert ordered(assess(shop, StoredSupply(proposed=quantities), calibration)) == {}
    for item in goods:
        alone = ordered(assessed(item, calibration=calibration))
        assert alone.get(item.sku) == quantities.get(item.sku)


def test_a_typed_order_gets_the_best_supplier_and_the_same_grounds():
    assessment = assessed(Goods(on_hand=12, offers=[offer("Valley", "1.45"), offer(pack=12)]))
    (swept,) = order_intents(assessment, "shop")

    assert hand_order(assessment, "shop", sku="OAT", quantity=36, supplier=None) == swept


def test_a_named_supplier_is_kept_and_a_better_one_is_mentioned():
    assessment = assessed(Goods(on_hand=900, offers=[offer("Valley", "1.45"), offer()]))

    intent = hand_order(assessment, "shop", sku="OAT", quantity=10, supplier="valley")

    assert intent.arguments["supplier"] == "Valley"
    assert intent.grounds.summary == "Oat is not below its reorder level."
    assert "Worth comparing: Northfield, £13.00 for 10" in intent.grounds.reasons["OAT"]


def test_an_unpriced_order_rests_on_terms_and_stock_alone():
    goods = Goods(offers=[offer("Cheap", "0.10", lead=9), offer("Quick", "9.00", lead=3)])
    shop = assessed(goods, priced=False)

    intent = hand_order(shop, "shop", sku="OAT", quantity=10, supplier=None)

    assert intent.arguments["supplier"] == "Quick"
    assert intent.grounds.evidence[0].sources == (STOCK,)
    said = repr(intent.grounds).replace("Prices were not compared.", "").lower()
    assert not any(word in said for word in ("£", "cost", "price"))


@pytest.mark.parametrize(
    ("sku", "quantity", "reason"),
    [("OAT", 5, "no supplier"), ("NOPE", 5, "no item NOPE"), ("OAT", 0, "more than 0")],
)
def test_a_typed_order_that_cannot_be_made_is_refused(sku, quantity, reason):
    shop = assessed(Goods(offers=[]))

    assert reason in hand_order(shop, "shop", sku=sku, quantity=quantity, supplier=None).reason


def test_grounds_cover_the_items_that_are_known_whatever_the_supplier():
    shop = assessed(Goods(), replace(Goods(), sku="RYE", sales=[]))

    grounds = grounds_for(shop, {"RYE": 3, "NOPE": 1, "OAT": 5}, "A stranger")

    assert list(grounds.reasons) == ["OAT", "RYE"]
    assert grounds_for(shop, {"NOPE": 1}, "Northfield") == Grounds()


def test_a_lower_total_for_fewer_pieces_does_not_read_as_a_better_price():
    offers = [offer(cost="1.30", pack=12), offer("Valley", "1.40", pack=1)]
    assessment = assessed(Goods(on_hand=500, sales=[20] * 60, offers=offers))

    reason = grounds_for(assessment, {"OAT": 25}, "Northfield").reasons["OAT"]

    assert reason.endswith("Best price a piece; next best is Valley, £35.00 for 25 in 7 days.")


def test_the_last_hours_of_stock_are_not_called_0_days():
    intent = only_order(Goods(on_hand=1, sales=[20] * 60))

    assert "which is under a day of cover" in intent.grounds.reasons["OAT"]

"""Following an order from its approval to its invoice, on what the bot itself says to type."""

import re

from okayed.bot.buying.flows.item_holds import holds_after_lifting
from okayed.store import key_values
from tests.support import shop


def advised(shown):
    return re.findall("“(.*?)”", shown.text)


async def test_each_decided_card_names_the_command_that_comes_next(world):
    card = await world.carry_out("bea", "order 48 oat milk")
    assert card.buttons == ()
    assert advised(card) == ["orders PO-0001", "submit PO-0001"]

    for expected in ("submit PO-0001", "receive PO-0001", "post GR-0001"):
        assert advised(card)[-1] == expected
        card = await world.carry_out("bea", expected)

    assert "invoice PO-0001 NUMBER" in (await world.ask("ada", "orders")).text
    await world.carry_out("ada", "invoice PO-0001 A-1")
    assert "No order is open" in (await world.ask("ada", "orders")).text


async def test_a_digests_row_names_the_next_step_until_its_order_is_undone(world):
    await world.sweep()
    digest = world.latest()

    await world.press("bea", digest, "Approve", row=shop.DAIRY)
    assert "“submit PO-0001”" in world.now(digest).text
    await world.carry_out("bea", "cancel PO-0001")

    assert "submit PO-0001" not in world.now(digest).text


async def test_an_orders_lines_show_costs_only_to_those_who_may_see_them(world):
    await world.carry_out("bea", "order 48 oat milk")

    clerks = await world.ask("cal", "orders po-0001", channel="floor")
    await world.say("bea", "orders PO-0001", channel="floor")

    assert "48 × Oat milk (OAT)" in clerks.text
    assert "48 × Oat milk (OAT) at £1.30" in world.chat.direct("bea")[-1].text
    assert not any("£" in shown.text for shown in world.seen_by("cal", "floor"))


async def test_a_short_delivery_is_listed_and_then_closed(world):
    for command in ("order 48 oat milk", "submit PO-0001", "receive PO-0001 40"):
        await world.carry_out("bea", command)
    assert "once their receipt is posted" in (await world.ask("ada", "invoice PO-0001 A-1")).text
    await world.carry_out("bea", "post GR-0001")
    assert "Pieces to come: 8." in (await world.ask("cal", "orders")).text

    await world.carry_out("bea", "close PO-0001")

    assert [order["status"] for order in await world.orders()] == ["closed"]


async def test_a_supplier_chosen_without_prices_is_marked_so_until_a_review_compares_them(world):
    request = await world.order("cal")
    assert "Prices were not compared." in request.text

    await world.press("bea", request, "Review")

    assert "Best price; next best is Valley Wholesale, £69.60" in world.now(request).text
    assert "Prices were not compared." not in world.now(request).text


async def test_a_row_for_one_item_shows_the_figures_behind_it(world):
    await world.order()

    assert "14 on hand − 2 reserved" in (await world.ask("bob", "pending")).text


async def test_ordering_what_is_already_proposed_says_so(world):
    await world.order()

    assert "already in another proposal" in (await world.order("bob")).text


async def test_an_item_is_discontinued_by_the_name_that_the_digest_shows(world):
    items = [{"sku": "OAT", "quantity": 48}, {"sku": "BUTTER", "quantity": 20}]
    world.model.call("propose_purchase_order", supplier=shop.DAIRY, items=items, rationale="Low.")
    card = await world.ask("bea", "Restock the dairy")

    await world.fill("bob", card, "Reject", {"Quick": "Discontinued", "Only": "salted  butter"})

    assert await holds_after_lifting(world.bot.gate, ()) == [("shop", "BUTTER", "discontinued")]


async def test_one_items_stock_leaves_out_how_the_whole_sweep_fared(world):
    await world.sweep()
    calibration = '{"measured_fill_rate": 0.95, "replayed_days": 200}'
    await world.bot.store.write(lambda tx: key_values.put(tx, "calibration/shop", calibration))

    assert "replay" not in (await world.ask("cal", "stock oat")).text

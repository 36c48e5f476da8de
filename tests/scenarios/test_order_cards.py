"""An order's card stays true as things change around it."""

import pytest

from tests.support import shop

pytestmark = pytest.mark.settings(model=False)
in_slack = pytest.mark.parametrize("setting", ["slack-http", "slack-http+postgres"])
ALREADY = "Oat milk is already on order: 72 on PO-0001"


async def reviewed_by_bob(world):
    await world.press("bob", world.chat.direct("bob")[0], "Review")
    return world.chat.direct("bob")[0]


async def test_review_counts_and_flags_an_order_made_since_the_request(world):
    request = await world.order("cal", channel="floor")
    assert "+ 0 on order" in request.text
    await world.carry_out("bea", "order 72 oat milk")

    priced = await reviewed_by_bob(world)

    assert "+ 72 in drafts = 84" in priced.text
    assert ALREADY in priced.text
    assert "Order 48 oat milk" in world.now(request).text
    assert "£" not in str([s.text for s in (world.now(request), *world.chat.private("cal"))])


@in_slack
async def test_review_names_a_cheaper_supplier_to_those_who_may_see_prices(world):
    await shop.execute(world.shop, shop.tables.prices.update().values(pack_size=12))
    await shop.set_price(world.shop, "OAT", "1.38")
    await shop.set_price(world.shop, "OAT", "1.15", shop.WHOLESALE)
    request = await world.order("cal", channel="floor")
    assert "Equal terms" not in request.text

    priced = await reviewed_by_bob(world)

    assert "Valley Wholesale sells Oat milk for £1.15 a piece, against £1.38 here" in priced.text
    assert "Prices were not compared" not in priced.text
    details = await world.told("cal", world.now(request), "Details", "Oat milk")
    for shown in (details, world.now(request)):
        assert "£" not in shown.text
        assert "Valley" not in shown.text
    await world.fill("bob", priced, "Edit", {"Supplier": shop.WHOLESALE})
    assert "Look twice" not in world.chat.direct("bob")[-1].text


@in_slack
async def test_review_flags_no_order_that_the_request_already_counted(world):
    await world.carry_out("bea", "order 72 oat milk")
    await world.order("cal", channel="floor")

    priced = await reviewed_by_bob(world)

    assert "next best is Valley Wholesale, £69.60" in priced.text
    assert "Look twice" not in priced.text


@in_slack
async def test_a_clerk_who_edits_a_reviewed_request_sees_fresh_figures_and_no_prices(world):
    await shop.set_price(world.shop, "OAT", "1.15", shop.WHOLESALE)
    request = await world.order("cal", "48 oat milk from Northfield", channel="floor")
    await world.carry_out("bea", "order 72 oat milk")
    await reviewed_by_bob(world)

    await world.fill("cal", world.now(request), "Edit", {"Quantity of": "24"})

    edited = world.latest("floor")
    assert "Order 24 oat milk" in edited.text
    assert "+ 72 in drafts" in edited.text
    assert "£" not in edited.text


@in_slack
async def test_edits_keep_warning_of_an_order_made_since_the_first_card(world):
    card = await world.order("bob")
    await world.carry_out("bea", "order 72 oat milk")

    for quantity in ("36", "24"):
        await world.fill("bob", card, "Edit", {"Quantity of": quantity})
        card = world.latest()
        assert card.text.count(ALREADY) == 1


@in_slack
async def test_a_second_change_does_not_hide_an_order_made_meanwhile(world):
    card = await world.order("bob")
    await world.carry_out("bea", "order 72 oat milk")
    await world.told("bob", card, "Approve", "out of date")
    await shop.set_price(world.shop, "OAT", "1.35")

    await world.press("mia", world.latest(), "Approve")

    assert "£1.35" in world.latest().text
    assert "The latest order for OAT was none, now PO-0001" in world.latest().text
    assert len(await world.orders()) == 1


async def test_ordering_a_discontinued_item_says_that_approving_ends_the_hold(world):
    await world.fill("bea", await world.order(), "Reject", {"reason": "Discontinued"})
    warning = "Oat milk is discontinued. Approving this ends the hold."

    assert warning in (await world.order("cal", channel="floor")).text
    priced = await reviewed_by_bob(world)
    assert warning in priced.text
    await world.press("bob", priced, "Approve")

    assert len(await world.orders()) == 1
    assert "discontinued" not in (await world.order()).text


@in_slack
async def test_a_hold_placed_while_a_card_waits_is_shown_before_anything_is_written(world):
    await world.sweep()
    digest, waiting = world.latest(), await world.order("bob")
    await world.fill("bea", await world.order(), "Reject", {"reason": "Not for two weeks"})
    held = "Oat milk is on hold until 2027-01-20 (not for two weeks). Approving this"

    await world.told("mia", digest, "Approve", "out of date", row=shop.DAIRY)
    assert f"{held} leaves the hold in place." in world.latest().text
    await world.told("bob", waiting, "Approve", "out of date")
    assert f"{held} ends the hold." in world.latest().text
    assert await world.nothing_was_written()

    await world.press("bob", world.latest(), "Approve")
    assert len(await world.orders()) == 1

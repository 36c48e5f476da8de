"""A rejected order comes back from another supplier, or flagged."""

import pytest

from tests.support import shop

pytestmark = pytest.mark.settings(model=False)
in_slack = pytest.mark.parametrize("setting", ["slack-http", "slack-http+postgres"])


async def sweep_and_reject(world, values, *, row=shop.DAIRY, who="bea"):
    await world.sweep()
    await world.fill(who, world.latest(), "Reject", values, row=row)


def by_supplier(result):
    return {p.preview.party: sorted(line.key for line in p.preview.lines) for p in result.proposals}


def flags(result):
    return " ".join(flag for proposal in result.proposals for flag in proposal.all_flags)


async def test_a_wrong_supplier_is_passed_over_where_there_is_another(world):
    await sweep_and_reject(world, {"reason": "Wrong supplier"})

    again = await world.sweep()

    assert by_supplier(again) == {shop.WHOLESALE: ["OAT"], shop.DAIRY: ["BUTTER"]}
    assert flags(again) == "Rejected by Bea (buyer) on 6 Jan (“Wrong supplier”): Salted butter."
    assert flags(again) in world.latest().text
    assert "This replaces a rejected order from Northfield Dairy." in world.latest().text
    await world.told(
        "bea", world.latest(), "Details", "Not from Northfield Dairy", row=shop.WHOLESALE
    )


@in_slack
async def test_too_dear_moves_an_item_only_to_a_cheaper_supplier(world):
    await sweep_and_reject(world, {"reason": "Too dear"})
    dearer = await world.sweep()
    await world.fill("bea", world.latest(), "Reject", {}, row=shop.DAIRY)
    await shop.set_price(world.shop, "OAT", "1.29", shop.WHOLESALE)
    slow = shop.tables.prices.update().where(shop.tables.prices.c.supplier == shop.WHOLESALE)
    await shop.execute(world.shop, slow.values(lead_time_days=30))

    cheaper = await world.sweep()

    assert by_supplier(dearer) == {shop.DAIRY: ["BUTTER", "OAT"]}
    assert "Too dear" in flags(dearer)
    assert by_supplier(cheaper) == {shop.WHOLESALE: ["OAT"], shop.DAIRY: ["BUTTER"]}


@in_slack
@pytest.mark.parametrize("values", [{"reason": "Too many"}, {"Note": "The fridge is full"}, {}])
async def test_approve_all_leaves_out_an_order_that_was_rejected(world, values):
    await sweep_and_reject(world, values)
    await world.fill("bea", world.latest(), "Reject", {"reason": "Too many"}, row=shop.ROASTERS)
    await world.carry_out("bea", "order 20 beans")
    await shop.set_stock(world.shop, "FLOUR", 0)
    await shop.set_stock(world.shop, "BEANS", -20)

    await world.sweep()
    digest = world.latest()
    await world.press("bob", digest, "Approve all")

    assert all(words in digest.text for words in ("Rejected by Bea", *values.values()))
    suppliers = sorted(order["supplier"] for order in await world.orders())
    assert suppliers == [shop.ROASTERS, shop.ROASTERS, shop.WHOLESALE]


@in_slack
async def test_a_rejection_is_forgotten_after_ninety_days_and_a_withdrawal_never_counts(world):
    await sweep_and_reject(world, {"reason": "Too many"}, row=shop.ROASTERS)
    await world.later(days=88)
    request = await world.order("cal", channel="floor")
    await world.fill("cal", request, "Reject", {"reason": "Wrong supplier"})
    await shop.execute(world.shop, shop.tables.stock.update().values(on_hand=-50))

    soon = await world.sweep()
    await world.later(days=8)
    later = await world.sweep()

    assert "OAT" in by_supplier(soon)[shop.DAIRY]
    assert flags(soon) == "Rejected by Bea (buyer) on 6 Jan (“Too many”): Coffee beans."
    assert (shop.ROASTERS in by_supplier(later), flags(later)) == (True, "")


@in_slack
async def test_a_clerk_reads_nothing_of_a_rejection_that_a_sweep_repeats(world):
    await sweep_and_reject(world, {"reason": "Too dear", "Note": "We paid 99p"})

    assert "We paid 99p" in flags(await world.sweep())
    await world.say("cal", "pending", channel=None)
    await world.told("cal", world.latest(), "Details", "may not see this", row=shop.DAIRY)
    assert "99p" not in str([shown.text for shown in world.chat.private("cal")])


@in_slack
@pytest.mark.settings(
    '[sweeps.floor]\nkind = "low-stock"\nrun_as = "shop:viewer"\npost_to = "floor"', model=False
)
async def test_a_sweep_quotes_no_name_or_note_that_its_channel_may_not_see(world):
    values = {"reason": "Too dear", "Note": "We paid 99p"}
    await sweep_and_reject(world, values, row=shop.ROASTERS)

    assert flags(await world.sweep("floor")) == "An earlier order for Coffee beans was rejected."

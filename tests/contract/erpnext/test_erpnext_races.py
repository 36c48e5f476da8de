"""With the Server Script, what a card rests on still holds inside the write's transaction."""

import asyncio

import pytest

from okayed.bot.domain.refusals import Cause
from okayed.bot.ports.write import Receipt, Stale

WRITE = "okayed_commit"


@pytest.mark.parametrize("event", ["repriced", "newer price", "price removed"])
async def test_a_price_that_moves_on_the_way_to_the_write_stops_it(erp, harness, event):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    events = {
        "repriced": lambda: erp.change("Item Price", erp.oat_price, price_list_rate=33),
        "newer price": lambda: erp.price(erp.oat, 33, valid_from="2021-01-01"),
        "price removed": lambda: erp.ask("delete", doctype="Item Price", name=erp.oat_price),
    }
    erp.line.delay(WRITE, events[event])

    answer = await harness.writer.commit(approved_change)

    if event == "price removed":
        assert "has no price" in answer.reason
    else:
        assert f"The price of {erp.oat} was £30.00, now £33.00" in answer.changes
    assert await erp.documents() == await erp.audit_rows(approved_change.proposal.id) == []


async def test_an_edit_that_leaves_the_card_true_does_not_stop_the_write(erp, harness):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    erp.line.delay(WRITE, lambda: erp.change("Item", erp.oat, description="Creamy"))

    assert isinstance(await harness.writer.commit(approved_change), Receipt)
    assert len(await erp.documents()) == 1


async def test_figures_that_never_stand_still_leave_the_card_live(erp, harness):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())

    async def edit_first(request, forward):
        await erp.change("Item", erp.oat, description=str(len(erp.line.methods)))
        return await forward()

    erp.line.lasting[WRITE] = edit_first

    assert (await harness.writer.commit(approved_change)).cause is Cause.UNAVAILABLE
    assert await erp.documents() == await erp.audit_rows(approved_change.proposal.id) == []


@pytest.mark.parametrize("operation", ["purchase_order", "supplier_invoice", "goods_receipt"])
async def test_of_two_cards_for_one_thing_approved_at_once_one_is_written(erp, harness, operation):
    arguments = (await harness.sample(operation)).arguments
    mandates = [await harness.approved_change(operation, arguments) for _ in range(2)]
    before, both_checked = await erp.documents(), asyncio.Barrier(2)

    async def wait_for_the_other(request, forward):
        if await both_checked.wait():
            del erp.line.lasting[WRITE]
        return await forward()

    erp.line.lasting[WRITE] = wait_for_the_other

    answers = await asyncio.gather(*map(harness.writer.commit, mandates))

    (loser,) = (answer for answer in answers if not isinstance(answer, Receipt))
    assert isinstance(loser, Stale) or loser.cause is Cause.INVALID
    assert len(await erp.documents()) == len(before) + 1


async def test_different_bills_from_one_supplier_approved_at_once_are_all_written(erp, harness):
    mandates = [await harness.approved_change("supplier_invoice", harness.bill()) for _ in range(5)]

    answers = await asyncio.gather(*map(harness.writer.commit, mandates))

    assert {type(answer) for answer in answers} == {Receipt}
    assert len(await erp.documents()) == 5


@pytest.mark.parametrize("site", ["double"])
async def test_a_script_from_another_release_writes_nothing_and_names_the_cure(erp, harness):
    approved_change = await harness.approved_change("purchase_order", harness.ordering())
    script = (await erp.get("Server Script", "Okayed Commit"))["script"]
    await erp.change(
        "Server Script", "Okayed Commit", script=script.replace("VERSION = ", "VERSION = -")
    )

    refusal = await harness.writer.commit(approved_change)

    assert refusal.cause is Cause.UNAVAILABLE and "`okayed setup erpnext`" in refusal.reason
    assert await erp.documents() == []

"""What each operation leaves in a real Tryton, and what stops it."""

import asyncio
from dataclasses import replace
from decimal import Decimal

import pytest

from okayed.bot.domain.files import Original
from okayed.bot.domain.refusals import Cause, Refusal
from okayed.bot.ports.write import Receipt, Stale
from tests.support.tryton import INVOICE, PURCHASE, SHIPMENT, bill_of, order_of, serial_of
from tests.support.tryton_server import ON_ONE_SERVER

pytestmark = ON_ONE_SERVER
PHOTO = Original("bill.png", "image/png", b"\x89PNG" + bytes(3_000_000))


async def invoices(office, goods):
    live = ("party", "=", goods.party), ("state", "!=", "cancelled")
    return await office.rows(INVOICE, "reference total_amount", *live)


async def undo(harness, number):
    intent = await harness.target.reader("manager").plan_undo(number, None)
    if isinstance(intent, Refusal):
        return intent
    return await harness.carry_out(intent.operation, intent.arguments)


async def test_forty_pieces_are_written_as_four_boxes_by_the_approver(harness, office, tryton):
    goods = await office.goods(category="taxed")
    approved_change = await harness.approved_change("purchase_order", order_of(goods, 40), "buyer")

    made = (await harness.writer.commit(approved_change)).document

    preview, buyer = approved_change.proposal.preview, tryton.users["buyer"]
    assert (
        preview.lines[0].text == f"48 × {goods.name} ({goods.sku}), as 4 × Box at £30.00 = £120.00"
    )
    assert preview.notes == (
        f"{goods.name}: rounded up from 40 to 48, as it comes in packs of 12.",
        "The total includes £24.00 of tax.",
    )
    assert await office.purchases(goods) == [("draft", "144.00")]
    ours = ("purchase", "=", serial_of(made.number))
    assert await office.rows("purchase.line", "quantity unit create_uid", ours) == [
        (4, tryton.ids["box"], buyer)
    ]
    assert await office.receipts(made.number) == [(buyer, approved_change.record)]


async def test_a_unit_whose_factor_was_never_set_leads_to_a_question(harness, office):
    goods = await office.goods(unit="crate")

    refusal = await harness.preview("purchase_order", order_of(goods))

    assert refusal.reason.startswith(f"How many {goods.name} are in one Crate?")
    assert await office.purchases(goods) == []


@pytest.mark.parametrize(("asked", "pieces", "total"), [(1, 24, "60.00"), (110, 120, "250.00")])
async def test_tryton_s_minimum_and_price_breaks_apply(harness, office, asked, pieces, total):
    goods = await office.goods(least=2, breaks=[(10, "25.00")])

    preview = await harness.preview("purchase_order", order_of(goods, asked))

    assert (preview.lines[0].quantity, preview.amount.amount) == (pieces, Decimal(total))


async def test_an_order_made_meanwhile_makes_the_card_stale(harness, office):
    goods = await office.goods()
    first, second = [
        await harness.approved_change("purchase_order", order_of(goods)) for _ in range(2)
    ]

    answers = await asyncio.gather(*map(harness.writer.commit, (first, second)))

    assert {type(answer) for answer in answers} == {Receipt, Stale}
    assert len(await office.purchases(goods)) == 1


@pytest.mark.parametrize(
    ("model", "field", "modes"), [(PURCHASE, "party", "create"), ("party.party", "id", "read")]
)
async def test_a_record_rule_refuses_the_approver_alone(harness, office, model, field, modes):
    goods = await office.goods()
    approved_change = await harness.approved_change("purchase_order", order_of(goods), "buyer2")
    asked = (harness.target.operations["purchase_order"], approved_change.proposal.preview)

    async with office.rule("buyer2", model, [[field, "!=", goods.party]], modes=modes):
        answers = (
            await harness.writer.check("buyer2", *asked),
            await harness.writer.commit(approved_change),
        )
        assert await harness.writer.check("buyer", *asked) is None

    assert [answer.cause for answer in answers] == [Cause.FORBIDDEN] * 2
    assert await office.purchases(goods) == []


async def test_someone_in_another_company_neither_sees_nor_decides(harness, office, tryton):
    goods, buyer2 = await office.goods(), tryton.users["buyer2"]
    approved_change = await harness.approved_change("purchase_order", order_of(goods), "buyer2")
    party = await office.make("party.party", name="Sister Shop")
    sister = await office.make("company.company", party=party, currency=tryton.ids["pound"])

    await office.change("res.user", buyer2, companies=[("add", [sister])], company=sister)
    sees = await harness.target.reader("buyer2").may_see(approved_change.proposal.sources)
    refusal = await harness.writer.commit(approved_change)
    await office.change("res.user", buyer2, company=tryton.ids["company"])

    assert (sees, refusal.cause) == (False, Cause.FORBIDDEN)
    assert await office.purchases(goods) == []


@pytest.mark.parametrize("name", ["%", "<b>Dairy</b> & Co", "Dairy\0"])
async def test_an_odd_name_matches_nobody_and_stays_text(harness, name):
    refusal = await harness.preview("message_supplier", {"supplier": name, "text": "Hello"})

    assert ("NUL character" if "\0" in name else f"no supplier called '{name}'") in refusal.reason


async def test_a_deactivated_user_s_key_does_nothing(harness, office, tryton):
    goods = await office.goods()
    approved_change = await harness.approved_change("purchase_order", order_of(goods), "buyer2")

    await office.change("res.user", tryton.users["buyer2"], active=False)
    answers = (
        await harness.target.reader("buyer2").schema(),
        await harness.writer.commit(approved_change),
    )
    await office.change("res.user", tryton.users["buyer2"], active=True)

    assert [answer.reason for answer in answers] == ["The Tryton user buyer2 is deactivated."] * 2
    assert await office.purchases(goods) == []


async def test_a_quotation_that_needs_two_people_shows_the_state_read_back(harness, office):
    goods = await office.goods()
    number = await harness.order(goods)
    ((quote,),) = await office.rows(
        "ir.model.button", "id", ("model", "=", PURCHASE), ("name", "=", "quote")
    )

    async with office.keeping("ir.model.button.rule", button=quote, number_user=2):
        held = await harness.carry_out("submit_order", {"order": number})
        second = await harness.approved_change("submit_order", {"order": number}, "buyer")
        quoted = await harness.writer.commit(second)

    assert held.document.state == "draft, awaiting another approval in Tryton"
    assert quoted.document.state == "quotation"


async def test_a_dry_run_uses_up_no_number(harness, office):
    goods = await office.goods()
    for _ in range(2):
        order = await harness.order(goods)
        await harness.carry_out("submit_order", {"order": order})
        await office.press(PURCHASE, serial_of(order), "confirm")
        await harness.carry_out("goods_receipt", {"order": order})

    for model, field in ((PURCHASE, "party"), (SHIPMENT, "supplier")):
        (first,), (second,) = await office.rows(model, "number", (field, "=", goods.party))
        assert int(second) == int(first) + 1


async def test_a_confirmed_purchase_cannot_be_undone(harness, office):
    goods = await office.goods()
    number = await harness.order(goods, confirmed=True)

    assert "never cancels a confirmed purchase" in (await undo(harness, number)).reason
    assert await office.purchases(goods) == [("processing", "120.00")]


async def test_part_of_a_delivery_leaves_the_rest_awaited(harness, office):
    goods = await office.goods()
    number = await harness.order(goods, confirmed=True)

    def part(pieces):
        return {"order": number, "items": order_of(goods, pieces)["items"], "reference": "DN-7"}

    assert "lots of 12. 24 would do." in (await harness.preview("goods_receipt", part(20))).reason
    shipment = (await harness.carry_out("goods_receipt", part(12))).document.number
    await office.press(SHIPMENT, serial_of(shipment), "receive")

    assert f"recorded as {shipment}" in (await harness.preview("goods_receipt", part(12))).reason
    assert "no longer a draft" in (await undo(harness, shipment)).reason
    rest = await harness.preview("goods_receipt", {"order": number})
    assert rest.arguments["items"] == [{"sku": goods.sku, "quantity": 36}]
    assert await invoices(office, goods) == [(None, "120.00")]


async def test_a_bill_fills_tryton_s_own_draft_and_keeps_its_photo(harness, office):
    goods = await office.goods(category="taxed")
    number = await harness.order(goods, confirmed=True)
    bill = bill_of(goods, number="3411", tax="24.00", total="144.00")
    approved_change = await harness.approved_change("supplier_invoice", bill, "accountant")

    made = (await harness.writer.commit(replace(approved_change, originals=[PHOTO]))).document

    assert approved_change.proposal.preview.arguments["order"] == number
    assert await invoices(office, goods) == [("3411", "144.00")]
    kept = ("resource", "=", f"{INVOICE},{serial_of(made.number)}")
    assert await office.rows("ir.attachment", "name data_size", kept) == [
        ("bill.png", len(PHOTO.content))
    ]
    again = await harness.preview("supplier_invoice", bill | {"number": "003411"})
    assert f"already booked as {made.number}" in again.reason


async def test_a_bill_that_differs_is_booked_as_printed_and_can_be_undone(harness, office):
    goods = await office.goods(category="taxed")
    number = await harness.order(goods, confirmed=True)
    bill = bill_of(goods, amount="125.00", order=number, tax="26.01", total="156.01")
    bill["lines"].append({"description": "Carriage", "quantity": 1, "amount": "5.00"})

    made = (await harness.carry_out("supplier_invoice", bill)).document
    assert await invoices(office, goods) == [(bill["number"], "156.01")]

    await undo(harness, made.number)
    assert await invoices(office, goods) == [(None, "144.00")]


@pytest.mark.parametrize(("quantity", "amount"), [(30_001, "100.00"), (12, "-30.00")])
async def test_a_fine_price_or_a_credit_keeps_its_total(harness, office, quantity, amount):
    goods = await office.goods(category="taxed")
    bill = bill_of(goods, quantity=quantity, amount=amount)

    await harness.carry_out("supplier_invoice", bill)

    assert await invoices(office, goods) == [(bill["number"], amount)]


async def test_tax_that_tryton_cannot_account_for_is_refused(harness, office):
    goods = await office.goods(category="taxed")

    refusal = await harness.preview("supplier_invoice", bill_of(goods, tax="6.00", total="126.00"))

    assert "come to 24.00, but the invoice says 6.00" in refusal.reason


async def test_an_order_is_undone_only_after_its_bill(harness, office):
    goods = await office.goods()
    number = await harness.order(goods)
    bill = (await harness.carry_out("supplier_invoice", bill_of(goods, order=number))).document

    assert f"Undo {bill.number} first" in (await undo(harness, number)).reason
    await undo(harness, bill.number)
    assert (await undo(harness, number)).document.state == "cancelled"


async def test_a_late_complaint_arrives_in_tryton_s_words_and_rolls_all_back(harness, office):
    goods = await office.goods()
    approved_change = replace(
        await harness.approved_change("supplier_invoice", bill_of(goods)), originals=[PHOTO]
    )

    async with office.rule(
        "manager", "ir.attachment", [["name", "!=", PHOTO.name]], modes="create"
    ):
        refusal = await harness.writer.commit(approved_change)

    assert refusal.reason.startswith("Tryton says: You are not allowed to create")
    assert await invoices(office, goods) == []
    assert (
        await office.rows("okayed.receipt", "id", ("proposal", "=", approved_change.proposal.id))
        == []
    )


async def test_a_receipt_is_its_writer_s_and_an_auditor_s_and_nobody_changes_it(harness, office):
    number = await harness.order(await office.goods())
    ((receipt,),) = await office.rows("okayed.receipt", "id", ("number", "=", number))

    async def reads(login):
        return number in [kept.document.number async for kept in harness.writer.receipts(login)]

    assert [await reads(login) for login in ("manager", "auditor", "buyer")] == [True, True, False]
    with pytest.raises(AssertionError, match="nobody changes them"):
        await office.change("okayed.receipt", receipt, record="{}")
    with pytest.raises(AssertionError, match="nobody changes them"):
        await office.delete("okayed.receipt", receipt)


async def test_a_fraction_is_refused_and_never_rounded(harness, office):
    refusal = await harness.preview("purchase_order", order_of(await office.goods(), 12.6))

    assert "is counted in whole pieces" in refusal.reason


async def test_a_minimum_that_is_no_whole_number_of_packs_gives_both_reasons(harness, office):
    goods = await office.goods(least=2.5)

    approved_change = await harness.approved_change("purchase_order", order_of(goods, 5), "buyer")

    (note,) = approved_change.proposal.preview.notes
    assert note.endswith(
        ": rounded up from 5 to 36, as the minimum order is 30 and it comes in packs of 12."
    )

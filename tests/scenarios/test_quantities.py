"""Buying by weight, at price breaks, and receiving more than was ordered."""

from datetime import timedelta
from decimal import Decimal

import pytest

from okayed.adapters.targets.shop.importing.loading import import_file
from tests.support import shop
from tests.support.invoices import Paper

pytestmark = pytest.mark.settings(model=False)
in_slack = pytest.mark.parametrize("setting", ["slack-http"])


async def load(world, folder, **files):
    for kind, text in files.items():
        (folder / "export.csv").write_text(text)
        await import_file(world.shop, kind, folder / "export.csv")


async def stock_cheddar(world, folder, *prices):
    await load(
        world,
        folder,
        items="sku,name,on_hand\nCHED,Cheddar,0.3 kg\n",
        prices="supplier,sku,cost,pack,moq,lead time\n"
        + "".join(f"{row}\n" for row in prices or [f"{shop.DAIRY},CHED,9.50,1,,3"]),
    )


async def upload(world, who, *lines, **paper):
    pdf = Paper(supplier=shop.DAIRY, lines=list(lines), order="PO-0001", **paper).pdf()
    return await world.ask(who, "", files=[("scan.pdf", pdf)])


@pytest.mark.parametrize("setting", ["slack-http", "slack-http+postgres"])
async def test_cheese_is_ordered_received_billed_and_undone_by_weight(world, tmp_path):
    await stock_cheddar(world, tmp_path)

    order = await world.carry_out("bea", "order 12.6 kg cheddar")
    assert "Order 12.6 kg of cheddar from Northfield Dairy for £119.70" in order.text
    await world.carry_out("bea", "submit PO-0001")
    await world.carry_out("bea", "receive PO-0001 100g")
    await world.carry_out("bea", "post GR-0001")
    assert "To come: 12.5 kg" in (await world.ask("bea", "orders PO-0001")).text
    await world.carry_out("bea", "receive PO-0001 12.5 kg ched")
    await world.carry_out("bea", "post GR-0002")
    assert float(await shop.on_hand(world.shop, "CHED")) == 12.9
    bill = await world.ask("ada", "invoice PO-0001 77")
    assert "Look twice" not in bill.text
    await world.press("ada", bill, "Approve")

    (stored,) = await world.orders()
    assert (stored["status"], stored["total"]) == ("invoiced", Decimal("119.70"))
    assert (stored["lines"][0]["quantity"], stored["lines"][0]["received"]) == (12.6, 12.6)
    await world.carry_out("mia", "undo PO-0001")
    assert float(await shop.on_hand(world.shop, "CHED")) == 0.3


@in_slack
async def test_a_weight_is_changed_in_the_form_or_by_a_reply(world, tmp_path):
    await stock_cheddar(world, tmp_path)
    card = await world.order(what="500g cheddar")
    assert "0.5 kg of Cheddar (CHED) at £9.50/kg = £4.75" in card.text

    await world.fill("bea", card, "Edit", {"Quantity of Cheddar (in kg)": "2.25"})
    assert "Order 2.25 kg of cheddar" in world.latest().text
    await world.say("bea", "make it 750 g", thread=world.latest().thread)
    assert "Order 0.75 kg of cheddar" in world.latest().text


@in_slack
async def test_a_quantity_that_an_item_cannot_have_is_refused(world, tmp_path):
    await stock_cheddar(world, tmp_path)
    for typed, said in {
        "1.5 oat milk": "Oat milk is counted in whole pieces",
        "5 kg flour": "is counted in pieces, not in kg",
        "2 litres of cheddar": "Cheddar is measured in kg, not in l",
        "12,6 kg cheddar": "such as 48, 1,200 or 12.6",
        "1.000 oat milk": "such as 48, 1,200 or 12.6",
        "1.2345 kg cheddar": "3 decimal places",
    }.items():
        assert said in (await world.order(what=typed)).text

    assert await world.states() == []


@in_slack
async def test_the_quantity_decides_the_price_and_so_the_supplier(world, tmp_path):
    dairy, wholesale = f"{shop.DAIRY},CHED", f"{shop.WHOLESALE},CHED"
    prices = (f"{dairy},10.00,1,,3", f"{dairy},7.50,1,20,3", f"{wholesale},9.00,1,,3")
    await stock_cheddar(world, tmp_path, *prices)

    assert "Valley Wholesale for £45.00" in (await world.order(what="5 kg cheddar")).text
    near = await world.order(what="18 kg cheddar from Northfield")
    assert "20 kg at £7.50 would cost £150.00, which is £30.00 less" in near.text
    unpriced = await world.order("cal", "20 kg cheddar", channel="floor")
    assert "£" not in unpriced.text
    reached = await world.order(what="20 kg cheddar")
    assert "£7.50 is the price from 20 kg, against £10.00 for less" in reached.text

    await world.press("bea", reached, "Approve")
    assert [order["total"] for order in await world.orders()] == [Decimal(150)]


@in_slack
async def test_a_sweep_goes_up_to_a_break_that_makes_the_line_cheaper(world, tmp_path):
    dairy = f"{shop.DAIRY},CHED"
    await stock_cheddar(
        world, tmp_path, f"{dairy},10,2.5,,3", f"{dairy},4,2.5,22.5,3", f"{dairy},3.9,2.5,500,3"
    )
    days = (world.shop.today() - timedelta(ago) for ago in range(1, 90))
    for day in days:
        await shop.sell(world.shop, "CHED", 0.65, day)
    assert "Sells 0.6 kg a day" in (await world.ask("bea", "stock cheddar")).text

    proposals = (await world.sweep()).proposals

    (line,) = [line for p in proposals for line in p.preview.lines if line.key == "CHED"]
    assert line.text == "22.5 kg of Cheddar (CHED) at £4.00/kg = £90.00"


@in_slack
async def test_a_sweep_orders_a_fraction_of_what_sells_by_the_gram(world, tmp_path):
    await stock_cheddar(world, tmp_path)
    await shop.set_stock(world.shop, "CHED", 0)
    for ago in range(1, 90):
        await shop.sell(world.shop, "CHED", 0.002, world.shop.today() - timedelta(ago))

    proposals = (await world.sweep()).proposals

    (line,) = [line for p in proposals for line in p.preview.lines if line.key == "CHED"]
    assert 0.02 < line.quantity < 0.2


@in_slack
async def test_more_than_was_ordered_is_received_with_a_flag(world):
    await world.carry_out("bea", "order 48 oat milk")
    await world.carry_out("bea", "submit PO-0001")

    for command in ("receive PO-0001 50", "post GR-0001"):
        card = await world.ask("bea", command)
        assert "Look twice" in card.text
        assert "50 delivered, with only 48 due on PO-0001. That makes 2 more" in card.text
        await world.press("bea", card, "Approve")

    assert await shop.on_hand(world.shop, "OAT") == 64
    assert (await world.orders())[0]["status"] == "received"


@in_slack
async def test_a_receipt_that_becomes_an_over_delivery_while_it_waits_is_redrawn(world):
    await world.carry_out("bea", "order 48 oat milk")
    await world.carry_out("bea", "submit PO-0001")
    waiting = await world.ask("bea", "receive PO-0001 40")
    await world.carry_out("bea", "receive PO-0001 48")

    await world.press("bea", waiting, "Approve")

    assert "40 delivered, with nothing more due" in world.latest().text
    assert len(await shop.select(world.shop, shop.tables.goods_receipts.select())) == 1


@in_slack
async def test_a_delivery_note_keeps_its_fraction_and_its_excess(world, tmp_path):
    await stock_cheddar(world, tmp_path)
    await world.carry_out("bea", "order 12 kg cheddar")
    await world.carry_out("bea", "submit PO-0001")

    line = ("CHED", "Cheddar", Decimal("12.6"), "9.50")
    card = await upload(world, "bea", line, kind="delivery note")

    assert "That makes 0.6 kg more than was ordered" in card.text
    await world.press("bea", card, "Approve")
    await world.carry_out("bea", "post GR-0001")
    assert float(await shop.on_hand(world.shop, "CHED")) == 12.9


@in_slack
async def test_a_bill_in_cases_settles_an_order_in_pieces(world):
    for command in ("order 48 oat milk", "submit PO-0001", "receive PO-0001", "post GR-0001"):
        await world.carry_out("bea", command)

    card = await upload(world, "ada", ("OAT", "Oat milk 12 x 1L", 4, "15.60"))

    assert "is taken to be cases, which hold 48 in all" in card.text
    assert "Look twice" not in card.text
    await world.press("ada", card, "Approve")
    assert (await world.orders())[0]["status"] == "invoiced"
